import { dump } from 'js-yaml';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { configMapFeed, connect } from '@/lib/sources/cluster';
import { type TestCluster, clusterToolsMissing, startCluster } from '../support/apiserver';
import { eventually, runBerth, scratchDir, serveBerth } from '../support/berth';
import { QUICK, follow, stage } from './follow';

describe.skipIf(clusterToolsMissing)('--config-map', () => {
  let cluster: TestCluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  async function setUp() {
    const { namespace, proxy } = await stage(cluster);
    const main = (more: string) => `prowjob_namespace: ${namespace}\n${more}`;
    const put = (data: object) => cluster.putConfigMap('config', namespace, { data });
    const flags = ['--kubeconfig', proxy.kubeconfig, '--config-map', 'config', '--namespace', namespace];
    async function serve(more: string[] = [], options = {}) {
      const berth = await serveBerth([...flags, ...more], options);
      onTestFinished(async () => void (await berth.stop()));
      return berth;
    }
    return { namespace, proxy, main, put, flags, serve };
  }

  const GPU = 'plank: {job_queue_capacities: {gpu: 5}}\n';

  it('is loading, with the cause, until it can be read; a terminal command exits 2', async () => {
    const { proxy, main, put, flags, serve } = await setUp();
    proxy.cut();
    const berth = await serve([], { ready: false });
    const loadingBecause = (cause: string) =>
      eventually(async () => {
        const { error } = await berth.json('/api/v1/status');
        return error?.code === 'not-ready' && error.message.includes(cause);
      });
    await loadingBecause('unreachable');
    expect(await runBerth(['status', ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('unreachable'),
    });
    proxy.heal();
    await loadingBecause('There is no ConfigMap "config"');
    await put({ 'config.yaml': '' });
    await loadingBecause('config.yaml: it is empty');
    await eventually(() => berth.output.stderr.includes('config.yaml: it is empty'));
    expect(await runBerth(['status', ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('it is empty'),
    });
    expect((await fetch(`${berth.url}/healthz/ready`)).status).toBe(503);
    await put({ 'config.yaml': main(GPU) });
    const queues = await eventually(async () => (await berth.json('/api/v1/status')).queues);
    expect(queues).toMatchObject([{ name: 'gpu', capacity: 5, waiting: 3 }]);
  });

  it('gives the same findings as the same files do, with job definitions beside it', async () => {
    const { main, put, serve } = await setUp();
    const keys = {
      'config.yaml': main('deck:\n  hiden_repos: [vault]\n'),
      'a-_prowconfig.yaml': 'plank:\n  job_queue_capacites:\n    gpu: 2\n',
      'b-_prowconfig.yaml': 'plank:\n  job_queue_capacities:\n    lab:\n',
      'c-_prowconfig.yml': 'plank:\n  job_queue_capacities:\n    arm: 1\n',
    };
    await put(keys);
    const cwd = scratchDir({
      ...keys,
      'jobs/a.yaml': dump({ periodics: [{ name: 'nightly', job_queue_name: 'gpu' }] }),
    });
    const jobFlags = ['--job-config-path', 'jobs'];
    const fileFlags = ['--config-path', 'config.yaml', '--supplemental-prow-config-dir', '.'];
    const { stdout } = await runBerth(['check', '-o', 'json', ...fileFlags, ...jobFlags], { cwd });
    const berth = await serve(jobFlags, { cwd });
    const { findings } = await eventually(async () => {
      const page = await berth.json('/api/v1/config');
      return page.jobTree === 'loaded' && page;
    });
    const summary = (list: any[]) =>
      list
        .map(({ code, message, fix, place, file = place.file, line = place.line }) =>
          [code, file, line, message, fix].join(' '),
        )
        .sort();
    expect(summary(findings)).toEqual(summary(JSON.parse(stdout.replaceAll('./', '')).findings));
    expect(findings.map(({ code }: any) => code)).toEqual([
      'ignored-setting',
      'undefined-queue',
      'implicit-pause',
      'ignored-setting',
      'ignored-setting',
      'unused-queue',
    ]);
  });

  it('dates the config by its latest write, and keeps the last good one when its key is emptied', async () => {
    const { namespace, proxy, main, put } = await setUp();
    await put({ 'config.yaml': main('deck: {hidden_repos: [vault]}'), 'a-_prowconfig.yaml': GPU });
    const options = { name: 'config', namespace, supplementalSuffix: '_prowconfig.yaml' };
    const { until } = follow(configMapFeed(connect({ kubeconfig: proxy.kubeconfig }), options, QUICK));
    const first = await until(({ config }) => config);
    await eventually(() => Date.now() > first.modifiedAt!.main + 1000);
    await put({
      'config.yaml': main('deck: {hidden_repos: [vault]}'),
      'a-_prowconfig.yaml': GPU.replace('5', '6'),
    });
    const good = await until(({ config }) => config !== first.config);
    expect(good.modifiedAt!.byFile.get('a-_prowconfig.yaml')).toBeGreaterThan(first.modifiedAt!.main);

    await put({ 'config.yaml': '', 'a-_prowconfig.yaml': GPU });
    const failed = await until(({ error }) => error);
    expect(failed).toEqual({
      ...good,
      error: { message: expect.stringContaining('it is empty'), files: ['config.yaml'] },
    });
  });
});
