import { eventually } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { at, configWith, finishedRuns, savedProw, threeJobs } from '../support/saved-prow';
import { axeViolations, card, expect, open, rowsOf, test, watchForReload } from './fixtures';

const LINES = 'Queues and limits';
const NO_QUEUES = 'prowjob_namespace: ci\n';
const RUNNING = { state: 'pending', pendingTime: at('11:00') };

const run = (id, job, spec = {}, status = {}) =>
  prowJob(id, { spec: { job, job_queue_name: undefined, ...spec }, status });

const namesOf = (page) => rowsOf(page, LINES).locator('td:first-child');

const mixed = savedProw(
  [
    ...threeJobs,
    run('p1', 'publish', { max_concurrency: 1 }, RUNNING),
    run('p2', 'publish', { max_concurrency: 1 }),
    run('secret-1', 'secret-job', { max_concurrency: 3, hidden: true }, RUNNING),
  ],
  configWith({ gpu: 1, arm: 2 }),
);

test('lines come busiest first, and sort by their headers', async ({ page, serve }) => {
  await open(page, (await serve(mixed.flags)).url);
  const busiest = [/^gpu/, /^publish job limit/, /^a hidden job/];
  await expect(namesOf(page)).toHaveText(busiest);
  const header = page.getByRole('columnheader', { name: 'Waiting' });
  await header.getByRole('button').click();
  await expect(header).toHaveAttribute('aria-sort', 'descending');
  await header.getByRole('button').click();
  await expect(page).toHaveURL(/\?order=-waiting$/);
  await expect(namesOf(page)).toHaveText(busiest.toReversed());
  await page.reload();
  await expect(header).toHaveAttribute('aria-sort', 'ascending');
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
  await header.getByRole('button').click();
  await expect(namesOf(page)).toHaveText(busiest);
});

test('idle lines are folded away, until asked for or searched for', async ({ page, serve }) => {
  await open(page, (await serve(mixed.flags)).url);
  await page.getByRole('button', { name: 'Show 1 idle' }).click();
  await expect(namesOf(page)).toHaveText([/gpu/, /publish/, /hidden/, /arm/]);
  await page.goBack();
  await expect(namesOf(page)).toHaveCount(3);
  await page.getByLabel('Filter queues and limits').fill('AR');
  await expect(namesOf(page)).toHaveText([/arm/]);
  await page.getByRole('button', { name: 'Job limits' }).click();
  await expect(card(page, LINES)).toContainText('No queue or limit matches these filters.');
  await page.getByLabel('Filter queues and limits').fill('');
  await expect(namesOf(page)).toHaveText([/publish/, /hidden/]);
});

test("a line's counts lead to its jobs, and a hidden job's limit leads nowhere", async ({ page, serve }) => {
  await open(page, (await serve(mixed.flags)).url);
  const row = (hasText) => rowsOf(page, LINES).filter({ hasText });
  await expect(row('a hidden job')).toContainText('1of 3');
  await expect(row('a hidden job').getByRole('link')).toHaveCount(0);
  expect(await page.content()).not.toContain('secret');
  await expect(row('publish').getByRole('link', { name: 'publish' })).toHaveAttribute(
    'href',
    '/limits/publish',
  );
  await row('gpu').getByRole('link', { name: '2 waiting' }).click();
  await expect(rowsOf(page, 'Oldest first')).toHaveText([/job-first/, /job-second/]);
  await page.goBack();
  await row('publish').getByRole('link', { name: '1 running' }).click();
  await expect(page).toHaveURL(/\/running\?job=publish$/);
  await expect(rowsOf(page, 'Oldest first')).toHaveText([/publish/]);
});

test('a row says when its line clears, and when it would be idle', async ({ page, serve }) => {
  const last = prowJob('last', { metadata: { creationTimestamp: at('11:20') } });
  const berth = await serve(savedProw([...finishedRuns(), ...threeJobs, last]).flags);
  const asOf = at('11:10');
  // An answer goes out without its forecasts if they take over half a second.
  const { emptyBy, idleBy } = await eventually(async () => {
    const line = await berth.json(`/api/v1/queues/gpu?at=${asOf}`);
    return line.emptyBy && line.idleBy && line;
  });
  expect(emptyBy.p50).not.toBe(idleBy.p50);
  await open(page, `${berth.url}/?line=gpu&kind=queue&at=${asOf}`);
  const times = rowsOf(page, LINES).locator('time');
  await expect(times.first()).toHaveAttribute('datetime', emptyBy.p50);
  await expect(times.last()).toHaveAttribute('datetime', idleBy.p50);
});

