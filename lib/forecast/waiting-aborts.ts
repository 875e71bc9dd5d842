import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { countUpTo } from '@/lib/domain/quantiles';
import { endOf, startOf } from '@/lib/domain/run-interval';
import { recentOf } from './recent-runs';

/** The share of jobs that would still be there after waiting this long, had nothing started them. */
type Survival = (waitedMs: number) => number;

/** This many more jobs count as waiting on, or the one longest wait could show that every job gets aborted. */
const ASSUMED_WAITING = 10;

/**
 * How a line's waiting jobs get aborted, by a newer push say, as a Kaplan-Meier estimate. Null if none ever was.
 * A job that started shows only that it was not aborted until then.
 */
export const survivalOf = oncePer((all: readonly Job[]): Survival | null => {
  const finished = recentOf(all);
  const waitOf = (job: Job): number => (startOf(job) ?? endOf(job)) - job.createdAt;
  const aborted = finished.filter(
    (job) => job.state === 'aborted' && startOf(job) === null && waitOf(job) > 0,
  );
  if (aborted.length === 0) return null;
  const abortedAfter = new Float64Array(aborted.map(waitOf)).sort();
  const waits = new Float64Array(finished.map(waitOf)).sort();
  let share = 1;
  const shares = abortedAfter.map((waited, at) => {
    const tiedBefore = at - countUpTo(abortedAfter, waited - 1);
    const stillWaiting = waits.length - countUpTo(waits, waited - 1) - tiedBefore;
    return (share *= 1 - 1 / (stillWaiting + ASSUMED_WAITING));
  });
  return (waitedMs) => shares[countUpTo(abortedAfter, waitedMs) - 1] ?? 1;
});
