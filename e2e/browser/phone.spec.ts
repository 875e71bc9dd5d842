import { prowJob } from '../support/deck-jobs';
import { configWith, savedProw } from '../support/saved-prow';
import { card, expect, open, test } from './fixtures';

test.use({ viewport: { width: 390, height: 740 }, locale: 'en-US', timezoneId: 'America/New_York' });

/** A time of today or of this year is written shorter, and this one is never either. */
const LONG_AGO = '2020-12-01T11:00:00Z';

const threePaused = savedProw(
  ['arm', 'gpu', 'mac'].map((queue) =>
    prowJob(queue, {
      metadata: { creationTimestamp: LONG_AGO },
      spec: { job_queue_name: queue },
      status: { startTime: LONG_AGO },
    }),
  ),
  configWith({ arm: 0, gpu: 0, mac: 0 }),
);

test("a phone's first screen has every problem, and the fix of the worst", async ({ page, serve }) => {
  await open(page, (await serve(threePaused.flags)).url);
  const problems = card(page, 'Needs attention');
  const fixes = problems.getByText('To resume it').filter({ visible: true });
  await expect(problems.getByRole('link', { name: /is paused/ })).toHaveCount(3);
  await expect(fixes).toHaveCount(1);
  const { y, height } = await problems.boundingBox();
  expect(y + height).toBeLessThan(page.viewportSize().height);
  await page.getByLabel('Show every cause and fix').check();
  await expect(fixes).toHaveCount(3);
});

test('a rewound overview does not move down or up when its scripts load', async ({ page, serve }) => {
  const { url } = await serve(threePaused.flags);
  let release;
  const held = new Promise((resolve) => (release = resolve));
  await page.route('**/*.js', (route) => held.then(() => route.continue()));
  await page.goto(`${url}/?at=1m`, { waitUntil: 'commit' });
  const title = page.locator('p', { hasText: 'This is the past' });
  const rewind = page.getByRole('button', { name: 'Rewind' });
  // Whether the local time fits on one line depends on the machine's fonts, so the title is measured apart.
  const measure = async () => {
    const { height } = await title.boundingBox();
    const lineHeight = await title.evaluate((element) => parseFloat(getComputedStyle(element).lineHeight));
    return { titleLines: Math.round(height / lineHeight), rest: (await rewind.boundingBox()).y - height };
  };

  await expect(title).toContainText('UTC');
  await expect(rewind).toBeVisible();
  await expect(page.getByRole('banner')).toHaveCSS('background-color', 'rgb(63, 81, 181)');
  await expect.poll(() => page.evaluate(() => document.readyState)).not.toBe('loading');
  const before = await measure();
  expect(before.titleLines).toBe(1);

  release();
  await expect(title).toContainText('05:59');
  expect((await measure()).rest).toBeCloseTo(before.rest, 0);
});
