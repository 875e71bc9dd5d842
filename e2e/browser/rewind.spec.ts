import { prowJob } from '../support/deck-jobs';
import { at, savedProw, threeJobs } from '../support/saved-prow';
import { card, expect, open, openTab, rowsOf, test } from './fixtures';

test.use({ timezoneId: 'UTC', locale: 'en-US' });

/** The list ends at 11:50. Its times carry their year once that is over, as header.spec.ts checks. */
const { flags } = savedProw([
  ...threeJobs,
  prowJob('last', { metadata: { creationTimestamp: at('11:50') } }),
]);

test('a rewound page is the past in its title, in a bar that stays in view, and in its tense', async ({
  page,
  serve,
}) => {
  const berth = await serve(flags);
  await open(page, `${berth.url}/queues/gpu`);
  await expect(page).toHaveTitle('gpu · Berth');
  await page.getByRole('button', { name: 'Rewind' }).click();
  await page.getByRole('button', { name: '15m earlier' }).click();
  await expect(page).toHaveTitle(/^Past: Dec 1, (2026, )?11:35 · gpu · Berth$/);
  await expect(rowsOf(page, 'Waiting then')).toHaveCount(2);
  await expect(page.getByRole('main')).not.toContainText(/paused now|\bago\b/);
  await openTab(page, 'Plan');
  await expect(card(page, 'What if')).toContainText(/Back on Dec 1, (2026, )?11:35.*would have started/);
  await expect(page.getByRole('main')).not.toContainText(/Right now|Currently|\bago\b/);
  await page.setViewportSize({ width: 1280, height: 500 });
  await page.getByText('Namespace ci, as of').scrollIntoViewIfNeeded();
  await expect(page.getByRole('heading', { level: 1 })).not.toBeInViewport();
  await expect(page.getByText('This is the past')).toBeInViewport();

  for (const path of [
    '/',
    '/waiting',
    '/running',
    '/clusters',
    '/config',
    '/pr/acme/lab/12',
    '/jobs/first',
  ]) {
    await open(page, `${berth.url}${path}?at=${at('11:20')}`);
    await expect(page).toHaveTitle(/^Past: Dec 1, (2026, )?11:20 · /);
  }
  await expect(card(page, 'Gates then')).toContainText('Blocked');
  await page.getByRole('button', { name: 'Back to now' }).click();
  await expect(page).toHaveTitle('Waiting · job-first · Berth');
});

test('the controls stop at the end of a saved list', async ({ page, serve }) => {
  const berth = await serve(flags);
  await open(page, `${berth.url}/waiting?at=${at('11:45')}`);
  await page.getByRole('button', { name: '15m later' }).click();
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
  await expect(page.getByText('Namespace ci, as of')).toContainText('11:50');
  await expect(rowsOf(page, 'Oldest first').last().getByText('0s', { exact: true })).toBeVisible();

  await page.getByRole('button', { name: 'Rewind' }).click();
  await page.getByLabel('Local time to rewind to').focus();
  await expect(page.getByLabel('Local time to rewind to')).toHaveAttribute('max', '2026-12-01T11:50');
});

test('a held clock can be stepped as far as the end of the data', async ({ page, serve }) => {
  await open(page, (await serve([...flags, '--at', at('11:25')])).url);
  await page.getByRole('button', { name: '15m later' }).click();
  await expect(page).toHaveTitle(/11:40/);
  await page.getByRole('button', { name: '15m later' }).click();
  await expect(page).toHaveURL(/at=2026-12-01T11:50:00Z$/);
});

test('a past with an incomplete record gets no all-clear', async ({ page, serve }) => {
  const berth = await serve(flags);
  await open(page, `${berth.url}/?at=${at('11:20')}`);
  await expect(page.getByText('Nothing needed attention.')).toBeVisible();
  await open(page, `${berth.url}/?at=2026-10-01T00:00:00Z`);
  await expect(page.getByText('This is the past')).toBeVisible();
  await expect(page.getByText(/Nothing need|Nothing was|were idle/)).toHaveCount(0);
});

test.describe('a time with no record', () => {
  test.use({ timezoneId: 'Asia/Kolkata' });

  test('does not look like a quiet one on any page', async ({ page, serve }) => {
    const berth = await serve(flags);
    const rewound = (path) => open(page, `${berth.url}${path}at=2026-10-01T00:00:00Z`);
    await rewound('/queues/gpu?');
    const headline = page.getByTestId('headline');
    await expect(headline).toHaveText('No record: Berth cannot tell what ran or waited then.');
    await expect(headline.locator('..')).toHaveClass(/status-neutral/);
    await expect(page.getByText('No record of that time')).toContainText(/only to Dec 1, (2026, )?16:30\./);

    await rewound('/limits/job-first?');
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('No record of this job limit then');

    for (const path of ['/running?', '/waiting?', '/clusters?', '/?show=all&']) {
      await rewound(path);
      await expect(page.getByText('No record of that time')).toBeVisible();
      await expect(page.getByRole('main')).not.toContainText(
        /0 (running|waiting|active)|Nothing was|Open|idle/,
      );
    }
    await expect(rowsOf(page, 'Queues and limits').first()).toContainText(/gpu.*No record.*unknown/);
  });
});
