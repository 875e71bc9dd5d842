import type { CheckReport } from '@/lib/check/report';
import { type LiveFeeds, type PlankState, unknownPlank } from '@/lib/domain/live-feeds';
import type { PodsState } from '@/lib/domain/pod';
import { PodReadings } from './pod-readings';
import { PoolReadings, poolTypesOf } from './pool-readings';
import type { Snapshot } from './snapshot';

/** What the live feeds say at one moment. */
export interface LiveFacts {
  /** Null without `--watch-pods`. */
  readonly pods: PodReadings | null;
  readonly plank: PlankState;
  /** Null without `--boskos-url`. */
  readonly pools: PoolReadings | null;
  /** True while a feed has neither answered nor failed. */
  readonly loading: boolean;
}

type Basis = Pick<Snapshot, 'source' | 'check' | 'admission' | 'finishedRuns'>;
type LiveFields = Pick<Snapshot, 'live' | 'podEndOf'>;

const NO_LEASE = unknownPlank("Berth reads Plank's Lease only where the ProwJobs come from a cluster.");

/** Points each feed at what the config now names. */
export function followConfig(feeds: LiveFeeds, namespace: string, report: CheckReport | null): void {
  feeds.pods?.follow();
  feeds.plank?.follow(namespace);
  feeds.boskos?.follow(report ? poolTypesOf(report) : []);
}

export function liveFieldsOf(
  feeds: LiveFeeds,
  podsState: PodsState | undefined,
  { source, check, admission, finishedRuns }: Basis,
): LiveFields {
  const poolStates = feeds.boskos?.read();
  const plank = feeds.plank?.read() ?? NO_LEASE;
  const jobsAreStale = source.stale;
  const pods = podsState
    ? new PodReadings(podsState, { jobsAreStale, plankIsDown: plank.alive === false })
    : null;
  const context = { report: check.report, admission, finishedRuns, pods, jobsAreStale };
  const pools = poolStates ? new PoolReadings(poolStates, context) : null;
  const loading =
    plank.loading ||
    [...(podsState?.clusters.values() ?? [])].some(({ status }) => status === 'loading') ||
    [...(poolStates?.values() ?? [])].some(({ metric, error }) => !metric && !error);
  return { live: { pods, plank, pools, loading }, podEndOf: pods?.endOf };
}

/** Today's pods, Plank and leases say nothing of an earlier time. */
export const liveFieldsOfPast = ({ pods, pools }: LiveFacts): LiveFields => ({
  live: {
    pods: pods && new PodReadings(null, { jobsAreStale: false, plankIsDown: false }),
    plank: unknownPlank("Berth keeps no record of Plank's Lease."),
    pools: pools && pools.unknown(),
    loading: false,
  },
  podEndOf: undefined,
});

/** The doubts about what the live feeds can tell, as sentences. */
export function liveWarnings(
  { pods, boskos }: LiveFeeds,
  report: CheckReport | null,
  saved: boolean,
): string[] {
  return [
    saved &&
      Boolean(pods ?? boskos) &&
      'The jobs come from a saved list, while pods and leases are read now. They may not belong together.',
    boskos !== undefined &&
      report !== null &&
      poolTypesOf(report).length === 0 &&
      'No queue is known to lease from boskos, so no leases are shown. Berth finds the pools from --job-config-path and --boskos-config.',
  ].filter((warning) => warning !== false);
}
