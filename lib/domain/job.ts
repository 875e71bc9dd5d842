import type { PodTimeouts } from './pod';

export interface Pull {
  readonly number: number;
  readonly author: string | null;
  readonly title: string | null;
  readonly link: string | null;
  /** The commit under test. */
  readonly sha: string | null;
}

/** One checked-out repository: a ProwJob's `refs`, or one of its `extra_refs`. */
export interface Refs {
  readonly org: string;
  readonly repo: string;
  readonly link: string | null;
  /** The branch that is checked out, and that the pulls would merge into. */
  readonly baseRef: string | null;
  readonly pulls: readonly Pull[];
}

/** The part of a ProwJob that Berth uses. Times are epoch milliseconds. A change makes a new object. */
export interface Job {
  /** `metadata.name` */
  readonly id: string;
  readonly uid: string;
  readonly namespace: string;
  /** `spec.job` */
  readonly name: string;
  readonly type: string;
  readonly agent: string;
  readonly cluster: string;
  readonly queue: string | null;
  /** 0 is no limit. */
  readonly maxConcurrency: number;
  /** Prow's word. Not a union, because Prow adds states. */
  readonly state: string;
  /** `metadata.creationTimestamp`, in whole seconds as Plank compares it. */
  readonly createdAt: number;
  /** `status.pendingTime` */
  readonly startedAt: number | null;
  readonly completedAt: number | null;
  readonly description: string | null;
  readonly url: string | null;
  readonly buildId: string | null;
  /** `refs` first, then `extra_refs`. */
  readonly refs: readonly Refs[];
  /** `spec.hidden` alone. Who may see the job is decided at the door, in `lib/visibility`. */
  readonly hidden: boolean;
  /** Null for the default tenant, and empty for none. */
  readonly tenant: string | null;
  readonly rehearsal: boolean;
  /** `spec.report`: whether the result is reported to the pull request or commit. */
  readonly report: boolean;
  /** `spec.context`: the name of the status that it reports, such as `ci/prow/e2e`. */
  readonly context: string | null;
  /** True for Tide's retests and batches. */
  readonly createdByTide: boolean;
  /** `decoration_config.timeout` plus `grace_period`, with Prow's defaults. Null if the job is not decorated. */
  readonly timeoutMs: number | null;
  /** `decoration_config.pod_running_timeout`, which overrides Plank's. */
  readonly podRunningTimeoutMs: number | null;
  /** What `decoration_config` sets of Plank's other two. It is kept only while the job runs. */
  readonly podTimeouts?: Readonly<Record<keyof PodTimeouts, number | null>>;
}

/** How far a job has got. It says nothing of what the job is, so it is known of hidden jobs too. */
export type JobProgress = Pick<Job, 'state' | 'createdAt' | 'startedAt' | 'completedAt'>;

export const isRunning = (job: JobProgress): boolean => job.state === 'pending';

/** Waiting as Plank counts it, which leaves out `scheduling`. */
export const isTriggered = (job: JobProgress): boolean => job.state === 'triggered';

export const isWaiting = (job: JobProgress): boolean =>
  job.state === 'triggered' || job.state === 'scheduling';

export const isActive = (job: JobProgress): boolean => isRunning(job) || isWaiting(job);

/** Berth's own state for a stored job that vanished while it was active. `completedAt` is when it was last seen. */
export const END_UNKNOWN = 'end-unknown';

export const isFinished = ({ state }: JobProgress): boolean =>
  state === 'success' ||
  state === 'failure' ||
  state === 'error' ||
  state === 'aborted' ||
  state === END_UNKNOWN;

/** Such a job did start, even if it has no `pendingTime`. */
export const ranToItsEnd = (job: JobProgress): boolean => job.state === 'success' || job.state === 'failure';

/** Plank runs and counts no other jobs. */
export const isPlankJob = (job: Job, namespace: string): boolean =>
  job.agent === 'kubernetes' && job.namespace === namespace;

/** Oldest first. The id keeps jobs of one second from swapping places between refreshes. */
export function byAge(a: Pick<Job, 'id' | 'createdAt'>, b: Pick<Job, 'id' | 'createdAt'>): number {
  return a.createdAt - b.createdAt || (a.id < b.id ? -1 : a.id > b.id ? 1 : 0);
}
