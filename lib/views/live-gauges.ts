import type { PodCounts } from '@/lib/api/live';
import { holdersBy } from '@/lib/diagnosis/slot-holders';
import { slotUseOf } from '@/lib/diagnosis/slot-use';
import type { ClusterStatus } from '@/lib/domain/pod';
import type { ShownPool } from '@/lib/visibility/visible-pools';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { podCounts } from './parts/pod-status';

/** What the metrics of pods, Plank and leases are read from. A list is empty where its feed is off. */
export interface LiveGauges {
  readonly plankAlive: boolean | null;
  /** The configured ones. */
  readonly clusters: readonly { cluster: string; status: ClusterStatus }[];
  /** Hidden jobs count under the cluster `hidden`. */
  readonly pods: readonly { cluster: string; all: PodCounts; stuck: PodCounts }[];
  readonly stuckByQueue: readonly { queue: string; jobs: number }[];
  readonly pools: readonly (ShownPool & { queue: string })[];
}

export function liveGauges(prow: VisibleProw): LiveGauges {
  const { pods, pools, plank } = prow;
  const queues = prow.queues();
  const byCluster = pods.watched ? holdersBy(prow.running(), ({ cluster }) => cluster) : [];
  return {
    plankAlive: plank.alive,
    clusters: pods
      .clusterNames()
      .map((cluster) => ({ cluster, status: pods.healthOf(cluster)?.status ?? 'loading' })),
    pods: byCluster.map(({ name, jobs }) => ({
      cluster: name ?? 'hidden',
      all: podCounts(prow, jobs),
      stuck: podCounts(
        prow,
        jobs.filter((job) => pods.of(job)?.stuck),
      ),
    })),
    stuckByQueue: pods.watched
      ? queues.map((line) => ({ queue: line.name, jobs: slotUseOf(prow, line)?.stuck ?? 0 }))
      : [],
    pools: queues.flatMap(({ name }) => pools.of(name).map((pool) => ({ ...pool, queue: name }))),
  };
}
