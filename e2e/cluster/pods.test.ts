import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { stringify } from 'yaml';
import { HOUR } from '@/lib/domain/time';
import { testing, unschedulable } from '@/lib/testing/pods';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { runBerth, scratchDir, type Served, serveBerth } from '../support/berth';
import { startBoskos } from '../support/boskos';
import { mergedKubeconfig, podsIn } from '../support/build-cluster';
import { startProxy } from '../support/proxy';

const WAIT = { timeout: 90_000, interval: 200 };
const LEASE = '/apis/coordination.k8s.io/v1/namespaces/prow/leases/prow-controller-manager-leader-lock';

const definition = (name: string) => ({
  name,
  interval: '1h',
  job_queue_name: 'gpu',
  labels: { 'ci-operator.openshift.io/cloud-cluster-profile': 'gpu' },
});
const dir = scratchDir({
  'config.yaml':
    'prowjob_namespace: prow\npod_namespace: test-pods\nplank: {job_queue_capacities: {gpu: 4}}\n',
  'jobs.yaml': stringify({ periodics: ['job-here', 'job-there'].map(definition) }),
  'boskos.yaml': stringify({ resources: [{ type: 'gpu-quota-slice', names: ['a', 'b'] }] }),
  'none.json': '{"items": []}',
});
const configFlags = ['--config-path', join(dir, 'config.yaml')];

const expectStatus = (berth: Served, expected: (status: any) => void) =>
  vi.waitFor(async () => expected(await berth.json('/api/v1/status')), WAIT);
const expectPods = (berth: Served, pods: object) =>
  expectStatus(berth, ({ running, source }) => {
    expect(Object.fromEntries(running.map(({ id, pod }) => [id, pod]))).toMatchObject(pods);
    expect(source.stale).toBe(false);
  });
const unknown = (cause: string | RegExp) => ({ state: 'unknown', message: expect.stringMatching(cause) });

