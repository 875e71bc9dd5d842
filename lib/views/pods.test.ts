import { describe, expect, it } from 'vitest';
import { Status } from '@/lib/api/answers';
import type { Job } from '@/lib/domain/job';
import { MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import {
  NOW,
  minutesAgo,
  pastRuns,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { clusterWith, plankThatRenewed, podsOn } from '@/lib/testing/live-feeds';
import {
  onNode,
  podWith,
  pullFailing,
  running,
  terminated,
  testing,
  unschedulable,
  waiting,
} from '@/lib/testing/pods';
import { instanceOf } from '@/lib/testing/test-instance';

const inGpu = { name: 'e2e', queue: 'gpu', cluster: 'build02' };
const began = minutesAgo(3);
const holder = (id: string, fields: Partial<Job> = {}) =>
  runningJob(id, { ...inGpu, startedAt: began, ...fields });
const history = pastRuns('e2e', 60, inGpu);
const noCpu = (nodes = 3) =>
  podWith(began, unschedulable(began, `0/${nodes} nodes are available: ${nodes} Insufficient cpu.`));
const busy = podWith(began, testing(began));
const minutesFromNow = (time: string) => (Date.parse(time) - NOW) / MINUTE;

function prowWith(
  jobs: Job[],
  pods: Record<string, object>,
  { capacity = 4, cluster = {}, ...more }: any = {},
) {
  const clusters = { build02: clusterWith(pods, cluster) };
  const config = prowConfig({ gpu: capacity }, { hiddenRepos: ['acme/embargo'] });
  const live = { pods: podsOn(clusters), plank: more.plank };
  return { clusters, ...instanceOf({ jobs: [...history, ...jobs], config, settings: more.settings, live }) };
}

describe('a full queue', () => {
  const jobs = [...['a', 'b', 'c', 'd'].map((id) => holder(id)), waitingJob('next', inGpu)];

  it('that is busy needs no attention', async () => {
    const status = await prowWith(jobs, { a: busy, b: busy, c: busy, d: busy }).get('/status');
    expect(status.attention).toEqual([]);
    expect(status.queues[0].slotUse).toMatchObject({ testing: 4, stuck: 0 });
    expect(status.running[0].pod).toMatchObject({
      state: 'testing',
      since: toTimestamp(began),
      stuck: false,
    });
    expect(status.waiting[0].pod).toBeNull();
  });

  it('that is broken says where and why, in one item for one cause', async () => {
    const unqueued = runningJob('e', { cluster: 'build02' });
    const { get } = prowWith([...jobs, unqueued], {
      a: noCpu(3),
      b: noCpu(4),
      c: noCpu(5),
      d: busy,
      e: noCpu(),
    });
    expect((await get('/overview')).attention).toMatchObject([
      {
        kind: 'stuck-pods',
        severity: 'error',
        title: "build02: 4 pods have no node (Insufficient cpu), and hold 3 of gpu's 4 slots",
        cluster: 'build02',
        queue: 'gpu',
        harm: { jobs: 1 },
      },
    ]);
    expect((await get('/jobs/next')).message).toContain('all 4 slots are in use. 3 holders are stuck');
    expect((await get('/queues/gpu')).attention[0].title).toContain('3 pods');
    const { bars } = await get('/queues/gpu/lanes');
    expect(bars.find(({ id }) => id === 'a').pod.state).toBe('unschedulable');
    expect((await get('/running?find=pod:testing')).items).toMatchObject([{ id: 'd' }]);
    expect((await get('/clusters')).items).toMatchObject([
      { name: 'build02', access: { reachable: true }, pods: { unschedulable: 4, testing: 1, missing: 0 } },
    ]);
  });

  it('has an item for each cause', async () => {
    const pods = { a: noCpu(), b: podWith(began, pullFailing(began, 'x/y:1')), c: busy };
    const { attention } = await prowWith(jobs, pods).get('/overview');
    expect(attention.map(({ title }) => title).sort()).toEqual([
      "build02: 1 pod cannot pull its image, and holds 1 of gpu's 4 slots",
      "build02: 1 pod has no node (Insufficient cpu), and holds 1 of gpu's 4 slots",
      "build02: 1 pod is missing, and holds 1 of gpu's 4 slots",
    ]);
  });

  it('is broken when most of its holders are stuck, whatever their causes', async () => {
    const pods = { a: noCpu(), b: podWith(began, pullFailing(began, 'x/y:1')), c: busy, d: busy };
    const severities = async (given) =>
      (await prowWith(jobs, given).get('/overview')).attention.map(({ severity }) => severity);
    expect(await severities(pods)).toEqual(['error', 'error']);
    expect(await severities({ ...pods, b: busy })).toEqual(['warning']);
  });

  it('is as before without --watch-pods', async () => {
    const status = await instanceOf({ jobs, config: prowConfig({ gpu: 4 }) }).get('/status');
    expect(status).toMatchObject({
      attention: [],
      plank: { alive: null },
      queues: [{ slotUse: null, leases: null }],
    });
    expect(status.running.map(({ pod }) => pod)).toEqual([null, null, null, null]);
  });
});

it('raises no alarm for a pod that has only just lacked a node and holds no slot', async () => {
  const since = NOW - 20 * SECOND;
  const pod = podWith(since, unschedulable(since, '1 Insufficient cpu'));
  const { get, change } = prowWith([holder('a', { queue: null, startedAt: since })], { a: pod });
  expect((await get('/overview')).attention).toEqual([]);
  await change({ now: NOW + 2 * MINUTE });
  expect((await get('/overview')).attention).toMatchObject([{ kind: 'stuck-pods', severity: 'warning' }]);
});

describe('a holder', () => {
  const since = minutesAgo(8);
  const withConditions = (status, ready, containersReady) =>
    podWith(since, {
      ...status,
      conditions: [
        { type: 'Ready', status: ready, lastTransitionTime: toTimestamp(began) },
        { type: 'ContainersReady', status: containersReady },
      ],
    });
  const statusWith = (pod, more = {}) =>
    prowWith([holder('a', { startedAt: since })], { a: pod }, more).get('/status');

  it('on a node that has stopped answering is not said to be testing', async () => {
    expect(await statusWith(withConditions(testing(since), 'False', 'True'))).toMatchObject({
      running: [{ pod: { state: 'unknown', stuck: true, since: toTimestamp(began) }, finish: null }],
      attention: [{ title: "build02: 1 pod seems to have lost its node, and holds 1 of gpu's 4 slots" }],
    });
  });

  it.each([
    ['is ready', withConditions(testing(since), 'True', 'True')],
    ['its kubelet calls unready', withConditions(testing(since), 'False', 'False')],
    [
      'waits for a readiness gate',
      { ...withConditions(testing(since), 'False', 'True'), spec: { readinessGates: [{}] } },
    ],
  ])('whose pod %s is testing', async (_, pod) =>
    expect(await statusWith(pod)).toMatchObject({ running: [{ pod: { state: 'testing' } }], attention: [] }),
  );

  it('that is slow to start stays stuck when Plank dies', async () => {
    const pod = podWith(since, onNode('Pending', since, {}, { inits: { clonerefs: running(since) } }));
    const { running: jobs } = await statusWith(pod, { plank: plankThatRenewed(began, false) });
    expect(jobs).toMatchObject([{ pod: { state: 'starting', stuck: true, givesUpAt: null } }]);
  });

  it('whose container cannot be created is stuck at once, with advice that fits', async () => {
    const pod = podWith(began, onNode('Pending', began, { test: waiting('CreateContainerConfigError') }));
    expect((await prowWith([holder('a')], { a: pod }).get('/status')).attention).toMatchObject([
      { title: expect.stringContaining('cannot start a container'), fix: expect.stringContaining('Secret') },
    ]);
  });
});

describe('the forecast', () => {
  const next = waitingJob('next', inGpu);

  it('frees a slot when Plank gives up, and goes back to run times when a node turns up', async () => {
    const { get, change, clusters } = prowWith([holder('a'), next], { a: noCpu() }, { capacity: 1 });
    const { pod, finish } = await get('/jobs/a');
    expect(pod.givesUpAt).toBe(toTimestamp(began + 5 * MINUTE));
    expect(pod.message).toMatch(/3 Insufficient cpu\. .*Plank will give up on it in 2m/);
    expect([finish.p10, finish.p90].map(minutesFromNow)).toEqual([
      expect.closeTo(2, 0),
      expect.closeTo(2, 0),
    ]);
    expect(minutesFromNow((await get('/jobs/next')).forecast.p90)).toBeLessThan(3);

    clusters.build02 = clusterWith({ a: busy });
    await change({});
    expect(minutesFromNow((await get('/jobs/next')).forecast.p10)).toBeGreaterThan(30);
  });

  it("counts an image's timeout from the pod's start, and takes the job's own over Plank's", async () => {
    const pod = podWith(began, pullFailing(minutesAgo(1), 'x'));
    const own = holder('b', { podTimeouts: { unscheduled: null, pending: 30 * MINUTE } });
    const { running } = await prowWith([holder('a'), own], { a: pod, b: pod }).get('/status');
    expect(running.map((job) => minutesFromNow(job.pod.givesUpAt))).toEqual([9, 29]);
  });

  it('promises nothing once Plank has let its deadline pass', async () => {
    const since = minutesAgo(20);
    const pods = { a: podWith(since, unschedulable(since, 'no')) };
    const { get } = prowWith([holder('a', { startedAt: since }), next], pods, { capacity: 1 });
    expect(await get('/jobs/a')).toMatchObject({
      finish: null,
      noFinish: { code: 'stuck-pod' },
      pod: { message: expect.stringContaining('was due to give up on it 15m ago') },
    });
    expect((await get('/jobs/next')).noForecast.code).toBe('stuck-behind');
  });

  it('starts a run afresh in a new pod, and gives none for a pod that stays lost', async () => {
    const jobs = ['a', 'b', 'c'].map((id) => holder(id, { startedAt: minutesAgo(55) }));
    const cluster = { deletedAt: new Map([['b', NOW]]) };
    const [renewed, lost, gone] = (await prowWith(jobs, { a: busy }, { cluster }).get('/status')).running;
    expect(renewed.pod.message).toContain('this one was created 3m ago');
    expect(minutesFromNow(renewed.finish.p50)).toBeCloseTo(57, -1);
    expect(minutesFromNow(lost.finish.p50)).toBeCloseTo(60, -1);
    expect(gone).toMatchObject({ finish: null, noFinish: { code: 'stuck-pod' } });
  });

  it('ends a job that uploads soon, but not an evicted one, which Plank starts again', async () => {
    const pods = {
      a: podWith(began, onNode('Running', began, { sidecar: running(began), test: terminated(NOW) })),
      b: podWith(began, { ...onNode('Failed', began, { test: terminated(NOW) }), reason: 'Evicted' }),
    };
    const [uploading, evicted] = (await prowWith([holder('a'), holder('b')], pods).get('/status')).running;
    expect(minutesFromNow(uploading.finish.p90)).toBeLessThan(3);
    expect(minutesFromNow(evicted.finish.p10)).toBeGreaterThan(30);
  });
});

describe('a pod is unknown, with the cause and no alarm about it,', () => {
  const jobs = [holder('a'), holder('gone')];
  const expectUnknown = (status: any, cause: string, kinds: string[] = []) => {
    const pod = { state: 'unknown', message: expect.stringContaining(cause), since: null, givesUpAt: null };
    expect(status.running).toMatchObject([{ pod }, { pod }]);
    expect(status.attention.map(({ kind }) => kind)).toEqual(kinds);
    expect(Date.parse(status.running[0].finish.p10)).toBeGreaterThan(NOW + 30 * MINUTE);
  };

  it.each([
    [{ status: 'loading', observedAt: null }, 'still loading the pods of build02', []],
    [{ status: 'refused', error: '403 Forbidden' }, '403 Forbidden', []],
    [{ status: 'unreachable', error: 'ECONNREFUSED' }, 'ECONNREFUSED', ['cluster-unreachable']],
  ])('while its cluster is %j, whatever was last seen of it', async (cluster, cause, kinds) => {
    expectUnknown(await prowWith(jobs, { a: noCpu() }, { cluster }).get('/status'), cause, kinds);
  });

  it('in a cluster that Berth was not given', async () => {
    const { get } = prowWith(
      jobs.map((job) => ({ ...job, cluster: 'build09' })),
      { a: noCpu() },
    );
    expectUnknown(await get('/status'), 'context named build09');
    expect((await get('/clusters')).items).toMatchObject([
      { name: 'build09', access: { status: 'not-configured', reachable: null } },
      { name: 'build02', running: 0, access: { status: 'ok' } },
    ]);
  });

  it("in a past, which has none of today's Plank either", async () => {
    const { get } = prowWith(jobs, { a: noCpu() }, { plank: plankThatRenewed(minutesAgo(9), false) });
    const status = await get('/status?at=1m');
    expectUnknown(status, 'no record of past pods');
    expect(status.plank).toMatchObject({ alive: null, renewedAt: null });
  });
});

describe('a pod is not called missing', () => {
  it('if its cluster was last read before the job started', async () => {
    const { get } = prowWith(
      [holder('a', { startedAt: NOW })],
      {},
      { cluster: { observedAt: NOW - 5 * SECOND } },
    );
    expect((await get('/jobs/a')).pod.state).toBe('starting');
  });

  it('if the job may have ended since the jobs went stale', async () => {
    const { get, change } = prowWith([holder('a')], {});
    await change({ source: { stale: true } });
    expect((await get('/jobs/a')).pod.state).toBe('unknown');
  });

  it('in an alarm while Plank may be creating it again', async () => {
    const cluster = { deletedAt: new Map([['a', NOW - SECOND]]) };
    const { running, attention } = await prowWith([holder('a')], {}, { cluster }).get('/status');
    expect(running[0].pod).toMatchObject({
      state: 'missing',
      since: toTimestamp(NOW - SECOND),
      stuck: false,
    });
    expect(attention).toEqual([]);
  });
});

describe('Plank', () => {
  const dead = plankThatRenewed(minutesAgo(9), false);
  const stalled = waitingJob('stalled', { ...inGpu, createdAt: minutesAgo(8) });

  it('is an alarm when it is down, even with nothing waiting', async () => {
    const { get } = prowWith([], {}, { plank: dead });
    const alarm = { kind: 'plank-down', severity: 'error', since: toTimestamp(minutesAgo(9)) };
    expect(await get('/status')).toMatchObject({
      plank: { alive: false, renewedAt: toTimestamp(minutesAgo(9)) },
      attention: [alarm],
      queues: [{ admitsNow: false }],
    });
    expect((await get('/queues/gpu')).attention).toMatchObject([alarm]);
  });

  it('starts, ends and gives up on nothing while it is down', async () => {
    const { get } = prowWith(
      [holder('a'), stalled, waitingJob('new', inGpu)],
      { a: noCpu() },
      { plank: dead },
    );
    const { running, waiting, queues } = await get('/status');
    const message = expect.stringContaining('Plank is down, and last renewed its Lease 9m ago');
    expect(waiting).toMatchObject([
      { reason: 'stalled', message, forecast: null },
      { reason: 'ready', message, noForecast: { code: 'plank-down' } },
    ]);
    expect(running).toMatchObject([{ finish: null, pod: { givesUpAt: null } }]);
    expect(queues).toMatchObject([{ nextStart: null, idleBy: null }]);
    expect(await get('/queues/gpu/what-if?capacity=9')).toMatchObject({
      wouldStartTotal: 0,
      drainSeconds: null,
    });
    expect((await get('/queues/gpu/pause?maintenance=9h')).noForecast.code).toBe('plank-down');
  });

  it.each([
    ['unreachable', 'Plank is alive, but Berth cannot reach build02'],
    ['ok', 'Plank is alive and build02 answers Berth'],
    ['refused', 'Plank is alive, so it cannot create pods'],
  ])('is not blamed for a stall while it lives and the cluster is %s', async (status, cause) => {
    const { get } = prowWith([stalled], {}, { plank: plankThatRenewed(NOW, true), cluster: { status } });
    const { waiting, attention } = await get('/status');
    expect(waiting[0].message).toContain(cause);
    expect(attention[0]).toMatchObject({ kind: 'stalled', cause: expect.stringContaining(cause) });
  });
});

describe('text from a cluster', () => {
  const hidden = { name: 'secret-job', refs: pullRefs('acme/secret-repo', 7), hidden: true };
  const noNode = (message: string) => podWith(began, unschedulable(began, message));
  const noImage = (image: string) => podWith(began, pullFailing(began, image));

  async function everything(get: (target: string) => Promise<any>) {
    const { running } = await get('/status');
    const paths = [
      '/status',
      '/overview',
      '/clusters',
      '/running',
      '/queues/gpu',
      '/queues/gpu/lanes',
      '/jobs/next',
    ];
    const answers = await Promise.all([...paths, ...running.map(({ id }) => `/jobs/${id}`)].map(get));
    return JSON.stringify(answers);
  }

  it("is never shown for a hidden job's pod, and nor is its cluster", async () => {
    const pods = {
      a: noNode('1 Insufficient example.org/private-chip'),
      b: noImage('example.org/private-tool'),
      c: podWith(began, onNode('Pending', began, {}, { inits: { 'private-step': running(began) } })),
    };
    const jobs = ['a', 'b', 'c'].map((id) => holder(id, hidden));
    const elsewhere = holder('d', { ...hidden, cluster: 'private-cluster' });
    const { get } = prowWith([...jobs, elsewhere, waitingJob('next', inGpu)], pods);
    expect(await everything(get)).not.toMatch(/secret|private/);
    const status = Status.parse(await get('/status'));
    expect(status.running.map(({ pod }) => pod!.state).sort()).toEqual([
      'image-pull-failing',
      'starting',
      'unknown',
      'unschedulable',
    ]);
    expect(status.attention.map(({ cluster }) => cluster)).toEqual([null, null]);
    expect((await get('/clusters')).items[0]).toMatchObject({ name: 'build02', pods: { unschedulable: 0 } });
  });

  it.each([
    ['its name', noNode('1 node(s) had untolerated taint {dedicated: Secret-Job}, 2 Insufficient cpu.')],
    ['its run', noNode('waiting for pod ci/secret-run to be preempted')],
    ['its repository, in a resource', noNode('1 Insufficient acme.io/secret-repo-chip')],
    ['its repository, in an image', noImage('example.org/ci/acme_secret-repo-tests:v1')],
    ['a hidden repository that has no job now', noImage('example.org/acme/embargo@sha256:12ab')],
  ])("is withheld from a visible job's pod if it holds %s", async (_, pod) => {
    const jobs = [holder('a'), holder('secret-run', hidden), waitingJob('next', inGpu)];
    const { get } = prowWith(jobs, { a: pod, 'secret-run': busy }, { capacity: 2 });
    expect(await everything(get)).not.toMatch(/secret|embargo/i);
    expect((await get('/jobs/a')).pod.message).toContain('withheld');

    const all = prowWith(jobs, { a: pod }, { settings: { audience: { kind: 'show-hidden' } } });
    expect((await all.get('/jobs/a')).pod.message).toMatch(/secret|embargo/i);
  });
});
