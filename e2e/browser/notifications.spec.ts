import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type TestCluster, clusterToolsMissing, startCluster } from '../support/apiserver';
import { scratchDir } from '../support/berth';
import { savedProw } from '../support/saved-prow';
import { expect, open, test } from './fixtures';

/** A headless browser shows no notifications and hides no tab, so both are played here. */
async function prepare(page, permission = 'granted') {
  const shown: string[] = [];
  await page.exposeFunction('recordNotification', (title) => shown.push(title));
  await page.addInitScript((permission) => {
    (window as any).Notification = class {
      static permission = permission;
      static requestPermission = async () => permission;
      constructor(title) {
        (window as any).recordNotification(title);
      }
    };
  }, permission);
  return shown;
}

async function turnOnAndHide(page) {
  const button = page.getByRole('button', { name: 'Notify me' });
  await expect(button).toHaveText('Notify me');
  await button.click();
  await expect(button).toHaveAttribute('aria-pressed', 'true');
  await expect(button).toHaveText('Notify me: on');
  await page.evaluate(() => {
    Object.defineProperties(document, { hidden: { value: true }, visibilityState: { value: 'hidden' } });
    document.dispatchEvent(new Event('visibilitychange', { bubbles: true }));
  });
}

const iconOf = (page) => page.locator('link[rel=icon]').getAttribute('href');
const POLLED = { timeout: 45_000 };

test('a refusal by the browser is said on the page', async ({ page, serve }) => {
  await prepare(page, 'denied');
  await open(page, `${(await serve(savedProw().flags)).url}/jobs/first`);
  const button = page.getByRole('button', { name: 'Notify me' });
  await button.click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText('The browser refuses notifications.');
  await expect(button).toHaveAttribute('aria-pressed', 'false');
});

test('a rewound page offers no notification, and its tab claims no state', async ({ page, serve }) => {
  await open(page, `${(await serve(savedProw().flags)).url}/jobs/first?at=2m`);
  await expect(page.getByRole('button', { name: 'Copy summary' })).toBeVisible();
  await expect(page.getByRole('button', { name: 'Notify me' })).toHaveCount(0);
  expect(await iconOf(page)).toBe('/icon.svg');
});

test.describe('in a hidden tab', () => {
  test.skip(clusterToolsMissing, 'etcd or kube-apiserver is missing');
  let cluster: TestCluster;
  test.beforeAll(async () => {
    cluster = await startCluster();
  });
  test.afterAll(() => cluster?.stop());

  test('a job and its pull request announce the start and the end of a replacement', async ({
    page,
    serve,
  }) => {
    test.setTimeout(240_000);
    const configPath = join(scratchDir({ 'config.yaml': 'plank: {}\n' }), 'config.yaml');
    const berth = await serve(['--kubeconfig', cluster.kubeconfig, '--config-path', configPath]);
    const spec = {
      type: 'presubmit',
      refs: { org: 'acme', repo: 'lab', pulls: [{ number: 12, author: 'dev', sha: 'a1' }] },
    };
    const create = (name) => cluster.createJob({ name, namespace: 'default', job: '<b>e2e</b>', spec });
    await create('old');
    await expect.poll(async () => (await berth.json('/api/v1/jobs/old')).state).toBe('triggered');

    const pullPage = await page.context().newPage();
    const [ofJob, ofPull] = [await prepare(page), await prepare(pullPage)];
    await open(page, `${berth.url}/jobs/old`);
    await open(pullPage, `${berth.url}/pr/acme/lab/12`);
    await expect(page).toHaveTitle('Waiting · <b>e2e</b> · Berth');
    const waitingIcon = await iconOf(page);
    await turnOnAndHide(page);
    await turnOnAndHide(pullPage);

    // The server stamps creation in whole seconds.
    await sleep(1100);
    await cluster.setStatus('old', { state: 'aborted' }, 'default');
    await create('new');
    await cluster.setStatus('new', { state: 'pending' }, 'default');
    await expect
      .poll(() => [...ofJob, ...ofPull], POLLED)
      .toEqual(['Started: <b>e2e</b>', 'All jobs have started: acme/lab#12']);
    await expect(page).toHaveTitle(/^Running · /);
    expect(await iconOf(page)).not.toBe(waitingIcon);
    const decode = async (src) => Object.assign(new Image(), { src }).decode();
    await page.evaluate(decode, await iconOf(page));

    // An answer that is stale is no news, whatever it says.
    await page.route('**/api/v1/jobs/new', async (route) => {
      const answer = await (await route.fetch()).json();
      await route.fulfill({
        json: { ...answer, state: 'success', source: { ...answer.source, stale: true } },
      });
    });
    await expect(page).toHaveTitle('<b>e2e</b> · Berth', POLLED);
    await page.unrouteAll({ behavior: 'wait' });

    await cluster.setStatus('new', { state: 'failure' }, 'default');
    await expect
      .poll(() => [...ofJob.slice(1), ...ofPull.slice(1)], POLLED)
      .toEqual(['Failed: <b>e2e</b>', '1 job failed: acme/lab#12']);
    await expect(pullPage).toHaveTitle('1 failed · acme/lab#12 · Berth');
  });
});
