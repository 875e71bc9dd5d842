import { test as base, expect } from '@playwright/test';
import { type Served, eventually, serveBerth } from '../support/berth';

export const test = base.extend<{ serve: typeof serveBerth; pageErrors: string[] }, { demo: Served }>({
  /** Starts a Berth that lasts for one test. */
  serve: async ({}, provide) => {
    const started: Served[] = [];
    await provide(async (args, options) => {
      started.push(await serveBerth(args, options));
      return started.at(-1);
    });
    await Promise.all(started.map((berth) => berth.stop()));
  },
  demo: [
    async ({}, provide) => {
      const berth = await serveBerth(['--demo']);
      // The first question about the past has the demo simulate its month, which no test should have to wait for.
      await eventually(async () => (await berth.json('/api/v1/report')).items, 240_000);
      await provide(berth);
      await berth.stop();
    },
    { scope: 'worker', timeout: 400_000 },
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
