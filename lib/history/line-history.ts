import { type Job, byAge } from '@/lib/domain/job';
import {
  PLANK_RECHECK,
  type TimeWindow,
  endOf,
  heldSince,
  laneAssigner,
  peakOverlaps,
  startOf,
} from '@/lib/domain/run-interval';

/** The most jobs that ran, and that waited, at any moment of the bucket that starts at `time`. */
export interface Occupancy {
  readonly time: number;
  readonly running: number;
  readonly waiting: number;
}

/** One job's time in a slot, clipped to the window. Holds of one lane never overlap. */
export interface Hold extends TimeWindow {
  readonly job: Job;
  readonly lane: number;
}

/** The starts of equal intervals. */
export const intervalStarts = ({ from, to }: TimeWindow, count: number): number[] =>
  Array.from({ length: count }, (_, at) => Math.round(from + (at * (to - from)) / count));

export const occupancy = (runs: readonly Job[], window: TimeWindow, buckets: number): Occupancy[] =>
  occupancyAt(runs, window, intervalStarts(window, buckets));

/** `runs` are Plank's jobs of one line, and `times` are where the buckets begin. */
export function occupancyAt(runs: readonly Job[], window: TimeWindow, times: readonly number[]): Occupancy[] {
  const running: TimeWindow[] = [];
  const waiting: TimeWindow[] = [];
  const add = (intervals: TimeWindow[], from: number, to: number): void => {
    if (to > from && to > window.from) intervals.push({ from, to });
  };
  for (const job of runs) {
    const start = startOf(job);
    // Every job waits a moment for Plank to notice it, which would put a peak in each bucket of an idle queue.
    if (start === null || start - job.createdAt > PLANK_RECHECK)
      add(waiting, job.createdAt, start ?? endOf(job));
    if (start !== null) add(running, start, endOf(job));
  }
  const runningPeaks = peakOverlaps(running, times, window.to);
  const waitingPeaks = peakOverlaps(waiting, times, window.to);
  return times.map((time, at) => ({ time, running: runningPeaks[at] ?? 0, waiting: waitingPeaks[at] ?? 0 }));
}

/** The jobs that held a slot at some time from `from` up to `to`, in order of start. */
export function holdersDuring(runs: readonly Job[], from: number, to: number): Job[] {
  return runs
    .filter((job) => (startOf(job) ?? Infinity) < to && endOf(job) > from)
    .map((job) => ({ job, start: heldSince(job) }))
    .sort((a, b) => a.start - b.start || byAge(a.job, b.job))
    .map(({ job }) => job);
}

/** In order of start. */
export function holdsOf(runs: readonly Job[], window: TimeWindow): Hold[] {
  const laneFor = laneAssigner();
  return holdersDuring(runs, window.from, window.to + 1).map((job) => {
    const from = Math.max(window.from, heldSince(job));
    return { job, lane: laneFor({ from, to: endOf(job) }), from, to: Math.min(window.to, endOf(job)) };
  });
}
