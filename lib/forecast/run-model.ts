import type { Job } from '@/lib/domain/job';
import { countUpTo, quantile } from '@/lib/domain/quantiles';
import { type FinishedRuns, type Runs, ownRuns, queueRuns } from './run-times';

/** How long a job may run. */
export interface RunModel {
  /** The whole run time at a quantile from 0 to 1. Never less than the time already run. */
  draw(fraction: number): number;
  /** The finished runs that it draws from. */
  readonly own: Runs | null;
  readonly queue: Runs | null;
}

/** From this many runs of its own, a job needs no others. */
const ENOUGH_OWN_RUNS = 3;
const ENOUGH_QUEUE_RUNS = 5;
/** An even spread this wide has a standard deviation of 1. */
const UNIT_WIDTH = Math.sqrt(12);

/** The model for a job that has run for `elapsed` so far, or null with too little history. */
export function runModel(job: Job, finishedRuns: FinishedRuns, elapsed: number): RunModel | null {
  const own = ownRuns(job, finishedRuns);
  const queue = queueRuns(job, finishedRuns);
  const canBorrow = queue.count >= ENOUGH_QUEUE_RUNS;
  if (own.count >= ENOUGH_OWN_RUNS) {
    const pastItsFailures = !own.anySucceeded && elapsed > quantile(own.sorted, 1);
    if (!pastItsFailures || !canBorrow) return { draw: longerThan(own, elapsed), own, queue: null };
  }
  if (!canBorrow) return null;

  const fromQueue = longerThan(queue, elapsed);
  const ownLeft = own.count - countUpTo(own.sorted, elapsed);
  if (ownLeft === 0) return { draw: fromQueue, own: null, queue };
  // The whole queue weighs as much as half a run of the job itself.
  const ownShare = ownLeft / (ownLeft + 0.5);
  const fromOwn = longerThan(own, elapsed);
  const draw = (fraction: number): number =>
    fraction < ownShare ? fromOwn(fraction / ownShare) : fromQueue((fraction - ownShare) / (1 - ownShare));
  return { draw, own, queue };
}

/**
 * Stretches or shrinks a run by the error of the mean that it was drawn around. Runs of one job share the
 * `fraction`: in a long line their chance errors cancel out, but this one adds up.
 */
export function meanErrorFactor({ own, queue }: RunModel, fraction: number): number {
  const error = (queue ?? own)?.relativeError ?? 0;
  return Math.max(0, 1 + error * UNIT_WIDTH * (fraction - 0.5));
}

/** Draws from the runs that lasted longer than `elapsed`. One more share is for outlasting them all. */
function longerThan({ sorted }: Runs, elapsed: number): RunModel['draw'] {
  const outlasted = elapsed > 0 ? countUpTo(sorted, elapsed) : 0;
  const left = sorted.length - outlasted;
  const longest = quantile(sorted, 1);
  const meanExcess = Math.max((longest - quantile(sorted, 0.5)) / 2, elapsed - longest);
  return (fraction) => {
    const place = fraction * (left + 1);
    if (place < left) return sorted[outlasted + Math.floor(place)] as number;
    return Math.max(longest, elapsed) - meanExcess * Math.log(Math.max(left + 1 - place, 1e-3));
  };
}
