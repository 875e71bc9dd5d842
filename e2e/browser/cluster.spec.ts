import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type TestCluster, clusterToolsMissing, startCluster } from '../support/apiserver';
import { scratchDir } from '../support/berth';
import { card, expect, open, openTab, rowsOf, test, watchForReload } from './fixtures';

test.skip(clusterToolsMissing, 'etcd or kube-apiserver is missing');

const real = process.env.BERTH_REAL_DATA;
const config = real
  ? readFileSync(join(real, 'kubernetes/config/prow/config.yaml'), 'utf8')
  : "plank:\n  job_queue_capacities:\n    'k8sio-image-promo': 1\n    'test-infra-staging-image-push': 1\n";

let cluster: TestCluster;
test.beforeAll(async () => {
  cluster = await startCluster();
});
test.afterAll(() => cluster?.stop());

async function watchCluster(serve) {
  const configPath = join(scratchDir({ 'config.yaml': config }), 'config.yaml');
  const berth = await serve(['--kubeconfig', cluster.kubeconfig, '--config-path', configPath]);
  return { berth, configPath, namespace: (await berth.json('/api/v1/status')).config.namespace };
}

test('follows three jobs through a queue, and then its pause', async ({ page, serve }) => {
  const { berth, configPath, namespace } = await watchCluster(serve);
  const queue = 'k8sio-image-promo';
  await open(page, `${berth.url}/queues/${queue}`);
  const notReloaded = await watchForReload(page);
  for (const [name, state] of [
    ['one', 'pending'],
    ['two', 'triggered'],
    ['three', 'triggered'],
  ]) {
    await cluster.createJob({ name, namespace, job: `promote-${name}`, queue, state });
    // The server stamps creation in whole seconds.
    await sleep(1100);
  }
  await expect(rowsOf(page, 'Running')).toHaveText([/promote-one/]);
  await expect(rowsOf(page, 'Waiting')).toHaveText([/^1promote-two/, /^2promote-three/]);
  await expect(page.getByTestId('shared')).toContainText(/Queue full.*held by promote-one/);

  const second = card(page, 'Waiting').getByRole('link', { name: 'promote-two' });
  await second.focus();
  await cluster.setStatus('one', { state: 'success' }, namespace);
  await expect(rowsOf(page, 'Waiting')).toHaveText([/promote-two.*Ready/, /promote-three/]);
  await expect(page.getByTestId('shared')).toContainText('Behind older');
  await expect(second).toBeFocused();
  await cluster.setStatus('two', { state: 'pending' }, namespace);
  await expect(card(page, 'Running').getByRole('link', { name: 'promote-two' })).toBeFocused();

  await page.getByRole('link', { name: 'Overview', exact: true }).click();
  await expect(card(page, 'Queues and limits')).toBeVisible();
  writeFileSync(configPath, config.replace(`'${queue}': 1`, `'${queue}': 0`));
  await expect(card(page, 'Needs attention').getByRole('listitem').first()).toContainText(
    `${queue} is paused: 1 waiting`,
  );
  await notReloaded();
});

test('shows forecasts, history, rewind and what-if from a real cluster', async ({ page, serve }) => {
  const { berth, namespace } = await watchCluster(serve);
  const job = { namespace, job: 'push', queue: 'test-infra-staging-image-push' };
  for (let run = 0; run < 4; run++) {
    await cluster.createJob({ ...job, name: `done-${run}`, state: 'pending' });
    await sleep(2000);
    await cluster.setStatus(`done-${run}`, { state: 'success' }, namespace);
  }
  await cluster.createJob({ ...job, name: 'holder', state: 'pending' });
  await cluster.createJob({ ...job, name: 'waiter' });
  await expect.poll(async () => (await berth.json('/api/v1/jobs/waiter')).reason).toBe('queue-full');

  await open(page, `${berth.url}/queues/${job.queue}`);
  await expect(rowsOf(page, 'Waiting')).toHaveText([/in under \d+ min/]);
  await expect(rowsOf(page, 'Waiting').locator('time').first()).toHaveAttribute('title', /from 4 runs/);
  await openTab(page, 'History');
  await expect(card(page, 'History')).toContainText(/Started5.*push <0.1 h in 5 runs/);
  await openTab(page, 'Plan');
  await card(page, 'What if').getByRole('spinbutton').fill('2');
  await expect(card(page, 'What if')).toContainText('1 of 1 waiting job would start at once');

  const { startedAt } = await berth.json('/api/v1/jobs/done-1');
  await open(page, `${berth.url}/queues/${job.queue}?at=${startedAt}`);
  await expect(page.getByText('This is the past')).toBeVisible();
  await expect(rowsOf(page, 'Running then').getByRole('link', { name: 'push' })).toHaveAttribute(
    'href',
    /^\/jobs\/done-1\?at=/,
  );
});

test("a job's page follows it through running and finished, and says when the cluster is lost", async ({
  page,
  serve,
}) => {
  const { berth, namespace } = await watchCluster(serve);
  await open(page, `${berth.url}/jobs/followed`);
  await expect(page.getByRole('heading', { name: 'Job not found' })).toBeVisible();
  await cluster.createJob({ name: 'followed', namespace, job: 'unit' });
  await expect(page.getByTestId('sentence')).toContainText('Nothing blocks it');
  await cluster.restart(async () => {
    await expect(page.getByRole('main').getByRole('alert')).toContainText('The data is stale', {
      timeout: 40_000,
    });
    await expect(page.getByTestId('liveness')).toHaveText('stale');
    await expect(page.getByTestId('sentence')).toContainText('when Berth last heard');
  });
  await cluster.setStatus('followed', { state: 'pending' }, namespace);
  await expect(page.getByTestId('sentence')).toContainText('Running', { timeout: 40_000 });
  await cluster.setStatus('followed', { state: 'failure' }, namespace);
  await expect(page.getByTestId('sentence')).toContainText('Failed after running');
  await expect(page.getByTestId('liveness')).toHaveText('live');
});
