import { readFileSync } from 'node:fs';
import { eventually, runBerth, scratchDir } from '../support/berth';
import { pastJobs } from '../support/past-jobs';
import { configWith, finishedRuns, savedProw } from '../support/saved-prow';
import { axeViolations, card, expect, open, rowsOf, test } from './fixtures';

/** Serves 28 days of November, all but the last few jobs from the history alone. */
async function serveNovember(serve) {
  const jobs = pastJobs(1000);
  const cwd = scratchDir({
    'past.json': JSON.stringify({ items: jobs }),
    'now.json': JSON.stringify({ items: jobs.slice(-5) }),
    'config.yaml': `${configWith({ gpu: 2, lab: 1 })}deck:\n  hidden_repos: [secret-org]\n`,
  });
  const flags = ['--config-path', 'config.yaml', '--history', 'berth.db'];
  await runBerth(['import', 'past.json', ...flags], { cwd });
  const berth = await serve(['--prowjobs', 'now.json', '--keep', '9999d', ...flags], { cwd });
  await eventually(async () => (await berth.json('/api/v1/report')).history?.state === 'current');
  return berth;
}

test('keeps its choices in the URL, and compares only whole periods', async ({ page, serve }) => {
  const berth = await serveNovember(serve);
  expect(await (await fetch(`${berth.url}/reports`)).text()).toContain('by 1,000 jobs');
  await open(page, berth.url);
  await page.getByRole('link', { name: 'Reports' }).click();
  await expect(page.getByText(/Berth has no record of .* of this period/)).toBeVisible();
  await expect(card(page, 'Time waited').getByTestId('gap')).toHaveCount(1);
  await expect(page.getByTestId('change')).toHaveCount(0);

  await page.getByRole('button', { name: '7d' }).click();
  await expect(page.getByTestId('change')).toHaveCount(4);
  await expect(page.getByTestId('gap')).toHaveCount(0);
  await expect(rowsOf(page, 'By queue')).toHaveCount(3);

  await page.getByLabel('Group by').selectOption('job');
  await expect(rowsOf(page, 'By job')).toHaveCount(25);
  await expect(rowsOf(page, 'By job').first()).toContainText('hidden jobs');
  await page.getByRole('button', { name: 'Next page' }).click();
  await expect(page).toHaveURL(/offset=25/);

  await page.getByRole('button', { name: 'Custom' }).click();
  await page.getByLabel('First day').fill('2026-11-02');
  await page.getByLabel('Last day').fill('2026-11-08');
  await page.getByRole('button', { name: 'Show', exact: true }).click();
  await expect
    .poll(() => Object.fromEntries(new URL(page.url()).searchParams))
    .toEqual({ since: '2026-11-02', until: '2026-11-09', by: 'job' });
  await expect(card(page, 'What waiting cost')).toContainText('It has gaps, so the two cannot be compared.');
  await expect(page.getByTestId('change')).toHaveCount(0);

  await page.getByLabel('Group by').selectOption('queue');
  await card(page, 'By queue').getByRole('link', { name: 'gpu' }).click();
  await expect(page.getByText('Jobs that started in gpu Nov 2 – Nov 8, 2026 (UTC)')).toBeVisible();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Download CSV' }).click(),
  ]);
  const { matched } = await berth.json('/api/v1/report?since=2026-11-02&until=2026-11-09&by=job&queue=gpu');
  expect(
    readFileSync(await download.path(), 'utf8')
      .trimEnd()
      .split('\n'),
  ).toHaveLength(matched + 1);

  await page.getByRole('button', { name: 'Last month' }).click();
  await expect(page.getByText('Berth has no record of this period.')).toBeVisible();
});

test('opens by job where there is no queue, and can still be grouped by queue', async ({ page, serve }) => {
  const berth = await serve(
    savedProw(finishedRuns({ job_queue_name: undefined }), 'prowjob_namespace: ci\n').flags,
  );
  await open(page, `${berth.url}/reports`);
  await expect(rowsOf(page, 'By job')).toHaveText([/job-holder/]);
  await expect(page.getByLabel('Group by')).toHaveValue('job');
  await expect(page.getByText('--history', { exact: true })).toHaveCSS('white-space', 'nowrap');
  expect((await berth.json('/api/v1/report')).by).toBe('queue');

  await page.getByLabel('Group by').selectOption('queue');
  await expect(page).toHaveURL(/by=queue/);
  await expect(rowsOf(page, 'By queue')).toHaveText([/no queue/]);
});

test("a gap breaks the lines of a queue's history, and is no quiet time when rewound to", async ({
  page,
  demo,
}) => {
  const [gap] = (await demo.json('/api/v1/queues/gpu/history?hours=720')).gaps;
  await open(page, `${demo.url}/queues/gpu?tab=history&hours=720`);
  await expect(page.getByTestId('running')).toHaveAttribute('d', /^M[^M]+M[^M]+$/);
  const middle = new Date((Date.parse(gap.from) + Date.parse(gap.to)) / 2).toISOString();
  await open(page, `${demo.url}/queues/gpu?at=${middle}`);
  await expect(page.getByTestId('headline')).toContainText('No record:');
  await expect(page.getByText('Berth was not watching').locator('time')).toHaveCount(2);
});

test.describe('in another zone', () => {
  test.use({ timezoneId: 'Asia/Kolkata' });
  test('shows the heat map in local time, fits a phone and passes axe', async ({ page, serve }) => {
    test.setTimeout(300_000);
    const berth = await serveNovember(serve);
    await open(page, `${berth.url}/reports?since=2026-11-15&until=2026-12-05`);
    const heatMap = card(page, 'When jobs wait');
    await expect(heatMap).toContainText('in your time (UTC+5:30)');
    await heatMap.getByText('Show as a table').click();
    const sunday = (await berth.json('/api/v1/report?since=2026-11-15&until=2026-12-05')).heatMap[
      6 * 24 + 19
    ];
    await expect(heatMap.locator('tbody tr').first().locator('td')).toContainText([
      'Mon 00:30–01:30',
      String(sunday.jobs),
    ]);
    await heatMap.getByText('Show as a table').click();
    for (const [colorScheme, width] of [
      ['light', 1280],
      ['dark', 360],
    ] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      expect(await axeViolations(page)).toEqual([]);
    }
  });
});
