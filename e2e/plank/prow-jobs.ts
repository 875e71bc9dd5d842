import { setTimeout as sleep } from 'node:timers/promises';
import { vi, expect } from 'vitest';
import { jobsPath, type TestCluster } from '../support/apiserver';
import { eventually } from '../support/berth';
import { POD_SPEC } from './pod-webhook';

export interface Run {
  id: string;
  /** The job's name, which is the id unless given. */
  job?: string;
  queue?: string;
  maxConcurrency?: number;
  /** Makes it a presubmit of this pull request. */
  pull?: number;
}

/** How long to wait for something that must happen. It allows for a very busy machine. */
export const WAIT = { timeout: 90_000, interval: 500 };

const ACTIVE_STATES = ['scheduling', 'triggered', 'pending'];

/** Does to one namespace what hook, Horologium and the kubelet would. */
export function prowJobsIn(cluster: TestCluster, namespace: string) {
  const path = jobsPath(namespace);
  const list = async (): Promise<any[]> => (await cluster.request('GET', path)).items;

  function create({ id, job = id, queue, maxConcurrency, pull }: Run, state: string) {
    const refs = {
      org: 'acme',
      repo: 'api',
      base_ref: 'main',
      pulls: [{ number: pull, author: 'dev', sha: id }],
    };
    const spec = { namespace, pod_spec: POD_SPEC, max_concurrency: maxConcurrency };
    const presubmit = pull === undefined ? {} : { type: 'presubmit', refs };
    return cluster.createJob({ name: id, namespace, job, queue, state, spec: { ...spec, ...presubmit } });
  }

  /**
   * Triggers runs that were all created in one second, later than every earlier run. The API server sets
   * that time, so they are created as `scheduling`, which Plank ignores, until an attempt fits in a second.
   */
  async function trigger(...runs: Run[]) {
    await eventually(async () => {
      await sleep(1010 - (Date.now() % 1000));
      if (runs.length === 1) return create(runs[0]!, 'triggered');
      const created = await Promise.all(runs.map((run) => create(run, 'scheduling')));
      const tied = new Set(created.map(({ metadata }) => metadata.creationTimestamp)).size === 1;
      await Promise.all(
        runs.map(({ id }) =>
          tied ? cluster.setStatus(id, { state: 'triggered' }, namespace) : cluster.deleteJob(id, namespace),
        ),
      );
      return tied;
    }, WAIT.timeout);
  }

  /** Waits until Plank has brought the job's status to this. */
  const expectStatus = (id: string, status: object) =>
    vi.waitFor(
      async () => expect((await cluster.request('GET', `${path}/${id}`)).status).toMatchObject(status),
      WAIT,
    );
  const expectEnd = (id: string, state: string) =>
    expectStatus(id, { state, completionTime: expect.any(String) });

  /** Ends the job's pod, and waits until Plank has ended the job. */
  async function finish(id: string, state: 'success' | 'failure' = 'success') {
    const terminated = { exitCode: state === 'success' ? 0 : 1, finishedAt: new Date().toISOString() };
    await cluster.request('PATCH', `/api/v1/namespaces/${namespace}/pods/${id}/status`, {
      status: {
        phase: state === 'success' ? 'Succeeded' : 'Failed',
        containerStatuses: [{ name: 'test', state: { terminated } }],
      },
    });
    await expectEnd(id, state);
  }

  return {
    trigger,
    finish,
    expectStatus,
    expectEnd,
    /** Aborts as hook does on a push, which leaves the completion time to Plank. */
    abort: (id: string) => cluster.request('PATCH', `${path}/${id}`, { status: { state: 'aborted' } }),
    /** Changes an annotation, which makes Plank look at the job now rather than after its back-off. */
    touch: (id: string) =>
      cluster.request('PATCH', `${path}/${id}`, {
        metadata: { annotations: { touched: String(Date.now()) } },
      }),
    /** The state of each job that waits or runs, by id. */
    async activeStates() {
      const active = (await list()).filter(({ status }) => ACTIVE_STATES.includes(status.state));
      return Object.fromEntries(active.map(({ metadata, status }) => [metadata.name, status.state]));
    },
    async ids() {
      const items = await list();
      const inState = (state: string): string[] =>
        items
          .filter(({ status }) => status.state === state)
          .map(({ metadata }) => metadata.name)
          .sort();
      return { running: inState('pending'), waiting: inState('triggered') };
    },
  };
}
