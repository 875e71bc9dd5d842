import { prowJob } from '../support/deck-jobs';
import { at, configWith, finishedRuns, savedProw, threeJobs } from '../support/saved-prow';
import { axeViolations, card, copySummary, expect, open, openTab, rowsOf, test } from './fixtures';

test.use({ viewport: { width: 1280, height: 800 }, timezoneId: 'UTC', locale: 'en-US' });

const oneSlot = savedProw([...finishedRuns(), ...threeJobs]);

const barOf = (page, id) => card(page, 'Slots').locator(`a[data-job="${id}"]`);
const timesIn = (locator) => locator.locator('time').evaluateAll((all) => all.map((time) => time.dateTime));

test('a line says in its first screen when it clears, and draws the forecast right of now', async ({
  page,
  serve,
}) => {
  const berth = await serve(oneSlot.flags);
  await open(page, `${berth.url}/queues/gpu`);
  const headline = page.getByTestId('headline');
  await expect(headline).toHaveText(/^Full: 1 running of 1, 2 waiting\. Clear by about Dec 1.*12:[23]\d$/);
  await expect(page.getByText(/Idle by about Dec 1.*11:4\d if paused now/)).toBeInViewport();
  await expect(rowsOf(page, 'Running')).toHaveText([/job-holder.*10m \d+–\d+ min left/]);
  await expect(rowsOf(page, 'Waiting').first()).toBeInViewport();
  await expect(card(page, 'Waiting').getByText('Queue full')).toHaveCount(1);
  const { forecast, finish } = await berth.json('/api/v1/jobs/first');
  expect(await timesIn(rowsOf(page, 'Waiting').first())).toEqual([forecast.p50, finish.p50]);

  const now = await card(page, 'Slots')
    .getByText('now', { exact: true })
    .filter({ visible: true })
    .boundingBox();
  const [holder, first, second] = await Promise.all(
    ['holder', 'first', 'second'].map((id) => barOf(page, id).boundingBox()),
  );
  const edges = [holder.x, now.x + now.width / 2, holder.x + holder.width - 1, first.x, second.x];
  expect(edges).toEqual(edges.toSorted((a, b) => a - b));
});

test('a bar and its row light each other, and the keyboard walks the bars', async ({ page, serve }) => {
  await open(page, `${(await serve(oneSlot.flags)).url}/queues/gpu`);
  const litRow = page.locator('tr[data-lit]');
  await barOf(page, 'second').hover();
  await expect(litRow).toHaveText([/job-second/]);
  await expect(page.getByRole('tooltip')).toContainText(/job-second.*starts in.*ends in/);
  await rowsOf(page, 'Running').hover();
  await expect(page.locator('a[data-lit]')).toHaveAttribute('data-job', 'holder');

  await page.getByTestId('headline').getByRole('link').last().press('Tab');
  await expect(barOf(page, 'holder')).toBeFocused();
  await page.keyboard.press('ArrowRight');
  await expect(litRow).toHaveText([/job-first/]);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/jobs\/first$/);
  await expect(barOf(page, 'first')).toHaveAttribute('aria-current', 'true');
});

test('200 slots fit the first screen, and can be given labels', async ({ page, serve }) => {
  const holders = Array.from({ length: 200 }, (_, index) =>
    prowJob(`h${index}`, {
      spec: { job: 'job-holder' },
      status: { state: 'pending', pendingTime: at('11:00') },
    }),
  );
  const { flags } = savedProw(
    [...finishedRuns(), ...holders, ...threeJobs.slice(1)],
    configWith({ gpu: 200 }),
  );
  await open(page, `${(await serve(flags)).url}/queues/gpu`);
  await expect(card(page, 'Slots')).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole('group', { name: /^Slot \d+$/ })).toHaveCount(200);
  await expect(rowsOf(page, 'Running').filter({ visible: true })).toHaveCount(10);
  await page.getByRole('button', { name: 'Label every slot' }).click();
  await expect(barOf(page, 'h0').getByText('#12')).toBeVisible();
  await expect(page).toHaveURL(/\?slots=all$/);
});

test('a paused, an undefined and an unlimited queue say what is not drawn', async ({ page, serve }) => {
  for (const [capacities, headline, note] of [
    [{ gpu: 0 }, /^Paused: 1 running, 2 waiting\.$/, 'Not drawn: 2 waiting jobs with no forecast.'],
    [{ other: 1 }, /^Undefined: 1 running, 2 waiting\.$/, 'Not drawn: 2 waiting jobs with no forecast.'],
    [{ gpu: -1 }, /^Unlimited: 1 running, 2 waiting\./, 'There is no limit'],
  ] as const) {
    const berth = await serve(savedProw([...finishedRuns(), ...threeJobs], configWith(capacities)).flags);
    await open(page, `${berth.url}/queues/gpu`);
    await expect(page.getByTestId('headline')).toHaveText(headline);
    await expect(card(page, 'Slots')).toContainText(note);
    await expect(barOf(page, 'holder')).toBeVisible();
  }
});

