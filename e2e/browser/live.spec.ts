import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type TestCluster, clusterToolsMissing, startCluster } from '../support/apiserver';
import { oldConfigFile } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';
import { expect, open, openTab, rowsOf, test } from './fixtures';

test.describe('on a cluster', () => {
  test.skip(clusterToolsMissing, 'etcd or kube-apiserver is missing');
  let cluster: TestCluster;
  test.beforeAll(async () => {
    cluster = await startCluster();
  });
  test.afterAll(() => cluster?.stop());

  test('a page follows its line with no request, and follows its filter too', async ({ page, serve }) => {
    const config = oldConfigFile('plank: { job_queue_capacities: { gpu: 0, arm: 0 } }\n');
    const berth = await serve(['--kubeconfig', cluster.kubeconfig, '--config-path', config]);
    const create = (name, queue) =>
      cluster.createJob({ name, namespace: 'default', job: `job-${name}`, queue });
    await create('one', 'gpu');
    const watchesBoth = page.waitForResponse(/events\?.*gpu.*lanes/);
    await open(page, `${berth.url}/queues/gpu`);
    await watchesBoth;
    await expect(rowsOf(page, 'Waiting')).toHaveCount(1);

    const fetched: string[] = [];
    page.on(
      'request',
      (request) => /\/api\/v1\/(?!events)/.test(request.url()) && fetched.push(request.url()),
    );
    await create('other', 'arm');
    await create('two', 'gpu');
    await expect(rowsOf(page, 'Waiting')).toHaveCount(2);
    expect(fetched).toEqual([]);

    await open(page, `${berth.url}/waiting`);
    await page.getByLabel('Filter jobs').fill('two');
    await expect(rowsOf(page, 'Oldest first')).toHaveText([/job-two/]);
    await create('three', 'gpu');
    await create('two-more', 'gpu');
    await expect(rowsOf(page, 'Oldest first')).toHaveText([/job-two/, /job-two-more/]);
  });
});

test('an open report drops a repository as soon as the config hides it', async ({ page, serve }) => {
  const refs = { org: 'acme', repo: 'zebra', pulls: [{ number: 1, author: 'dev', sha: 'a1' }] };
  const run = prowJob('run', { spec: { refs }, status: { state: 'pending', pendingTime: at('11:00') } });
  const { flags, configPath } = savedProw([run, ...threeJobs]);
  await open(page, `${(await serve(flags)).url}/reports?by=repo`);
  await expect(page.getByRole('main')).toContainText('acme/zebra');
  writeFileSync(configPath, configWith({ gpu: 1 }, 'deck: { hidden_repos: [acme/zebra] }\n'));
  await expect(page.getByRole('main')).not.toContainText('acme/zebra', { timeout: 40_000 });
  await expect(page.getByRole('main')).toContainText('hidden jobs');
});

test('a tab that comes back into view claims nothing until it has heard, and then fetches what may be old', async ({
  page,
  serve,
}) => {
  const setHidden = (hidden) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, hidden);
  await open(page, `${(await serve(savedProw().flags)).url}/queues/gpu?tab=plan`);
  await setHidden(true);
  let letThrough;
  const heard = new Promise((resolve) => (letThrough = resolve));
  await page.route(/\/events/, (route) => heard.then(() => route.continue()));
  // A what-if may be five seconds old.
  await sleep(5500);
  await setHidden(false);
  await expect(page.getByTestId('liveness')).toHaveText('connecting');
  await Promise.all([page.waitForRequest(/what-if/, { timeout: 40_000 }), letThrough()]);
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
});

test('a page whose time is refused shows the present, and so watches it', async ({ page, serve }) => {
  const { url } = await serve(savedProw().flags);
  const [response] = await Promise.all([
    page.waitForResponse(/events\?.*gpu/),
    open(page, `${url}/queues/gpu?at=soon`),
  ]);
  expect(response.status()).toBe(200);
});

test('a page that is sent without its answers, as under a crowd, fetches them', async ({ page, serve }) => {
  const url = `${(await serve(savedProw().flags)).url}/jobs/first`;
  const pages = await Promise.all(Array.from({ length: 100 }, async () => (await fetch(url)).text()));
  const body = pages.find((html) => !html.includes('in line for gpu'));
  expect(body).toContain('Loading');
  await page.route(url, (route) => route.fulfill({ contentType: 'text/html', body }));
  await open(page, url);
  await expect(page.getByTestId('sentence')).toContainText('in line for gpu');
});

test('a card whose answer Berth is too busy for says so, and fills in by itself', async ({ page, serve }) => {
  await open(page, `${(await serve(savedProw().flags)).url}/queues/gpu`);
  const json = { error: { code: 'busy', message: 'Berth has too much in hand.' } };
  await page.route(/gpu\/size/, (route) => route.fulfill({ status: 503, json }));
  await openTab(page, 'Plan');
  await expect(page.getByRole('main')).toContainText(json.error.message);
  await page.unrouteAll();
  await expect(page.getByRole('main')).not.toContainText(json.error.message, { timeout: 40_000 });
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
});
