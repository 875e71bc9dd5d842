import { randomUUID } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import type { Feed } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { JobSource, SourceEvent, SourceStatus } from '@/lib/domain/job-source';
import { clusterSource, connect } from '@/lib/sources/cluster';
import type { WatchSettings } from '@/lib/sources/cluster/settings';
import { trimProwJob } from '@/lib/sources/trim';
import { collectJobs } from '@/lib/testing/collect-jobs';
import { jobsPath, type TestCluster } from '../support/apiserver';
import { eventually } from '../support/berth';
import { startProxy } from '../support/proxy';

/** Short time limits, so that tests are quick, and pages small enough for three jobs to need two. */
export const QUICK: WatchSettings = {
  pageSize: 2,
  watchSeconds: 1,
  watchSlackMs: 1500,
  listSilenceMs: 3000,
  graceMs: 300,
  maxAgeMs: 8000,
  firstRetryMs: 50,
  maxRetryMs: 400,
  maxRetryAfterMs: 60_000,
};

/** Runs a feed until the test ends, and records its state at every change that it announces. */
export function follow<State>(feed: Feed<State>) {
  const announced: State[] = [];
  feed.start(() => announced.push(feed.read()));
  onTestFinished(() => feed.stop());
  /** Goes by what was announced, so a change without a call to `onChange` fails the test. */
  const until = (holds: (state: State) => unknown) =>
    eventually(() => announced.length > 0 && holds(announced.at(-1)!), 40_000).then(
      () => announced.at(-1)!,
      () => expect.unreachable(`Never reached ${holds}. The state is ${JSON.stringify(feed.read())}`),
    );
  return { feed, announced, until };
}

type JobsState = SourceStatus & { jobs: readonly Job[] | null };

/** Like `follow`, for a source of jobs. Its state is its status, and the jobs that its events add up to. */
export function followJobs(source: JobSource) {
  const events: SourceEvent[] = [];
  let jobs: Job[] | null = null;
  const followed = follow<JobsState>({
    start: (onChange) =>
      collectJobs(source, (event, jobsSoFar) => {
        events.push(event);
        jobs = jobsSoFar();
        onChange();
      }),
    stop: () => source.stop(),
    read: () => ({ jobs, ...source.status() }),
  });
  return { ...followed, source, events };
}

export const idsOf = ({ jobs }: JobsState) =>
  jobs
    ?.map((job) => job.id)
    .sort()
    .join(' ');
const sorted = (jobs: readonly Job[] | null) => jobs?.toSorted((a, b) => a.id.localeCompare(b.id));

/** A namespace of the test's own with the jobs a, b and c, and a proxy in front of the server. */
export async function stage(cluster: TestCluster) {
  const namespace = `test-${randomUUID().slice(0, 8)}`;
  const create = (name: string, job = 'e2e') => cluster.createJob({ name, namespace, job, queue: 'gpu' });
  await Promise.all(['a', 'b', 'c'].map((name) => create(name)));
  const proxy = await startProxy(cluster);
  onTestFinished(() => proxy.stop());

  function watch({ kubeconfig = proxy.kubeconfig, settings = QUICK } = {}) {
    const followed = followJobs(clusterSource(connect({ kubeconfig }), namespace, settings));
    return {
      ...followed,
      /** Waits for the first view, and for a watch to be open. */
      async live() {
        await followed.until((state) => state.jobs);
        await eventually(() => proxy.exchanges.some(({ isWatch, status }) => isWatch && status === 200));
      },
      /** The first state that is no longer stale must already equal a fresh list. */
      async expectRecovery() {
        await followed.until((state) => state.jobs && !state.stale);
        const { announced } = followed;
        const recovered = announced[announced.findLastIndex((state) => state.stale || !state.jobs) + 1]!;
        const { items } = await cluster.request('GET', jobsPath(namespace));
        expect(sorted(recovered.jobs)).toEqual(sorted(items.map(trimProwJob)));
        expect(recovered.error).toBeNull();
      },
    };
  }

  /** A ServiceAccount with no rights yet. */
  async function account(name: string) {
    const inNamespace = (kind: string) => `namespaces/${namespace}/${kind}/${name}`;
    const rbac = 'rbac.authorization.k8s.io/v1';
    await cluster.apply(`/api/v1/${inNamespace('serviceaccounts')}`, {
      apiVersion: 'v1',
      kind: 'ServiceAccount',
    });
    await cluster.apply(`/apis/${rbac}/${inNamespace('rolebindings')}`, {
      apiVersion: rbac,
      kind: 'RoleBinding',
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name },
      subjects: [{ kind: 'ServiceAccount', name, namespace }],
    });
    return {
      token: await cluster.tokenFor(name, namespace),
      allow: (...rules: object[]) =>
        cluster.apply(`/apis/${rbac}/${inNamespace('roles')}`, { apiVersion: rbac, kind: 'Role', rules }),
    };
  }

  return { namespace, proxy, create, watch, account };
}

export const READ_JOBS = {
  apiGroups: ['prow.k8s.io'],
  resources: ['prowjobs'],
  verbs: ['get', 'list', 'watch'],
};
