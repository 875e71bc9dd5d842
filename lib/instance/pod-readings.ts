import { type Job, isRunning } from '@/lib/domain/job';
import type { ClusterHealth, Pod, PodState, PodsState } from '@/lib/domain/pod';
import { heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { PodEnd } from '@/lib/forecast/run-times';

/** Why a job's pod is unknown. */
type Doubt = 'past' | 'cluster' | 'stale-jobs' | 'node-lost';

/** What a running job is doing. */
export interface PodReading extends Pick<Pod, 'cause' | 'detail'> {
  readonly state: PodState;
  readonly since: number | null;
  /** When the pod was created, if there is one. */
  readonly createdAt: number | null;
  /** True if the job lost an earlier pod. */
  readonly recreated: boolean;
  /** When Plank ends the job, unless its pod has started by then. */
  readonly givesUpAt: number | null;
  /** When its timeout ends, whether or not Plank is there to act on that. */
  readonly timesOutAt: number | null;
  readonly doubt: Doubt | null;
}

/** A pod that is this much younger than its job's start is not the first one. */
const RECREATED_AFTER = MINUTE;

const NO_POD = {
  since: null,
  createdAt: null,
  recreated: false,
  givesUpAt: null,
  timesOutAt: null,
  cause: null,
  detail: null,
  doubt: null,
};
const NOT_CONFIGURED: ClusterHealth = { status: 'not-configured', error: null, observedAt: null };

const unknown = (doubt: Doubt): PodReading => ({ state: 'unknown', ...NO_POD, doubt });

const NOT_RUNNING = unknown('cluster');

/** Matches the running jobs of one snapshot with their pods. */
export class PodReadings {
  private readonly readings = new Map<Job, PodReading>();

  constructor(
    /** Null in a past, of which no pod is on record. */
    private readonly state: PodsState | null,
    private readonly context: { readonly jobsAreStale: boolean; readonly plankIsDown: boolean },
  ) {}

  /** The configured clusters. */
  clusterNames(): string[] {
    return [...(this.state?.clusters.keys() ?? [])];
  }

  /** Null in a past. */
  healthOf(cluster: string): ClusterHealth | null {
    if (!this.state) return null;
    const { status, error, observedAt } = this.state.clusters.get(cluster) ?? NOT_CONFIGURED;
    return { status, error, observedAt };
  }

  /** Null unless Plank runs the job now. Pods move on between snapshots, so the first answer is kept. */
  of(job: Job): PodReading | null {
    if (!isRunning(job) || job.agent !== 'kubernetes') return null;
    const reading = this.readings.get(job) ?? this.read(job);
    this.readings.set(job, reading);
    return reading;
  }

  /** Quicker than `of`, for passing over the many jobs that nothing is wrong with. */
  isTesting(job: Job): boolean {
    const known = this.readings.get(job) ?? this.state?.clusters.get(job.cluster)?.pods.get(job.id);
    return known?.state === 'testing';
  }

  /** What the pod says of the job's end, where that overrides how long its runs usually take. */
  readonly endOf = (job: Job): PodEnd | null => {
    const { state, since, createdAt, recreated, givesUpAt, cause, doubt } = this.of(job) ?? NOT_RUNNING;
    const cannotStart = state === 'unschedulable' || state === 'image-pull-failing';
    if (cannotStart && givesUpAt !== null) return { kind: 'given-up', at: givesUpAt };
    // A pod that was evicted has a cause, and Plank creates it again.
    const at = since ?? heldSince(job);
    if (state === 'missing' || doubt === 'node-lost' || (state === 'finished' && cause !== null))
      return { kind: 'lost', at };
    if (state === 'uploading' || state === 'finished') return { kind: state, at };
    return recreated && createdAt !== null ? { kind: 'restarted', at: createdAt } : null;
  };

  private read(job: Job): PodReading {
    const { state, context } = this;
    if (!state) return unknown('past');
    const cluster = state.clusters.get(job.cluster);
    if (cluster?.status !== 'ok') return unknown('cluster');
    const pod = cluster.pods.get(job.id);
    // On stale jobs, Plank may well have ended the job and sinker removed its pod.
    if (context.jobsAreStale && (!pod || pod.state === 'finished')) return unknown('stale-jobs');
    if (!pod) {
      const deletedAt = cluster.deletedAt.get(job.id) ?? null;
      // Plank creates the pod before it marks the job pending, but the two watches may deliver them in either order.
      const onItsWay = deletedAt === null && (cluster.observedAt ?? 0) < heldSince(job);
      return onItsWay
        ? { ...NO_POD, state: 'starting', since: heldSince(job) }
        : { ...NO_POD, state: 'missing', since: deletedAt };
    }
    if (pod.state === 'unknown') return { ...unknown('node-lost'), since: pod.since };
    const { timeout, since, createdAt, cause, detail } = pod;
    const timesOutAt =
      timeout && timeout.from + (job.podTimeouts?.[timeout.kind] ?? state.timeouts[timeout.kind]);
    // Plank never looks at a job that is marked complete.
    const givesUpAt = job.completedAt === null && !context.plankIsDown ? timesOutAt : null;
    const recreated = Math.min(pod.createdAt, pod.since) - (job.startedAt ?? Infinity) > RECREATED_AFTER;
    return {
      state: pod.state,
      since,
      createdAt,
      cause,
      detail,
      recreated,
      givesUpAt,
      timesOutAt,
      doubt: null,
    };
  }
}
