import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { freePorts } from '../support/apiserver-process';
import { eventually, oldConfigFile, runBerth, serveBerth } from '../support/berth';
import { READ_JOBS, stage } from './follow';

const configText = (namespace: string) =>
  `prowjob_namespace: ${namespace}\nplank: {job_queue_capacities: {gpu: 5}}\n`;
const configFlags = (namespace = 'ci') => ['--config-path', oldConfigFile(configText(namespace))];

async function expectRefusal(flags: string[], ...words: string[]) {
  const { code, stdout, stderr } = await runBerth(['status', ...configFlags(), ...flags]);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  for (const word of words) expect(stderr).toContain(word);
  expect(stderr).not.toMatch(/^\s+at |s3cr3t/m);
}

describe('berth without a usable kubeconfig', () => {
  it('says that none was found', () => expectRefusal([], 'No kubeconfig found', '--kubeconfig'));

  it('names a file that is missing', () =>
    expectRefusal(['--kubeconfig', '/absent/config'], '/absent/config does not exist'));
});

describe.skipIf(clusterToolsMissing)('berth on a cluster', () => {
  let cluster: TestCluster;
  beforeAll(async () => void (cluster = await startCluster({ crd: false })));
  afterAll(() => cluster?.stop());

  const place = () => `namespace "ci" of cluster ${new URL(cluster.url).host}`;

  describe('without the CRD', () => {
    it('says so', () => expectRefusal(['--kubeconfig', cluster.kubeconfig], place(), 'CRD is not installed'));

    it('says to log in again on 401', () =>
      expectRefusal(
        ['--kubeconfig', cluster.kubeconfigFor({ user: { token: 's3cr3t' } })],
        place(),
        '401',
        'Log in again',
      ));

    it('names the permission that it lacks on 403', () =>
      expectRefusal(
        ['--kubeconfig', cluster.kubeconfigFor({ user: {} })],
        place(),
        '403',
        'get, list and watch on prowjobs.prow.k8s.io',
      ));

    it('names a server that it cannot reach', async () => {
      const host = `127.0.0.1:${(await freePorts(1))[0]}`;
      await expectRefusal(
        ['--kubeconfig', cluster.kubeconfigFor({ server: `https://${host}` })],
        host,
        'unreachable',
      );
    });
  });

  describe('with the CRD', () => {
    beforeAll(() => cluster.installCrd());

    it("needs only a kubeconfig with --config-map, which is looked for in the context's namespace", async () => {
      const { namespace } = await stage(cluster);
      await cluster.putConfigMap('config', 'prow', { data: { 'config.yaml': configText(namespace) } });
      const status = (...flags: string[]) =>
        runBerth(['status', '-o', 'json', '--config-map', 'config', ...flags]);

      for (const flags of [
        ['--kubeconfig', cluster.kubeconfigFor({ namespace: 'prow' })],
        ['--kubeconfig', cluster.kubeconfig, '--namespace', 'prow'],
      ]) {
        expect(JSON.parse((await status(...flags)).stdout)).toMatchObject({
          source: { kind: 'kubernetes', stale: false, partial: false },
          queues: [{ name: 'gpu', capacity: 5, waiting: 3, definedAt: { file: 'config.yaml', line: 2 } }],
        });
      }
      expect(await status('--kubeconfig', cluster.kubeconfig)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('There is no ConfigMap "config" in namespace "default"'),
      });
    });

    it('calls no job stalled while it is stale, and logs the fault without the token', async () => {
      const { namespace, proxy, account } = await stage(cluster);
      const { token, allow } = await account('reader');
      await allow(READ_JOBS);
      // Only the server sets creation times, so they are made old on the way.
      const deliver = proxy.onData;
      proxy.onData = (chunk, exchange) =>
        deliver(
          chunk && Buffer.from(String(chunk).replace(/(?<="creationTimestamp":")\d{4}/g, '2020')),
          exchange,
        );
      const kubeconfig = cluster.kubeconfigFor({ server: proxy.url, user: { token } });
      const berth = await serveBerth(['--kubeconfig', kubeconfig, ...configFlags(namespace)]);
      onTestFinished(async () => void (await berth.stop()));
      const reasonsOnceStale = (stale: boolean) =>
        eventually(async () => {
          const { source, waiting } = await berth.json('/api/v1/status');
          return source.stale === stale && waiting.map((job: any) => job.reason);
        });

      expect(await reasonsOnceStale(false)).toEqual(['stalled', 'stalled', 'stalled']);
      proxy.cut();
      expect(await reasonsOnceStale(true)).toEqual(['ready', 'ready', 'ready']);
      expect((await fetch(`${berth.url}/healthz/ready`)).status).toBe(200);
      proxy.heal();
      expect(await reasonsOnceStale(false)).toEqual(['stalled', 'stalled', 'stalled']);

      expect(await berth.stop()).toBe(0);
      const logs = berth.output.stdout + berth.output.stderr;
      expect(logs).toContain('unreachable');
      expect(logs).not.toContain(token);
    });
  });
});
