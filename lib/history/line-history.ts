import { type Job, byAge } from '@/lib/domain/job';
import { type Spread, spreadOf } from '@/lib/domain/quantiles';
import {
  PLANK_RECHECK,
  type TimeWindow,
  endOf,
  heldSince,
  laneAssigner,
  peakOverlaps,
  runTimeOf,
  startOf,
  utilisationOf,
  waitOf,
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

export interface LineHistory {
  readonly series: Occupancy[];
  /** Of the jobs that started in the window. */
  readonly waitMs: Spread | null;
  /** Of the runs that ended in the window. */
  readonly runMs: Spread | null;
  readonly started: number;
  readonly abortedWaiting: number;
  /** Above 1 if the capacity used to be higher. Null without a positive capacity. */
  readonly utilisation: number | null;
  /** In order of start. */
  readonly holds: Hold[];
}

/** `runs` are Plank's jobs of one line, in any state and order. */
export function lineHistory(
  runs: readonly Job[],
  capacity: number | null,
  window: TimeWindow,
  buckets: number,
): LineHistory {
  const within = (time: number): boolean => time >= window.from && time <= window.to;
  const waits: number[] = [];
  const runTimes: number[] = [];
  let started = 0;
  let abortedWaiting = 0;
  for (const job of runs) {
    const start = startOf(job);
    const wait = waitOf(job);
    if (start !== null && within(start)) {
      started++;
      if (wait !== null) waits.push(wait);
    }
    if (!within(endOf(job))) continue;
    const runTime = runTimeOf(job);
    if (runTime !== null) runTimes.push(runTime);
    if (start === null && job.state === 'aborted') abortedWaiting++;
  }
  const holds = holdsOf(runs, window);
  const heldMs = holds.reduce((sum, { from, to }) => sum + to - from, 0);
  return {
    series: occupancy(runs, window, buckets),
    waitMs: spreadOf(waits),
    runMs: spreadOf(runTimes),
    started,
    abortedWaiting,
    utilisation: utilisationOf(heldMs, capacity, window),
    holds,
  };
}

export function occupancy(runs: readonly Job[], window: TimeWindow, buckets: number): Occupancy[] {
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
  const width = (window.to - window.from) / buckets;
  const times = Array.from({ length: buckets }, (_, bucket) => Math.round(window.from + bucket * width));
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

function holdsOf(runs: readonly Job[], window: TimeWindow): Hold[] {
  const laneFor = laneAssigner();
  return holdersDuring(runs, window.from, window.to + 1).map((job) => {
    const from = Math.max(window.from, heldSince(job));
    return { job, lane: laneFor({ from, to: endOf(job) }), from, to: Math.min(window.to, endOf(job)) };
  });
}
