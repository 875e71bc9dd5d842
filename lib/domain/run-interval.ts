import { Heap } from './heap';
import { END_UNKNOWN, type JobProgress, isFinished, isRunning, isTriggered, ranToItsEnd } from './job';
import { SECOND } from './time';

export interface TimeWindow {
  readonly from: number;
  readonly to: number;
}

/** How often Plank looks again at a blocked job. */
export const PLANK_RECHECK = 10 * SECOND;

/** When a job that has run took its slot. With no `pendingTime` on record, that is taken to be its creation. */
export const heldSince = (job: JobProgress): number => job.startedAt ?? job.createdAt;

/** When a job took its slot; null if it never did. */
export function startOf(job: JobProgress): number | null {
  if (isRunning(job) || ranToItsEnd(job)) return heldSince(job);
  return isFinished(job) ? job.startedAt : null;
}

/**
 * When a job stopped counting. Plank goes by state, so an active job has not, whatever its timestamps say.
 * With no end on record a job is taken to have ended at its last timestamp, as `rewind` takes it.
 */
export function endOf(job: JobProgress): number {
  if (isRunning(job) || isTriggered(job)) return Infinity;
  if (!isFinished(job)) return job.createdAt;
  return Math.max(job.completedAt ?? -Infinity, heldSince(job));
}

/** How long a job waited for its slot; null if it never started, or has no `pendingTime` on record. */
export const waitOf = (job: JobProgress): number | null =>
  job.startedAt === null || startOf(job) === null ? null : Math.max(0, job.startedAt - job.createdAt);

/** Null unless the job ran and has finished, with timestamps that make sense. */
export function runTimeOf(job: JobProgress): number | null {
  const { startedAt, completedAt } = job;
  if (startedAt === null || completedAt === null || completedAt < startedAt) return null;
  return isFinished(job) && job.state !== END_UNKNOWN ? completedAt - startedAt : null;
}

/** The share of the window's slot time that was in use. */
export function utilisationOf(heldMs: number, capacity: number | null, window: TimeWindow): number | null {
  const available = (capacity ?? 0) * (window.to - window.from);
  return available > 0 ? heldMs / available : null;
}

/** The most intervals open at once in each bucket. An interval that ends as another starts does not overlap it. */
export function peakOverlaps(
  intervals: readonly TimeWindow[],
  bucketStarts: readonly number[],
  to: number,
): number[] {
  const starts = Float64Array.from(intervals, ({ from }) => from).sort();
  const ends = Float64Array.from(intervals, (interval) => interval.to).sort();
  let started = 0;
  let ended = 0;
  const openAt = (time: number): number => {
    while ((starts[started] ?? Infinity) <= time) started++;
    while ((ends[ended] ?? Infinity) <= time) ended++;
    return started - ended;
  };
  return bucketStarts.map((time, bucket) => {
    const next = bucketStarts[bucket + 1] ?? to + 1;
    let peak = openAt(time);
    while ((starts[started] ?? Infinity) < next) peak = Math.max(peak, openAt(starts[started] as number));
    return peak;
  });
}

/** Gives each interval the lowest lane that is free. Call it in order of start. */
export function laneAssigner(): (interval: TimeWindow) => number {
  const busy = new Heap();
  const free = new Heap();
  return ({ from, to }) => {
    while (busy.firstKey <= from) {
      const freed = busy.pop();
      free.push(freed, freed);
    }
    const lane = free.size > 0 ? free.pop() : busy.size;
    busy.push(to, lane);
    return lane;
  };
}
