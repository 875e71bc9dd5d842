import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { ConfigState } from '@/lib/domain/feed';
import { clusterSource, configMapFeed, connect } from '@/lib/sources/cluster';
import { clusterToolsMissing, jobsPath, startCluster, type TestCluster } from '../support/apiserver';
import { eventually, scratchDir } from '../support/berth';
import { follow, followJobs, idsOf, QUICK, READ_JOBS, stage } from './follow';

const PATIENT = { ...QUICK, graceMs: 5000 };
const capacities = (entries: string) => `plank:\n  job_queue_capacities:\n    ${entries}\n`;
const gpuCapacity = ({ config }: ConfigState) => config?.queues.get('gpu')?.capacity;

describe.skipIf(clusterToolsMissing)('a healthy cluster', () => {
  let cluster: TestCluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  describe('as a source of jobs', () => {
    it('is listed in pages, and then followed as jobs come, change and go', async () => {
      const { watch, proxy, create, namespace } = await stage(cluster);
      const source = watch();
      expect(source.feed.read()).toEqual({
        jobs: null,
        observedAt: null,
        stale: false,
        partial: false,
        error: null,
        warnings: [],
      });
      expect(source.source).toMatchObject({
        kind: 'kubernetes',
        label: new URL(proxy.url).host,
      });
      await source.live();
      await create('d');
      await cluster.setStatus('a', { state: 'pending' }, namespace);
      await cluster.deleteJob('b', namespace);
      const { jobs } = await source.until((state) => idsOf(state) === 'a c d');
      expect(jobs!.find((job) => job.id === 'a')).toMatchObject({ state: 'pending', queue: 'gpu' });
      expect(idsOf(source.announced[0]!)).toBe('a b c');
      expect(source.events.filter(({ type }) => type !== 'status')).toMatchObject([
        { type: 'relisted' },
        { type: 'added', job: { id: 'd' } },
        { type: 'updated', job: { id: 'a' } },
        { type: 'removed', id: 'b' },
      ]);
    });

    it('emits nothing when an update changes nothing that Berth keeps', async () => {
      const { watch, namespace } = await stage(cluster);
      const source = watch({ settings: PATIENT });
      await source.live();
      const { jobs } = source.feed.read();
      await cluster.request('PATCH', `${jobsPath(namespace)}/a`, {
        metadata: { annotations: { note: 'x' } },
      });
      const patchedAt = Date.now();
      await eventually(() => source.feed.read().observedAt! > patchedAt + 500);
      expect(source.feed.read().jobs).toBe(jobs);
      expect(source.announced).toHaveLength(1);
    });

    it('is never stale while quiet, nor over a brief reconnect, and reading it costs no request', async () => {
      const { watch, proxy } = await stage(cluster);
      const source = watch({ settings: { ...QUICK, graceMs: 3000, maxAgeMs: 4000 } });
      await source.live();
      const start = Date.now();
      proxy.cut((exchange) => exchange.forward());
      await eventually(() => source.feed.read().observedAt! > start + 4500);
      expect(source.announced.map(({ stale, error }) => [stale, error])).toEqual([[false, null]]);
      expect(proxy.exchanges.length).toBeLessThan(12);
    });

    it('counts a malformed job in a warning until it is deleted', async () => {
      const { watch, create, namespace } = await stage(cluster);
      await create('secret', '');
      const source = watch();
      const state = await source.until(({ jobs }) => jobs);
      expect(idsOf(state)).toBe('a b c');
      expect(state.warnings).toEqual([
        'Skipped 1 malformed ProwJob (spec.job is missing). Counts may be too low.',
      ]);
      await cluster.deleteJob('secret', namespace);
      await source.until(({ warnings }) => warnings.length === 0);
    });

    it('warns from the first view when all jobs lie in other namespaces', async () => {
      await stage(cluster);
      const source = followJobs(clusterSource(connect({ kubeconfig: cluster.kubeconfig }), 'empty', QUICK));
      await source.until(({ jobs }) => jobs);
      expect(source.announced.find(({ jobs }) => jobs)?.warnings).toEqual([
        expect.stringContaining('outside prowjob_namespace "empty"'),
      ]);
      await cluster.createJob({ name: 'a', namespace: 'empty', job: 'e2e' });
      expect(await source.until(({ jobs }) => jobs?.length)).toMatchObject({ warnings: [] });
    });

    it('asks only once about other namespaces when the account may not see them', async () => {
      const { watch, proxy, account, namespace } = await stage(cluster);
      await cluster.request('DELETE', jobsPath(namespace));
      const { token, allow } = await account('reader');
      await allow(READ_JOBS);
      const source = watch({ kubeconfig: cluster.kubeconfigFor({ server: proxy.url, user: { token } }) });
      await eventually(() => proxy.exchanges.filter(({ isWatch }) => isWatch).length >= 2);
      expect(source.feed.read()).toMatchObject({ jobs: [], error: null, warnings: [] });
      expect(proxy.exchanges.filter(({ url }) => !url.pathname.includes(namespace))).toHaveLength(1);
    });

    it('lets go of the server at stop()', async () => {
      const { watch, proxy } = await stage(cluster);
      const source = watch({ settings: { ...PATIENT, watchSeconds: 60 } });
      await source.live();
      source.feed.stop();
      const requests = proxy.exchanges.length;
      await sleep(500);
      expect([await proxy.openConnections(), proxy.exchanges.length]).toEqual([0, requests]);
    });
  });

  describe('and its credentials', () => {
    it("are a pod's own when there is no kubeconfig, rotated token included", async () => {
      const { namespace, account } = await stage(cluster);
      const { token, allow } = await account('pod');
      await allow(READ_JOBS);
      const serviceAccountDir = scratchDir({
        token: 'expired',
        namespace,
        'ca.crt': readFileSync(cluster.tls.certFile),
      });
      const env = {
        KUBERNETES_SERVICE_HOST: '127.0.0.1',
        KUBERNETES_SERVICE_PORT: new URL(cluster.url).port,
      };
      const pod = connect({}, { env, home: scratchDir(), serviceAccountDir });
      const source = followJobs(clusterSource(pod, pod.defaultNamespace, QUICK));
      await source.until(({ error }) => error?.includes('401'));
      writeFileSync(join(serviceAccountDir, 'token'), token);
      await source.until((state) => idsOf(state) === 'a b c');
    });

    it('are read again after a new login', async () => {
      const kubeconfig = cluster.kubeconfigFor({ user: { token: 'expired' } });
      const source = (await stage(cluster)).watch({ kubeconfig });
      await source.until(({ error }) => error?.includes('401'));
      writeFileSync(kubeconfig, readFileSync(cluster.kubeconfig));
      await source.expectRecovery();
    });

    it('may come from a plugin', async () => {
      const credential = JSON.stringify({ status: { token: cluster.adminToken } });
      const user = { exec: { command: process.execPath, args: ['-p', JSON.stringify(credential)] } };
      await (await stage(cluster)).watch({ kubeconfig: cluster.kubeconfigFor({ user }) }).expectRecovery();
    });

    it('may impersonate a user and its groups', async () => {
      const { watch } = await stage(cluster);
      const watchAs = (user: object) =>
        watch({
          kubeconfig: cluster.kubeconfigFor({ user: { token: cluster.adminToken, as: 'guest', ...user } }),
        });
      await watchAs({}).until(({ error }) => error?.includes('403'));
      await watchAs({ 'as-groups': ['guests', 'system:masters'] }).expectRecovery();
    });

    it('are not sent to a server whose certificate is not trusted', async () => {
      const { watch, proxy } = await stage(cluster);
      const config = JSON.parse(readFileSync(proxy.kubeconfig, 'utf8'));
      delete config.clusters[0].cluster['certificate-authority'];
      writeFileSync(proxy.kubeconfig, JSON.stringify(config));
      const state = await watch().until(({ error }) => error);
      expect(state.error).toMatch(/the TLS connection failed \(\w+\)\. Check .* certificate authority/);
      expect(proxy.exchanges).toEqual([]);
    });
  });

  describe('as a source of config', () => {
    async function stageConfig() {
      const { namespace, proxy, account } = await stage(cluster);
      const { token, allow } = await account('reader');
      await allow({ ...READ_JOBS, apiGroups: [''], resources: ['configmaps'], resourceNames: ['config'] });
      const kubeconfig = cluster.kubeconfigFor({ server: proxy.url, user: { token } });
      const options = { name: 'config', namespace, supplementalSuffix: '_prowconfig.yaml' };
      const put = (data: object, binaryData?: object) =>
        cluster.putConfigMap('config', namespace, { data, binaryData });
      const watch = () => follow(configMapFeed(connect({ kubeconfig }), options, QUICK));
      return { namespace, proxy, put, watch };
    }

    it('merges plain and gzipped keys, with a Role that names only that ConfigMap', async () => {
      const { put, watch } = await stageConfig();
      const zipped = (text: string) => gzipSync(text).toString('base64');
      await put(
        { 'acme-_prowconfig.yaml': capacities('arm: 1'), VERSION: 'not: [yaml' },
        {
          'config.yaml': zipped(`prowjob_namespace: ci\n${capacities('gpu: 2')}`),
          'lab-_prowconfig.yaml': zipped(capacities('metal: 0')),
        },
      );
      const { config } = await watch().until((state) => state.config);
      expect(config!.namespace).toBe('ci');
      expect(
        [...config!.queues.values()]
          .map(({ name, capacity, definedAt }) => [name, capacity, definedAt])
          .sort(),
      ).toEqual([
        ['arm', 1, { file: 'acme-_prowconfig.yaml', line: 3 }],
        ['gpu', 2, { file: 'config.yaml', line: 4 }],
        ['metal', 0, { file: 'lab-_prowconfig.yaml', line: 3 }],
      ]);
    });

    it('keeps the last good config through a bad edit, a deletion and an outage', async () => {
      const { put, watch, proxy, namespace } = await stageConfig();
      const feed = watch();
      expect(
        await feed.until(({ error }) => error?.message.includes('There is no ConfigMap "config"')),
      ).toMatchObject({ config: null });
      await put({ 'config.yaml': capacities('gpu: 2') });
      const { config } = await feed.until((state) => gpuCapacity(state) === 2 && !state.error);
      const expectKept = async (words: string) =>
        expect((await feed.until(({ error }) => error?.message.includes(words))).config).toBe(config);

      await put({ 'config.yaml': capacities('gpu: many') });
      await expectKept('config.yaml:3');
      await cluster.request('DELETE', `/api/v1/namespaces/${namespace}/configmaps/config`);
      await expectKept('There is no ConfigMap');
      proxy.cut();
      await expectKept('unreachable');
      await put({ 'config.yaml': capacities('gpu: 0') });
      proxy.heal();
      await feed.until((state) => gpuCapacity(state) === 0 && !state.error);
    });

    it('takes the sole key that looks like the main config, and refuses to guess otherwise', async () => {
      const { put, watch } = await stageConfig();
      await put({ 'plugins.yaml': 'plugins: {}' });
      const feed = watch();
      await feed.until(({ error }) =>
        error?.message.includes('has no key config.yaml, and no other key looks like it'),
      );
      await put({ 'a-config.yaml': '', 'b-config.yaml': '' });
      await feed.until(({ error }) => error?.message.includes('2 keys could stand for it'));
      await put({ '_config.yaml': capacities('gpu: 3'), '_prowconfig.yaml': capacities('arm: 1') });
      expect(gpuCapacity(await feed.until(({ config }) => config))).toBe(3);
    });
  });
});
