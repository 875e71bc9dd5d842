import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { stringify } from 'yaml';
import { MINUTE } from '@/lib/domain/time';
import { onNode, pullFailing, running, terminated, testing, waiting } from '@/lib/testing/pods';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { type Daemon, startDaemon, startProgram } from '../support/apiserver-process';
import { oldConfigFile, runBerth, scratchDir, type Served, serveBerth } from '../support/berth';
import { addNode, mergedKubeconfig, podsIn } from '../support/build-cluster';
import { findPlank, findTool } from '../support/tools';
import { startPodRouter } from './pod-router';
import { prowJobsIn, WAIT } from './prow-jobs';

const toolsMissing = clusterToolsMissing || !findPlank() || !findTool('kube-scheduler');
const CONFIG = {
  prowjob_namespace: 'prow',
  pod_namespace: 'test-pods',
  plank: { job_queue_capacities: { gpu: 2 }, pod_unscheduled_timeout: '30m', pod_pending_timeout: '20m' },
};

// The tests follow one Prow through its day, so they run in order.
describe.skipIf(toolsMissing)('pods that the real Plank creates in another cluster', () => {
  let service: TestCluster;
  let build: TestCluster;
  let router: Awaited<ReturnType<typeof startPodRouter>>;
  let kubelet: Awaited<ReturnType<typeof podsIn>>;
  let plank: Daemon;
  let scheduler: Daemon;
  let berth: Served;
  let flags: string[];

  beforeAll(async () => {
    service = await startCluster();
    build = await startCluster({ crd: false });
    await service.createNamespace('prow');
    kubelet = await podsIn(build, 'test-pods');
    await addNode(build, 'small', '2');
    scheduler = startDaemon('kube-scheduler', scratchDir(), {
      kubeconfig: build.kubeconfig,
      'leader-elect': 'false',
      'secure-port': 0,
    });
    router = await startPodRouter(service, build);
    const config = oldConfigFile(stringify(CONFIG));
    const buildKubeconfig = mergedKubeconfig({ default: build.kubeconfig });
    flags = [
      '--kubeconfig',
      service.kubeconfig,
      '--config-path',
      config,
      '--watch-pods',
      '--build-kubeconfig',
      buildKubeconfig,
    ];
    berth = await serveBerth(flags);
    plank = startProgram(findPlank()!, scratchDir(), {
      kubeconfig: router.kubeconfig,
      'config-path': config,
      'dry-run': 'false',
    });
  });
  afterAll(async () => {
    await Promise.all([berth?.stop(), plank?.kill(), scheduler?.kill(), router?.stop()]);
    await Promise.all([service?.stop(), build?.stop()]);
  });

  function trigger(name: string, cpu: string, queue?: string) {
    const container = {
      name: '',
      image: 'example.org/test',
      command: ['true'],
      resources: { requests: { cpu } },
    };
    const spec = { namespace: 'test-pods', pod_spec: { containers: [container] } };
    return service.createJob({ name, namespace: 'prow', job: `job-${name}`, queue, spec });
  }
  const expectAnswer = (path: string, expected: object) =>
    vi.waitFor(async () => {
      const answer = await berth.json(`/api/v1${path}`);
      expect(answer).toMatchObject(expected);
      return answer;
    }, WAIT);
  const expectPod = (id: string, pod: object) => expectAnswer(`/jobs/${id}`, { pod });
  const untilScheduled = (id: string) =>
    vi.waitFor(async () => expect((await kubelet.get(id)).spec.nodeName).toBeDefined(), WAIT);

  it('have no node while the real scheduler refuses them, and the overview says so', async () => {
    await trigger('a', '8', 'gpu');
    await trigger('b', '8', 'gpu');
    await expectPod('b', { state: 'unschedulable' });
    const { pod, finish } = await expectPod('a', {
      state: 'unschedulable',
      message: expect.stringMatching(
        /0\/1 nodes are available: 1 Insufficient cpu\. Unless.*Plank will give up/,
      ),
    });
    const deadline = Date.parse((await kubelet.get('a')).metadata.creationTimestamp) + 30 * MINUTE;
    expect(Date.parse(pod.givesUpAt)).toBe(deadline);
    expect(Math.abs(Date.parse(finish.p50) - deadline)).toBeLessThan(MINUTE);

    await trigger('next', '1', 'gpu');
    const title = "default: 2 pods have no node (Insufficient cpu), and hold 2 of gpu's 2 slots";
    await expectAnswer('/overview', { plank: { alive: true }, attention: [{ title, harm: { jobs: 1 } }] });
    const { stdout } = await runBerth(['why', 'a', ...flags]);
    expect(stdout).toMatch(/but not testing.*Insufficient cpu.*\nDoing: No node for \d/);
  });

  it('go through every state once a node turns up, and free their slot', async () => {
    await addNode(build, 'large', '64');
    await untilScheduled('a');
    await expectPod('a', { state: 'starting' });
    const now = Date.now();
    const steps: [object, object][] = [
      [
        onNode('Pending', now, { test: waiting('PodInitializing') }, { inits: { clonerefs: running(now) } }),
        { state: 'starting', message: expect.stringContaining('clonerefs') },
      ],
      [pullFailing(now, 'example.org/test'), { state: 'image-pull-failing', stuck: true }],
      [testing(now), { state: 'testing', givesUpAt: null }],
      [onNode('Running', now, { sidecar: running(now), test: terminated(now) }), { state: 'uploading' }],
    ];
    for (const [status, pod] of steps) {
      await kubelet.setStatus('a', status);
      await expectPod('a', pod);
    }
    await kubelet.setStatus(
      'a',
      onNode('Succeeded', now, { sidecar: terminated(now), test: terminated(now) }),
    );
    await expectAnswer('/jobs/a', { state: 'success', pod: null });
    await expectPod('next', { state: 'starting' });
  });

  it('are given up on at the time that Berth names', async () => {
    await trigger('slow', '1');
    await untilScheduled('slow');
    // Plank counts from the pod's start, which the kubelet sets. That one is 20 minutes less 10 seconds ago.
    const deadline = Math.ceil(Date.now() / 1000) * 1000 + 10_000;
    await kubelet.setStatus('slow', pullFailing(deadline - 20 * MINUTE, 'example.org/gone'));
    await vi.waitFor(async () => {
      const { pod, state } = await berth.json('/api/v1/jobs/slow');
      // On a very busy machine, the deadline can pass before Berth is asked.
      if (state !== 'error') expect(Date.parse(pod?.givesUpAt)).toBe(deadline);
    }, WAIT);
    await vi.waitFor(async () => {
      await prowJobsIn(service, 'prow').touch('slow');
      expect(await berth.json('/api/v1/jobs/slow')).toMatchObject({ description: 'Pod pending timeout.' });
    }, WAIT);
    expect(Date.parse((await berth.json('/api/v1/jobs/slow')).completedAt)).toBeGreaterThanOrEqual(deadline);
  });

  it('stay finished or missing once Plank is dead, which is an alarm with nothing waiting', async () => {
    await plank.kill();
    await kubelet.setStatus('b', onNode('Succeeded', Date.now(), { test: terminated(Date.now()) }));
    await kubelet.delete('next');
    await expectPod('b', { state: 'finished' });
    await expectPod('next', { state: 'missing', since: expect.any(String) });
    const { attention } = await expectAnswer('/status', { plank: { alive: false }, waiting: [] });
    expect(attention[0]).toMatchObject({ kind: 'plank-down', severity: 'error' });
    expect(await (await fetch(`${berth.url}/metrics`)).text()).toContain('\nberth_plank_alive 0\n');
  });
});