test('the planner says by when to pause, or that it is too late', async ({ page, serve }) => {
  const berth = await serve(oneSlot.flags);
  await open(page, `${berth.url}/queues/gpu?tab=plan`);
  const planner = card(page, 'Maintenance');
  await planner.getByLabel('Idle at').fill('2026-12-01T18:00');
  await planner.getByRole('button', { name: 'Plan' }).click();
  await expect(planner).toContainText('Merge the pause by');
  const { pauseBy } = await berth.json(`/api/v1/queues/gpu/pause?maintenance=${at('18:00')}`);
  expect(await timesIn(planner)).toEqual([pauseBy, at('18:00')]);

  await planner.getByLabel('Idle at').fill('2026-12-01T11:20');
  await planner.getByLabel('Idle at').press('Enter');
  await expect(planner).toContainText(/Too late to be sure of.*11:20.*idle by about/);
  await page.goBack();
  await expect(planner.getByLabel('Idle at')).toHaveValue('2026-12-01T18:00');
});

test("a job's own limit has the same page, where 0 is no limit", async ({ page, serve }) => {
  const limited = { job: 'team/e2e', job_queue_name: undefined, max_concurrency: 1 };
  const runs = threeJobs.map((job) => ({ ...job, spec: { ...job.spec, ...limited } }));
  const berth = await serve(savedProw([...finishedRuns(limited), ...runs]).flags);
  await open(page, `${berth.url}/jobs/second`);
  await page.getByRole('link', { name: 'max_concurrency' }).click();
  await expect(page).toHaveURL(`${berth.url}/limits/team%2Fe2e?focus=second`);
  await expect(page.getByTestId('headline')).toContainText('Full: 1 running of 1, 2 waiting. Clear by about');
  await expect(barOf(page, 'second')).toHaveAttribute('aria-current', 'true');
  await expect(page.getByText(/^Idle by about/)).toContainText(
    /13:\d\d if its trigger stops now.*unless you abort them/,
  );
  expect(await axeViolations(page)).toEqual([]);

  await openTab(page, 'Plan');
  const whatIf = card(page, 'What if');
  await whatIf.getByRole('spinbutton').fill('2');
  await expect(whatIf).toContainText(
    /Only new or retriggered runs.*If all were retriggered, 1 of 2 waiting jobs would start.*max_concurrency: 2/s,
  );
  await whatIf.getByRole('spinbutton').fill('0');
  await expect(whatIf).toContainText(
    /with no limitIf all were retriggered, 2 of 2 waiting jobs would start.*max_concurrency: 0/s,
  );
  await expect(whatIf.getByLabel('No limit')).toBeChecked();
});

test('a job says when its result will be in, and so does its summary', async ({ page, serve }) => {
  const berth = await serve([...oneSlot.flags, '--name', 'acme_ci']);
  await open(page, `${berth.url}/jobs/first`);
  await expect(page.getByTestId('sentence')).toContainText(/1st in line for gpu.*Result by about.*12:[23]\d/);
  await expect(card(page, 'Slots')).toBeInViewport({ ratio: 1 });
  const summary = await copySummary(page);
  expect(summary).toMatch(/^`job-first` on `acme_ci` has waited/);
  expect(summary).toMatch(/- Result expected in .*, by about 2026-12-01 12:[23]\d UTC\./);
});

test('a pull request says when all results will be in, and which job sets that time', async ({
  page,
  serve,
}) => {
  const berth = await serve(oneSlot.flags);
  await open(page, `${berth.url}/pr/acme/lab/12`);
  const headline = page.getByTestId('headline');
  await expect(headline).toHaveText(/^All results by about/);
  await expect(headline).toBeInViewport();
  expect(await timesIn(headline)).toEqual([(await berth.json('/api/v1/pr/acme/lab/12')).resultsBy.p50]);
  await expect(page.getByTestId('last-job')).toHaveText(
    'job-second sets that time. It has no successful run on record, so its run time is borrowed from other jobs.',
  );
  await expect(page.getByText('Hidden jobs, if there are any, are not counted.')).toBeInViewport();
  await expect(rowsOf(page, 'Jobs').locator('[data-segment="may end"]')).toHaveCount(3);
});

test('a pause leaves a pull request without a time, and its job quotes the comment', async ({
  page,
  serve,
}) => {
  const config = 'prowjob_namespace: ci\nplank:\n  job_queue_capacities:\n    # Rack move\n    gpu: 0\n';
  await open(
    page,
    `${(await serve(savedProw([...finishedRuns(), ...threeJobs], config).flags)).url}/pr/acme/lab/12`,
  );
  await expect(page.getByTestId('headline')).toHaveText('No forecast of when all results will be in');
  await expect(page.getByTestId('last-job')).toContainText(/has no finish time.*paused/);
  await page.getByTestId('last-job').getByRole('link').click();
  await expect(page.getByRole('blockquote')).toHaveText('Rack move');
});