describe.skipIf(clusterToolsMissing)('pods, the Lease and boskos beside two real clusters', () => {
  let service: TestCluster;
  let build: TestCluster;
  let buildPods: Awaited<ReturnType<typeof podsIn>>;

  beforeAll(async () => {
    service = await startCluster();
    build = await startCluster({ crd: false });
    const servicePods = await podsIn(service, 'test-pods');
    buildPods = await podsIn(build, 'test-pods');
    await servicePods.create('here', testing(Date.now()));
    await buildPods.create('there', testing(Date.now()));
    await buildPods.create('foreign', testing(Date.now()), {});
    // A pod of the right name in the wrong cluster is not the job's.
    await servicePods.create('there', unschedulable(Date.now(), 'no'));
    const clusters = { here: 'default', there: 'build02', foreign: 'build02', elsewhere: 'build09' };
    for (const [name, cluster] of Object.entries(clusters)) {
      const queue = name === 'here' || name === 'there' ? 'gpu' : undefined;
      await service.createJob({
        name,
        namespace: 'prow',
        job: `job-${name}`,
        queue,
        state: 'pending',
        spec: { cluster },
      });
    }
  });
  afterAll(() => Promise.all([service?.stop(), build?.stop()]));

  const flagsWith = (contexts: Record<string, string>) => [
    ...['--kubeconfig', service.kubeconfig, ...configFlags],
    ...['--watch-pods', '--build-kubeconfig', mergedKubeconfig(contexts)],
  ];
  async function serve(flags: string[]) {
    const berth = await serveBerth(flags);
    onTestFinished(async () => void (await berth.stop()));
    return berth;
  }
  const renewLease = (at: number) =>
    service.apply(LEASE, {
      apiVersion: 'coordination.k8s.io/v1',
      kind: 'Lease',
      spec: {
        holderIdentity: 'plank',
        leaseDurationSeconds: 15,
        renewTime: new Date(at).toISOString().replace('Z', '000Z'),
      },
    });

  it("reads each job's pod in its own cluster, and each cluster fails alone", async () => {
    const proxy = await startProxy(build);
    onTestFinished(proxy.stop);
    const bare = build.kubeconfigFor({ user: { token: await build.tokenFor('default', 'test-pods') } });
    proxy.stall();
    const berth = await serve(flagsWith({ build02: proxy.kubeconfig, build03: bare }));
    await expectPods(berth, {
      here: { state: 'testing' },
      there: unknown(/still loading|no answer/),
      elsewhere: unknown('context named build09'),
    });

    proxy.cut();
    proxy.heal();
    await expectPods(berth, { there: { state: 'testing' }, foreign: { state: 'missing' } });

    proxy.cut();
    await buildPods.delete('there');
    await expectPods(berth, {
      here: { state: 'testing' },
      there: unknown('unreachable'),
      foreign: unknown('unreachable'),
    });
    const { items, attention } = await berth.json('/api/v1/clusters');
    expect(Object.fromEntries(items.map(({ name, access }) => [name, access]))).toMatchObject({
      default: { status: 'ok', reachable: true },
      build02: { status: 'unreachable', reachable: false, observedAt: expect.any(String) },
      build03: { status: 'refused', error: expect.stringMatching(/403.*list and watch on pods/) },
      build09: { status: 'not-configured' },
    });
    expect(attention).toMatchObject([{ kind: 'cluster-unreachable', cluster: 'build02' }]);

    proxy.heal();
    await expectPods(berth, { there: { state: 'missing' } });
    await buildPods.create('there', testing(Date.now()));
    await expectPods(berth, { there: { state: 'testing' } });
  });

  it('does not know Plank without its Lease, and calls it alive on a clock that is an hour behind', async () => {
    const berth = await serve(['--kubeconfig', service.kubeconfig, ...configFlags]);
    await expectStatus(berth, (status) =>
      expect(status).toMatchObject({
        plank: { alive: null, error: expect.stringContaining('no Lease') },
        attention: [],
      }),
    );
    expect(await (await fetch(`${berth.url}/metrics`)).text()).not.toContain('berth_plank_alive');
    await vi.waitFor(async () => {
      await renewLease(Date.now() - HOUR);
      expect((await berth.json('/api/v1/status')).plank.alive).toBe(true);
    }, WAIT);
  });

  it('shows pools beside slots, and the rest when boskos goes silent', async () => {
    const boskos = await startBoskos({
      'gpu-quota-slice': { current: { busy: 2 }, owner: { 'job-here': 1, 'secret-owner': 1 } },
    });
    onTestFinished(boskos.stop);
    const berth = await serve([
      ...flagsWith({ build02: build.kubeconfig }),
      ...['--job-config-path', join(dir, 'jobs.yaml'), '--boskos-config', join(dir, 'boskos.yaml')],
      ...['--boskos-url', boskos.url],
    ]);
    await expectStatus(berth, (status) => {
      expect(status.queues[0].leases).toMatchObject([
        { type: 'gpu-quota-slice', total: 2, free: 0, states: { busy: 2 }, heldOutside: 1, isLimit: true },
      ]);
      expect(status.running.filter((job) => job.awaitedLease)).toMatchObject([{ id: 'there' }]);
      expect(JSON.stringify(status)).not.toContain('secret');
    });

    boskos.pools.set('gpu-quota-slice', () => {});
    await expectStatus(berth, ({ queues }) =>
      expect(queues).toMatchObject([
        { running: 2, leases: [{ free: null, error: expect.stringContaining('no answer') }] },
      ]),
    );
    expect(new Set(boskos.requests)).toEqual(new Set(['GET /metric']));
  });
});

const broken = join(scratchDir({ config: 'contexts: 7' }), 'config');
const saved = ['--prowjobs', join(dir, 'none.json'), ...configFlags];

it.each([
  [[...saved, '--build-kubeconfig', broken], '--build-kubeconfig needs --watch-pods'],
  [[...saved, '--watch-pods'], 'has no cluster to read'],
  [[...saved, '--watch-pods', '--build-kubeconfig', broken], `${broken} is not a valid kubeconfig`],
  [[...saved, '--watch-pods', '--build-kubeconfig', join(dir, 'gone')], 'does not exist'],
  [[...saved, '--boskos-url', 'boskos:8080'], 'http or https URL'],
])('refuses bad flags %#, with the cause', async (flags, cause) => {
  expect(await runBerth(['status', ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});
