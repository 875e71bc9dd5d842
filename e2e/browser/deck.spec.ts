import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { type Page, expect, test } from '@playwright/test';
import { buildSync } from 'esbuild';
import { ROOT, type Served, serveBerth } from '../support/berth';
import { type Deck, startDeck } from '../support/deck';
import { deckConfig, prowJob } from '../support/deck-jobs';
import { listenOnLoopback } from '../support/loopback';

const SPYGLASS = '/view/gs/bucket/logs/job-holder/101';
const jobs = [
  prowJob('waiter', { metadata: { creationTimestamp: '2020-01-01T10:05:00Z' } }),
  prowJob('holder', {
    metadata: { creationTimestamp: '2020-01-01T10:00:00Z' },
    spec: { refs: undefined, type: 'periodic' },
    status: { state: 'pending', pendingTime: '2020-01-01T10:00:00Z', build_id: '101' },
  }),
];

const whyLinks = (page: Page) => page.getByRole('link', { name: 'Why waiting?' });
const drawerLink = (page: Page) => page.getByRole('navigation').getByRole('link', { name: 'Job Queues' });
const queueLink = (page: Page) => page.getByRole('link', { name: 'Queue', exact: true });

let deck: Deck;
test.beforeEach(async () => {
  deck = await startDeck({ jobs, config: deckConfig({ gpu: 1 }) });
});
test.afterEach(() => deck.stop());

test.describe('the extension', () => {
  const entryPoints = [join(ROOT, 'lib/deck-extension/main.ts')];
  let server: Awaited<ReturnType<typeof listenOnLoopback>>;
  let answer: RequestListener;
  let berth: string;
  let errors: Error[];

  test.beforeEach(async ({ page }) => {
    const script = buildSync({ entryPoints, bundle: true, format: 'iife', write: false }).outputFiles[0].text;
    answer = (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(script);
    server = await listenOnLoopback((request, response) => answer(request, response));
    berth = `${server.url}/berth`;
    deck.setBerthUrl(berth);
    errors = [];
    page.on('pageerror', (error) => errors.push(error));
  });
  test.afterEach(async () => {
    await server.stop();
    expect(errors).toEqual([]);
  });

  test("links waiting rows and the drawer under Berth's own path, also after a rebuild", async ({ page }) => {
    await page.goto(deck.url);
    await expect(whyLinks(page)).toHaveAttribute('href', `${berth}/jobs/waiter`);
    await expect(page.getByRole('cell', { name: 'job-waiter' })).toContainText('Why waiting?');
    await expect(drawerLink(page)).toHaveAttribute('href', `${berth}/`);
    await page.getByLabel('State').selectOption('pending');
    await expect(whyLinks(page)).toHaveCount(0);
    await page.getByLabel('State').selectOption('triggered');
    await expect(whyLinks(page)).toHaveCount(1);
  });

  test('links a scheduling row, and keeps an odd name inside its path segment', async ({ page }) => {
    deck.setJobs([prowJob('../a b', { status: { state: 'scheduling' } })]);
    await page.goto(deck.url);
    await expect(whyLinks(page)).toHaveAttribute('href', `${berth}/jobs/..%2Fa%20b`);
  });

  for (const [name, path] of [
    ['with', SPYGLASS],
    ['without', `${SPYGLASS}?bare`],
  ]) {
    test(`links a Spyglass page ${name} a links card`, async ({ page }) => {
      await page.goto(deck.url + path);
      await expect(queueLink(page)).toHaveAttribute('href', `${berth}/jobs/holder`);
    });
  }

  test('leaves alone a Spyglass page whose ProwJob is gone', async ({ page }) => {
    await page.goto(`${deck.url}/view/gs/bucket/logs/old/1`);
    await expect(drawerLink(page)).toBeVisible();
    await expect(queueLink(page)).toHaveCount(0);
  });

  test('adds each link once when it is loaded twice', async ({ page }) => {
    for (const [path, link] of [
      ['/', whyLinks(page)],
      [SPYGLASS, queueLink(page)],
    ] as const) {
      await page.goto(deck.url + path);
      await expect(link).toBeVisible();
      await page.addScriptTag({ url: `${berth}/deck-extension.js?again` });
      await expect(link).toHaveCount(1);
      await expect(drawerLink(page)).toHaveCount(1);
    }
  });

  const outages: Record<string, RequestListener> = {
    'never answers': () => {},
    'drops the connection': (request) => request.destroy(),
    'answers with an error page': (_, response) => response.writeHead(502).end('<h1>Bad gateway</h1>'),
  };
  for (const [name, outage] of Object.entries(outages)) {
    test(`Deck loads and filters when Berth ${name}`, async ({ page }) => {
      answer = outage;
      await page.goto(deck.url);
      await expect(page.locator('#builds tbody tr')).toHaveCount(2);
      await page.getByLabel('State').selectOption('triggered');
      await expect(page.locator('#builds tbody tr')).toHaveCount(1);
      await expect(whyLinks(page)).toHaveCount(0);
    });
  }
});

test.describe('with Berth reading only a Deck', () => {
  let berth: Served;
  test.beforeEach(async () => {
    berth = await serveBerth(['--from-deck', deck.url]);
    deck.setBerthUrl(berth.url);
  });
  test.afterEach(() => berth.stop());

  test('one click leads from a triggered row to its explanation', async ({ page }) => {
    await page.goto(deck.url);
    await whyLinks(page).click();
    await expect(page).toHaveURL(`${berth.url}/jobs/waiter`);
    await expect(page.getByTestId('sentence')).toContainText('1st in line for gpu');
  });

  test("one step leads from a pasted pull request URL to that pull request's jobs", async ({ page }) => {
    await page.goto(berth.url);
    await page.getByRole('search').getByRole('combobox').fill('https://github.com/acme/lab/pull/12');
    await page.getByRole('search').getByRole('combobox').press('Enter');
    await expect(page).toHaveURL(`${berth.url}/pr/acme/lab/12`);
    await expect(page.getByRole('main')).toContainText('job-waiter');
    await expect(page.getByRole('main')).toContainText('1st in line for gpu');
  });

  test("the announcement link leads from a Spyglass page's artifact path to its job", async ({ page }) => {
    await page.goto(`${berth.url}/go?q=${encodeURIComponent('bucket/logs/job-holder/101')}`);
    await expect(page).toHaveURL(`${berth.url}/jobs/holder`);
  });
});
