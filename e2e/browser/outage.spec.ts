import { prowJob } from '../support/deck-jobs';
import { at, savedProw, threeJobs } from '../support/saved-prow';
import { card, copySummary, expect, open, rowsOf, test, watchForReload, withPlainEvents } from './fixtures';

const finished = [1, 2, 3, 4, 5, 6].map((hour) =>
  prowJob(`done-${hour}`, {
    metadata: { creationTimestamp: at(`0${hour}:00`) },
    spec: { job: 'job-holder' },
    status: { state: 'success', pendingTime: at(`0${hour}:00`), completionTime: at(`0${hour}:4${hour}`) },
  }),
);
const { flags } = savedProw([...finished, ...threeJobs]);
const FORECAST = /in \d+–\d+ min/;

test('when answers fail while events arrive, the light, banner, forecast and summary agree', async ({
  page,
  serve,
}) => {
  await withPlainEvents(page);
  await open(page, `${(await serve(flags)).url}/jobs/first`);
  const main = page.getByRole('main');
  await expect(main).toContainText(FORECAST);

  await page.route('**/api/v1/jobs/**', (route) => route.fulfill({ status: 502, body: 'Bad gateway' }));
  await expect(main.getByRole('alert')).toContainText(/This page is stale.*HTTP 502/, { timeout: 40_000 });
  await expect(page.getByTestId('liveness')).toHaveText('offline');
  await expect(main).not.toContainText(FORECAST);
  const summary = await copySummary(page);
  expect(summary).toContain('could not reach Berth');
  expect(summary).not.toMatch(FORECAST);

  await page.unrouteAll();
  await expect(main).toContainText(FORECAST, { timeout: 40_000 });
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
  await expect(main.getByRole('alert')).toHaveCount(0);
});

test('while Berth is down, links, search and controls keep the last page', async ({ page, serve }) => {
  const berth = await serve(flags);
  const plan = await page.context().newPage();
  await open(plan, `${berth.url}/queues/gpu?maintenance=6h`);
  await expect(plan.getByRole('main')).toContainText(/Merge the pause by.*would clear in/);
  await open(page, `${berth.url}/queues/gpu`);
  const notReloaded = await watchForReload(page);
  const forecastBars = card(page, 'Slots').getByRole('link', { name: /(starts|ends) in/ });
  await expect(forecastBars).toHaveCount(3);
  await berth.stop();
  await expect(page.getByTestId('liveness')).toHaveText('offline');
  await expect(plan.getByTestId('liveness')).toHaveText('offline');
  for (const tab of [page, plan])
    await expect(tab.getByRole('main')).not.toContainText(/pause by|would clear in|by about|\d+–\d+ min/);
  await expect(forecastBars).toHaveCount(0);
  await expect(card(page, 'Slots')).toContainText('Not drawn: 2 waiting jobs with no forecast.');

  await page.getByRole('link', { name: 'job-first' }).first().click();
  await expect(page.getByText('That page cannot be opened.')).toBeInViewport();
  await page.getByRole('search').getByRole('combobox').fill('second');
  await Promise.all([
    page.waitForEvent('requestfailed', (request) => request.url().includes('limit=0')),
    page.keyboard.press('Enter'),
  ]);
  await expect(page).toHaveURL(`${berth.url}/queues/gpu`);
  await page.getByRole('button', { name: 'Rewind' }).click();
  await page.getByRole('button', { name: '15m earlier' }).click();
  await expect(page.getByText('without your last change')).toBeVisible();
  await expect(rowsOf(page, 'Waiting')).toHaveCount(2);
  await notReloaded();
});

test('behind a proxy that blocks events, links and search still work', async ({ page, serve }) => {
  await page.route(/\/api\/v1\/events/, (route) => route.abort());
  await open(page, `${(await serve(flags)).url}/waiting`);
  await expect(page.getByTestId('liveness')).toHaveText('reconnecting');
  await page.getByRole('link', { name: 'job-first' }).click();
  await expect(page.getByTestId('sentence')).toContainText('in line for gpu');
  await page.getByRole('search').getByRole('combobox').fill('gpu');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/queues\/gpu$/);
});
