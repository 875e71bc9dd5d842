import { writeFileSync } from 'node:fs';
import { prowJob } from '../support/deck-jobs';
import { configWith, savedProw, threeJobs } from '../support/saved-prow';
import { axeViolations, card, expect, open, openTab, rowsOf, test, watchForReload } from './fixtures';

test('a queue of 10,000 can be paged, filtered and linked into', async ({ page, serve }) => {
  const jobs = Array.from({ length: 10_000 }, (_, index) =>
    prowJob(`n${index + 1}`, {
      metadata: { creationTimestamp: new Date(Date.UTC(2026, 11, 1, 0, 0, index)).toISOString() },
    }),
  );
  const berth = await serve(savedProw(jobs, configWith({ gpu: 0 })).flags);
  await open(page, `${berth.url}/jobs/n9150`);
  const notReloaded = await watchForReload(page);
  await page.getByRole('link', { name: 'gpu', exact: true }).click();
  await expect(page.locator('tr[aria-current]')).toContainText(/^9150job-n9150/);
  await expect(page.locator('tr[aria-current]')).toBeInViewport();
  await expect(rowsOf(page, 'Waiting')).toHaveCount(100);

  await page.getByRole('button', { name: 'Next page' }).first().click();
  await expect(card(page, 'Waiting')).toContainText('9,201–9,300 of 10,000');
  await page.getByLabel('Filter jobs').pressSequentially('N7777');
  await expect(rowsOf(page, 'Waiting')).toHaveText([/^7777job-n7777/]);
  await expect(card(page, 'Waiting')).toContainText('1 matching of 10,000 jobs');
  await expect(page).toHaveURL(/\?find=N7777$/);
  await expect(page.getByLabel('Filter jobs')).toBeFocused();
  await page.getByLabel('Filter jobs').fill('nobody');
  await expect(card(page, 'Waiting')).toContainText('No job matches these filters.');
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(page.getByLabel('Filter jobs')).toHaveValue('');
  await expect(rowsOf(page, 'Waiting')).toHaveCount(100);
  await notReloaded();
});

test('queues with odd names can be opened', async ({ page, serve }) => {
  const names = ['team/aws east', '50%', '%41', 'équipe-é', 'a?b#c', '..'];
  const jobs = names.map((name, index) => prowJob(`j${index}`, { spec: { job_queue_name: name } }));
  const berth = await serve(
    savedProw(jobs, configWith(Object.fromEntries(names.map((name) => [name, 0])))).flags,
  );
  for (const [index, name] of names.entries()) {
    await open(page, berth.url);
    await card(page, 'Queues and limits').getByRole('link', { name, exact: true }).click();
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
    await page.reload();
    await expect(rowsOf(page, 'Waiting')).toHaveText([new RegExp(`job-j${index}`)]);
    await openTab(page, 'Plan');
    await expect(card(page, 'What if')).toContainText('1 of 1 waiting job would start');
  }
});

test('text from jobs and config stays text, and only http(s) is linked', async ({ page, serve }) => {
  const markup = '</script><img src=x onerror=alert(1)>';
  const pulls = [{ number: 1, author: markup, title: markup, link: 'javascript:alert(2)' }];
  const evil = prowJob('evil', {
    spec: { job: markup, refs: { org: 'a', repo: 'b', pulls } },
    status: { url: 'data:text/html,x' },
  });
  const config = configWith({ gpu: 1 }, `deck:\n  branding:\n    header_color: 'red; background: url(/x)'\n`);
  const berth = await serve([
    ...savedProw([...threeJobs, evil], config).flags,
    '--deck-url',
    'https://deck.example.org',
  ]);
  for (const path of ['/waiting', '/pr/a/b/1', '/jobs/evil']) {
    await open(page, berth.url + path);
    await expect(page.getByRole('main')).toContainText(markup);
    await expect(page.locator('img, a[href^="javascript"], a[href^="data"], html[style*="url"]')).toHaveCount(
      0,
    );
  }
  await expect(page.getByRole('link', { name: 'ProwJob YAML' })).toHaveAttribute(
    'href',
    'https://deck.example.org/prowjob?prowjob=evil',
  );
});

test("the header takes Deck's branding, and stays readable", async ({ page, serve }) => {
  const config = configWith(
    { gpu: 1 },
    `deck:\n  branding:\n    header_color: '#ffcc00'\n    background_color: '#333333'\n`,
  );
  await open(page, (await serve(savedProw(threeJobs, config).flags)).url);
  await expect(page.getByRole('banner')).toHaveCSS('background-color', 'rgb(255, 204, 0)');
  expect(await axeViolations(page, ['color-contrast'])).toEqual([]);
});

test('a bad config raises a banner, and a lost Berth never looks current', async ({ page, serve }) => {
  const { flags, configPath } = savedProw();
  const berth = await serve(flags);
  await open(page, `${berth.url}/waiting`);
  const alerts = page.getByRole('main').getByRole('alert');
  writeFileSync(configPath, 'plank: [\n');
  await expect(alerts).toHaveText([/The config failed to load.*config\.yaml/]);
  await berth.stop();
  await expect(alerts.first()).toContainText(/This page is stale.*Berth does not answer/);
  await expect(page.getByTestId('liveness')).toHaveText('offline');
  await expect(rowsOf(page, 'Oldest first')).toHaveCount(2);
});

test('the all-clear goes when Berth does', async ({ page, serve }) => {
  const berth = await serve(savedProw().flags);
  await open(page, berth.url);
  await expect(page.getByText('Nothing needs attention')).toBeVisible();
  await berth.stop();
  await expect(page.getByText('Nothing needs attention')).toBeHidden();
});
