import type { ConfigFeed } from '@/lib/domain/feed';
import { type Job, isRunning } from '@/lib/domain/job';
import type { JobSource, SourceEvent } from '@/lib/domain/job-source';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import { type ClusterPods, DEFAULT_POD_SETTINGS, type Pod } from '@/lib/domain/pod';
import { heldSince } from '@/lib/domain/run-interval';
import { toTimestamp } from '@/lib/domain/time';
import { boskosFeed } from '../boskos';
import { describeError } from '../cluster/errors';
import { TimeoutError } from '../http/errors';
import { plankFeed } from '../plank';
import { POD_RESOURCE } from '../pods/cluster-pods';
import { trimPod } from '../pods/trim-pod';
import { toMetric } from './boskos';
import { toPod } from './pods';
import { EDGE_SOAK } from './troubled-jobs';

const CLUSTERS = ['build01', 'build02', 'build03', 'build04', 'build-gpu', EDGE_SOAK.cluster];

function podsOn(cluster: string, namespace: string, running: Iterable<Job>, now: number): ClusterPods {
  const pods = new Map<string, Pod>();
  const deletedAt = new Map<string, number>();
  if (cluster === EDGE_SOAK.cluster) {
    const silence = new TimeoutError('silence', 20_000);
    const error = describeError(silence, { ...POD_RESOURCE, namespace }, 'edge.example.org:6443');
    return { status: 'unreachable', error, observedAt: null, pods, deletedAt };
  }
  for (const job of running) {
    const pod = job.cluster === cluster && toPod(job, now);
    if (pod) pods.set(job.id, trimPod(pod));
  }
  return { status: 'ok', error: null, observedAt: now, pods, deletedAt };
}

/**
 * Gives the demo's jobs their pods, Plank its Lease, and the queues a boskos. Each is made as its server would send it,
 * and read by the code that reads a real one.
 */
export function withLiveFeeds(
  jobs: JobSource,
  config: ConfigFeed,
  clock: () => number = Date.now,
): { source: JobSource; simulated: LiveFeeds } {
  const running = new Map<string, Job>();

  function track(event: SourceEvent): void {
    if (event.type === 'status' || event.type === 'removed') return;
    if (event.type === 'relisted') running.clear();
    for (const job of event.type === 'relisted' ? event.jobs : [event.job]) {
      if (isRunning(job)) running.set(job.id, job);
      else running.delete(job.id);
    }
  }

  const pods: LiveFeeds['pods'] = {
    // A job changes every few seconds, and that brings a new snapshot anyway.
    start: () => {},
    stop: () => {},
    follow: () => {},
    read() {
      const { namespace, timeouts } = config.read().config?.pods ?? DEFAULT_POD_SETTINGS;
      const clusters = CLUSTERS.map(
        (name) => [name, podsOn(name, namespace, running.values(), clock())] as const,
      );
      return { clusters: new Map(clusters), timeouts };
    },
  };
  const inOrderOfStart = (): Job[] => [...running.values()].sort((a, b) => heldSince(a) - heldSince(b));
  const start: JobSource['start'] = (listener) =>
    jobs.start((event) => {
      track(event);
      listener(event);
    });

  return {
    source: { ...jobs, start },
    simulated: {
      pods,
      plank: plankFeed(async () => ({ spec: { renewTime: toTimestamp(clock()), leaseDurationSeconds: 15 } })),
      boskos: boskosFeed(async (type) => toMetric(type, inOrderOfStart())),
    },
  };
}
