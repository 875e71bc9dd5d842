import { prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';
import { axeViolations, expect, open, test, watchForReload } from './fixtures';

const hidden = prowJob('hidden', { spec: { job: 'job-secret', hidden: true } });
const { flags } = savedProw([...threeJobs, hidden], configWith({ gpu: 1, 'gpu-large': 1 }));

const searchBox = (page) => page.getByRole('search').getByRole('combobox');
const suggestions = (page) => page.getByRole('listbox', { name: 'Suggestions' }).getByRole('option');

test('the keyboard opens a suggestion, at the time being viewed', async ({ page, serve }) => {
  const berth = await serve(flags);
  await open(page, `${berth.url}/waiting?at=2m`);
  const notReloaded = await watchForReload(page);
  await page.keyboard.press('/');
  await page.keyboard.type('gp');
  await expect(suggestions(page)).toHaveText([/Queue gpu 1 running/, /Queue gpu-large idle/]);
  await expect(page.getByRole('search')).toContainText('2 suggestions');
  await page.keyboard.press('Escape');
  await expect(searchBox(page)).toHaveAttribute('aria-expanded', 'false');
  await searchBox(page).fill('large');
  await expect(suggestions(page)).toHaveCount(1);
  await page.keyboard.press('ArrowDown');
  await expect(searchBox(page)).toHaveAttribute(
    'aria-activedescendant',
    await suggestions(page).getAttribute('id'),
  );
  expect(await axeViolations(page)).toEqual([]);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${berth.url}/queues/gpu-large?at=2m`);
  await expect(searchBox(page)).toHaveValue('');
  await notReloaded();
});

test('a click opens a suggestion, and no hidden job is one', async ({ page, serve }) => {
  const berth = await serve(flags);
  await open(page, berth.url);
  await searchBox(page).fill('job-se');
  await expect(suggestions(page)).toHaveText([/job-second/]);
  await suggestions(page).click();
  await expect(page).toHaveURL(`${berth.url}/jobs/second`);
});

test('Enter searches for the text unless a suggestion is marked, and Tab opens none', async ({
  page,
  serve,
}) => {
  const berth = await serve(flags);
  await open(page, berth.url);
  await searchBox(page).fill('gp');
  await expect(suggestions(page)).toHaveCount(2);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Tab');
  await expect(suggestions(page)).toHaveCount(0);
  await searchBox(page).fill('larg');
  await expect(suggestions(page)).toHaveCount(1);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${berth.url}/go?q=larg`);
  await expect(searchBox(page)).toHaveValue('larg');
});

test.describe('without scripts', () => {
  test.use({ javaScriptEnabled: false });

  test('the search box is a plain form', async ({ page, serve }) => {
    const berth = await serve(flags);
    await page.goto(berth.url);
    await searchBox(page).fill('gpu');
    await page.keyboard.press('Enter');
    await expect(page).toHaveURL(`${berth.url}/queues/gpu`);
  });
});

test('--name is in the header and the title of every page', async ({ page, serve }) => {
  const berth = await serve([...flags, '--name', 'Acme <CI>']);
  for (const path of ['/', '/running', '/clusters', '/queues/gpu', '/jobs/gone', '/nothing']) {
    await open(page, berth.url + path);
    await expect(page.getByRole('banner')).toContainText('Acme <CI>');
    await expect(page).toHaveTitle(/ · Acme <CI> · Berth$/);
  }
});

test.describe('in another time zone', () => {
  test.use({ timezoneId: 'Asia/Tokyo', locale: 'en-US' });

  test('a time is local, and carries its day only when that is not today', async ({ page, serve }) => {
    const berth = await serve(flags);
    for (const [today, text] of [
      [at('14:00'), '20:10'],
      [at('16:00'), 'Dec 1, 20:10'],
      ['2027-02-01T00:00:00Z', 'Dec 1, 2026, 20:10'],
    ]) {
      await page.clock.setFixedTime(today);
      await open(page, berth.url);
      const time = page.getByText('Namespace ci, as of').locator('time');
      await expect(time).toHaveText(text);
      await expect(time).toHaveAttribute('title', '2026-12-01 11:10:00 UTC');
    }
  });
});
