import { oncePer } from '@/lib/domain/collections';
import { type Job, isRunning } from '@/lib/domain/job';
import { type LineRef, jobLine, queueLine } from '@/lib/domain/line';
import { heldSince, runTimeOf } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import { quantile } from '@/lib/domain/quantiles';

/**
 * What a job's pod says of its end. `at` is when Plank gives up on it, since when it has been uploading, finished or
 * lost, or when its run began again in a new pod.
 */
export interface PodEnd {
  readonly kind: 'given-up' | 'uploading' | 'finished' | 'lost' | 'restarted';
  readonly at: number;
}

/** The finished runs of one job or one queue. Failures and aborts count: they free a slot too. */
export interface Runs {
  /** The finished jobs that they were read from, some of which may never have run. */
  readonly jobs: readonly Job[];
  readonly count: number;
  /** The run times, shortest first. */
  readonly sorted: Float64Array;
  /** Those of the runs that succeeded. */
  readonly passed: Float64Array;
  /** The most by which a run outlasted its test's timeout. Its pod took at least that long to start. */
  readonly longestStartup: number;
}

/** Gives Plank's finished jobs of a line. The array must stay the same object until those jobs change. */
export type FinishedRuns = (line: LineRef) => readonly Job[];

/** The finished runs that forecasts go by. */
export interface RunHistory {
  readonly finishedRuns: FinishedRuns;
  /**
   * Recent finished runs from all over the Prow, for jobs that have too few of their own and of their queue's.
   * The latest 1,000 are used. The array must stay the same object until it changes, which should be seldom.
   */
  readonly otherRuns?: () => readonly Job[];
  /** `plank.pod_running_timeout`, which ends any run that has none of its own. */
  readonly podRunningTimeoutMs?: number;
  /** What a running job's pod says of its end, where pods are watched. */
  readonly podEndOf?: (job: Job) => PodEnd | null;
}

export const ENOUGH_OWN_RUNS = 3;
export const ENOUGH_QUEUE_RUNS = 5;
const NO_JOBS: readonly Job[] = [];
const REHEARSAL_PREFIX = /^rehearse-\d+-/;
/** A short job is not overdue for the time that it takes to get a node. */
const OVERDUE_MARGIN = 30 * MINUTE;

export const runsOf = oncePer((jobs: readonly Job[]): Runs => {
  const all: number[] = [];
  const passed: number[] = [];
  let longestStartup = 0;
  for (const job of jobs) {
    const duration = runTimeOf(job);
    if (duration === null) continue;
    all.push(duration);
    if (job.state === 'success') passed.push(duration);
    const overrun = duration - (job.timeoutMs || Infinity);
    // A longer overrun is more likely that of a pod which was created again.
    if (overrun <= OVERDUE_MARGIN) longestStartup = Math.max(longestStartup, overrun);
  }
  const sorted = new Float64Array(all).sort();
  const sortedPassed = passed.length === all.length ? sorted : new Float64Array(passed).sort();
  return { jobs, count: all.length, sorted, passed: sortedPassed, longestStartup };
});

/** The job's queue, or else the runs of its name. */
export const mainLineOf = ({ queue, name }: Job): LineRef =>
  queue === null ? jobLine(name) : queueLine(queue);

/** A rehearsal has a new name on each pull request, so until it has run it goes by the job that it rehearses. */
export function ownRuns({ name }: Job, finishedRuns: FinishedRuns): Runs {
  const runs = runsOf(finishedRuns(jobLine(name)));
  return runs.count > 0 ? runs : runsOf(finishedRuns(jobLine(name.replace(REHEARSAL_PREFIX, ''))));
}

export const queueRuns = ({ queue }: Job, finishedRuns: FinishedRuns): Runs =>
  runsOf(queue === null ? NO_JOBS : finishedRuns(queueLine(queue)));

export const needsOtherRuns = (job: Job, finishedRuns: FinishedRuns): boolean =>
  queueRuns(job, finishedRuns).count < ENOUGH_QUEUE_RUNS &&
  ownRuns(job, finishedRuns).count < ENOUGH_OWN_RUNS;

/** What a run that has taken far too long is measured against: its job's runs, its queue's, or its timeout. */
export interface Overrun {
  readonly basis: 'own' | 'queue' | 'timeout';
  readonly usualMs: number;
  readonly longestMs: number;
}

/** For a running job that has run far longer than any before it, what the others took. */
export function overdue(job: Job, finishedRuns: FinishedRuns, now: number): Overrun | null {
  if (!isRunning(job) || now - heldSince(job) <= OVERDUE_MARGIN) return null;
  const own = ownRuns(job, finishedRuns);
  const queue = queueRuns(job, finishedRuns);
  // Early failures say little of how long a full run takes.
  const runs = own.passed.length > 0 || longestOf(own) >= longestOf(queue) ? own : queue;
  if (runs.count === 0) return null;
  const longestMs = longestOf(runs);
  // The fewer the runs, the less their longest proves.
  const allowed = Math.max(longestMs * (1.5 + 3 / runs.count), longestMs + OVERDUE_MARGIN);
  if (now - heldSince(job) <= allowed) return null;
  return { usualMs: quantile(runs.sorted, 0.5), longestMs, basis: runs === own ? 'own' : 'queue' };
}

const longestOf = (runs: Runs): number => runs.sorted.at(-1) ?? -Infinity;
