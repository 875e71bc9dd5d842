import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect } from '@playwright/test';
import { type Served, eventually, serveBerth } from '../support/berth';
import { DEMO_TIME } from '../support/demo';

interface Fixtures {
  serve: typeof serveBerth;
  demo: Pick<Served, 'url' | 'json'>;
  pageErrors: string[];
}

/** Runs in the page. Playwright's own clock would replace the timers too. */
function startClockAt(time: number) {
  const { now } = Date;
  const offset = time - now();
  Date.now = () => now() + offset;
  globalThis.Date = new Proxy(Date, {
    construct: (date, given, type) => Reflect.construct(date, given.length > 0 ? given : [date.now()], type),
  });
}

export const test = base.extend<Fixtures>({
  /** Starts a Berth that lasts for one test. */
  serve: async ({}, provide) => {
    const started: Served[] = [];
    await provide(async (args, options) => {
      started.push(await serveBerth(args, options));
      return started.at(-1);
    });
    await Promise.all(started.map((berth) => berth.stop()));
  },
  /** The shared demo, whose clock stands still. The browser's clock starts at the same time. */
  demo: [
    async ({ context }, provide) => {
      const url = process.env.BERTH_TEST_DEMO_URL;
      const json = async (path) => (await fetch(url + path)).json();
      // The first question about the past has the demo simulate its month, which no test should have to wait for.
      await eventually(async () => (await json('/api/v1/report')).items, 360_000);
      await context.addInitScript(startClockAt, DEMO_TIME);
      await provide({ url, json });
    },
    { timeout: 400_000 },
  ],
  /** Fails any test whose page throws, opens a dialog or breaks the Content-Security-Policy. */
  pageErrors: [
    async ({ page }, provide) => {
      const pageErrors: string[] = [];
      page.on('pageerror', (error) => pageErrors.push(error.message));
      page.on('dialog', (dialog) => (pageErrors.push(dialog.message()), dialog.dismiss()));
      page.on(
        'console',
        (message) => /Content.Security.Policy/i.test(message.text()) && pageErrors.push(message.text()),
      );
      await provide(pageErrors);
      expect(pageErrors).toEqual([]);
    },
    { auto: true },
  ],
});

export const card = (page, name) => page.getByRole('region', { name, exact: true });

export const rowsOf = (page, name) => card(page, name).locator('tbody tr');

/** Opens a page and waits until it follows Berth's events. */
export async function open(page, url) {
  await page.goto(url);
  await expect(page.getByTestId('liveness')).not.toHaveText('connecting');
}

/** Has the stream bring no answers, as an older replica's would. The page then fetches them, where a test can step in. */
export const withPlainEvents = (page) =>
  page
    .context()
    .route(/\/api\/v1\/events\?/, (route) => route.continue({ url: route.request().url().split('?')[0] }));

/** Opens one of a line's tabs. */
export async function openTab(page, name) {
  const tab = page.getByRole('navigation', { name: 'Views of this line' }).getByRole('link', { name });
  await tab.click();
  await expect(tab).toHaveAttribute('aria-current', 'page');
}

/** Marks the document, and gives a check that it has not been loaded again since. */
export async function watchForReload(page) {
  await page.evaluate(() => (document.body.dataset.kept = 'yes'));
  return () => expect(page.locator('body')).toHaveAttribute('data-kept', 'yes');
}

/** What axe finds wrong with the page, by all of its rules or the given ones. */
export async function axeViolations(page, runOnly?: string[]) {
  // By default axe also describes each element that passes, and opens a second page for the sake of frames.
  const axe = new AxeBuilder({ page }).options({ runOnly, resultTypes: ['violations'] }).setLegacyMode();
  return (await axe.analyze()).violations;
}

/** Presses "Copy summary", and gives what it put on the clipboard. */
export async function copySummary(page) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await page.getByRole('button', { name: 'Copy summary' }).press('Enter');
  const read = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe('');
  return read();
}

export { expect };
