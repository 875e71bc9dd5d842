import type { Job } from '@/lib/domain/job';
import { quantile } from '@/lib/domain/quantiles';
import { heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import { type Overrun, type RunHistory, type Runs, ownRuns } from './run-times';

/** When a job's timeouts end it, in milliseconds from when it took its slot. */
interface Cutoff {
  /** If its pod started at once. */
  readonly earliest: number;
  /** After the longest start-up that is to be expected. */
  readonly latest: number;
}

/** The start-up that is allowed for where no run on record shows a longer one. */
const USUAL_STARTUP = 2 * MINUTE;
/** By default Plank gives a pod 5 minutes to be scheduled and 10 more to start. */
export const MAX_STARTUP = 15 * MINUTE;

/** Null for a job with no timeout. Timeouts count from the start of the test or the pod, so start-up is added. */
function cutoffOf(job: Job, { finishedRuns, podRunningTimeoutMs }: RunHistory): Cutoff | null {
  const test = job.timeoutMs || Infinity;
  const pod = job.podRunningTimeoutMs || podRunningTimeoutMs || Infinity;
  const earliest = Math.min(test, pod);
  if (earliest === Infinity) return null;
  const startup = Math.max(USUAL_STARTUP, ownRuns(job, finishedRuns).longestStartup);
  return { earliest, latest: Math.min(test + startup, pod + USUAL_STARTUP) };
}

/** How long ago the job's timeouts should have ended it. Negative if that is yet to come. */
export const pastTimeoutBy = (job: Job, history: RunHistory, elapsed: number): number =>
  elapsed - (cutoffOf(job, history)?.latest ?? Infinity);

/** For a running job that its timeouts should have ended long ago. A pod that is new or stuck has its own times. */
export function overTimeout(job: Job, history: RunHistory, now: number): Overrun | null {
  const cutoff = cutoffOf(job, history);
  if (!cutoff || now - heldSince(job) - cutoff.latest < MAX_STARTUP || history.podEndOf?.(job)) return null;
  return { basis: 'timeout', usualMs: cutoff.earliest, longestMs: cutoff.earliest };
}

/**
 * The longest that a new run of a periodic takes, where the timeout in its definition is shorter than its record allows
 * for. Runs that failed at this same timeout lasted as long as a new one would, grace period and all, so they stand.
 */
export function longestUnder(timeoutMs: number | null, { count, passed }: Runs): number {
  const cutoff = (timeoutMs ?? Infinity) + USUAL_STARTUP;
  return count === 0 || (passed.length > 0 && quantile(passed, 0.5) > cutoff) ? cutoff : Infinity;
}

/** Ends a drawn run at the job's timeouts. The `fraction` decides how long its pod took to start. */
type Cap = (runMs: number, fraction: number) => number;

const NO_CAP: Cap = (runMs) => runMs;

export function capOf(job: Job, history: RunHistory, elapsed: number): Cap {
  const cutoff = cutoffOf(job, history);
  if (!cutoff) return NO_CAP;
  const from = Math.max(cutoff.earliest, elapsed);
  const to = elapsed < cutoff.latest ? cutoff.latest : cutoff.latest + MAX_STARTUP;
  return (runMs, fraction) => (runMs <= to ? runMs : from + (to - from) * fraction);
}