test('2,000 limits are paged, and a filter goes back to the first page', async ({ page, serve }) => {
  const jobs = Array.from({ length: 2000 }, (_, index) =>
    run(`r${index}`, `job-${1000 + index}`, { max_concurrency: 1 }, RUNNING),
  );
  await open(page, `${(await serve(savedProw(jobs, NO_QUEUES).flags)).url}/?order=name`);
  const notReloaded = await watchForReload(page);
  await expect(namesOf(page)).toHaveCount(50);
  await page.getByRole('button', { name: 'Last page' }).click();
  await expect(page).toHaveURL(/linesOffset=1950$/);
  await expect(card(page, LINES)).toContainText('1,951–2,000 of 2,000');
  await expect(namesOf(page).first()).toHaveText('job-2950');
  await expect(namesOf(page).first()).toBeInViewport();
  await page.getByLabel('Filter queues and limits').fill('1234');
  await expect(namesOf(page)).toHaveText(['job-1234']);
  await notReloaded();
});

test("Deck's filters put the matching jobs above the lines", async ({ page, serve }) => {
  await open(page, `${(await serve(mixed.flags)).url}/?job=*first&author=dev`);
  await expect(page.getByRole('heading', { level: 2 })).toHaveText(['Waiting jobs', LINES]);
  await expect(rowsOf(page, 'Waiting jobs')).toHaveText([/job-first.*Queue full.*1st in line/]);
  await expect(card(page, 'Waiting jobs')).toContainText('1 matching of 3 jobs');
  await expect(namesOf(page)).toHaveCount(3);
});

test('an item that needs attention links to the jobs that it delays', async ({ page, serve }) => {
  await open(page, (await serve(savedProw(threeJobs, configWith({ gpu: 0 })).flags)).url);
  await card(page, 'Needs attention').getByRole('link', { name: '2 jobs' }).click();
  await expect(rowsOf(page, 'Oldest first')).toHaveText([/job-first/, /job-second/]);
});

const atGlobalLimit = savedProw(
  [
    run('a', 'unit', { cluster: 'build01' }, RUNNING),
    run('b', 'unit', { cluster: 'build01' }, RUNNING),
    run('c', 'nightly', { cluster: 'build02', refs: undefined, type: 'periodic' }, RUNNING),
    run('secret-1', 'secret-job', { cluster: 'secret-cluster', hidden: true }, RUNNING),
    ...['d', 'e', 'f'].map((id) => run(id, 'unit', { cluster: 'build02' })),
  ],
  `${NO_QUEUES}plank:\n  max_concurrency: 4\n`,
);

test.describe('without scripts', () => {
  test.use({ javaScriptEnabled: false, viewport: { width: 1280, height: 800 } });

  test('the lines are rendered on the server, in the order asked for', async ({ page, serve }) => {
    await page.goto(`${(await serve(mixed.flags)).url}/?order=name&show=all`);
    await expect(namesOf(page)).toHaveText([/arm/, /gpu/, /publish/, /hidden/]);
  });

  test('a Prow with no line shows what waits and who holds the slots', async ({ page, serve }) => {
    await page.goto((await serve(atGlobalLimit.flags)).url);
    const waiting = card(page, 'Waiting outside any queue or limit');
    await expect(waiting.locator('tbody tr')).toHaveText([/unit.*Global limit/]);
    await expect(waiting.getByText('None of these has a forecast.')).toHaveCount(1);
    await expect(card(page, 'Who holds the slots').getByRole('row', { name: /^unit/ })).toBeInViewport();
    await waiting.getByRole('link', { name: '3 waiting' }).click();
    await expect(rowsOf(page, 'Oldest first')).toHaveCount(3);
  });
});

test('every count on the clusters page leads to that many jobs', async ({ page, serve }) => {
  const berth = await serve(atGlobalLimit.flags);
  await open(page, `${berth.url}/clusters`);
  await expect(card(page, 'Global limit')).toContainText('4 running of 4, and 3 waiting for nothing else');
  await expect(page.getByRole('heading', { level: 2 })).toHaveText([
    'Global limit',
    'build01',
    'build02',
    'Hidden jobs',
  ]);
  expect(await page.content()).not.toContain('secret');
  expect(await axeViolations(page)).toEqual([]);
  const links = await page.getByRole('link', { name: /^\d+ (running|waiting)$/ }).all();
  expect(links.length).toBeGreaterThan(10);
  for (const link of links) {
    const href = await link.getAttribute('href');
    expect((await berth.json(`/api/v1${href}`)).matched, href).toBe(Number.parseInt(await link.innerText()));
  }
});

test('a list of jobs sorts by its headers, and follows Back', async ({ page, serve }) => {
  await open(page, `${(await serve(atGlobalLimit.flags)).url}/running`);
  await page.getByRole('button', { name: 'Job', exact: true }).click();
  await expect(rowsOf(page, 'By job')).toHaveText([/nightly/, /unit/, /unit/, /a hidden job/]);
  await page.getByRole('button', { name: 'Cluster', exact: true }).click();
  await expect(rowsOf(page, 'By cluster')).toHaveText([/build01/, /build01/, /build02/, /a hidden job/]);
  await page.goBack();
  await expect(page.getByRole('columnheader', { name: 'Job' })).toHaveAttribute('aria-sort', 'ascending');
});
