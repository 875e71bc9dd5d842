import type { Job } from '@/lib/domain/job';
import { type Limit, NO_LIMIT } from '@/lib/domain/limits';
import { type TimeWindow, endOf } from '@/lib/domain/run-interval';
import type { LimitRecord } from './limit-record';
import type { Interval, JobLimitStep } from './line-summary';
import { gapsIn, lengthOf, overlap } from './spans';

/** A line's capacity for a time. It is negative for no limit, and null where the queue was not defined. */
export interface CapacityStep extends TimeWindow {
  readonly capacity: number | null;
  /** False where the value is only the nearest one on record. */
  readonly recorded: boolean;
}

/** `starts` are in order, and the first is at the window's start. */
function stepsFrom(starts: readonly Omit<CapacityStep, 'to'>[], to: number): CapacityStep[] {
  const lasting = starts.filter(({ from }, at) => from !== starts[at + 1]?.from);
  const changes = lasting.filter(
    ({ capacity, recorded }, at) =>
      capacity !== lasting[at - 1]?.capacity || recorded !== lasting[at - 1]?.recorded,
  );
  return changes.map((step, at) => ({ ...step, to: changes[at + 1]?.from ?? to }));
}

/** `present` stands in where the record has never heard of the queue. */
export function queueCapacities(
  record: LimitRecord,
  queue: string,
  { from, to }: TimeWindow,
  present: Limit | undefined,
): CapacityStep[] {
  const assumed = present && { ...present, doubt: 'assumed' as const };
  const times = [from, ...record.turningPoints(queue).filter((time) => time > from && time < to)];
  const starts = times
    .sort((a, b) => a - b)
    .map((time) => {
      // A span includes its end, so what holds from a time on is read just after it.
      const limit = record.limitAt(queue, time + 1, assumed);
      return { from: time, capacity: limit?.value ?? null, recorded: !limit?.doubt };
    });
  return stepsFrom(starts, to);
}

/** The times in which a queue did not exist: it was not defined, and no job waited or ran in it. */
export function absencesOf(
  window: TimeWindow,
  steps: readonly CapacityStep[],
  runs: readonly Job[],
): TimeWindow[] {
  const defined = steps.filter(({ capacity }) => capacity !== null);
  if (defined.length === steps.length) return [];
  return gapsIn(window, [...defined, ...runs.map((job) => ({ from: job.createdAt, to: endOf(job) }))]);
}

/** The window from when the queue first existed, or all of it if it never did. */
export const sinceCreation = (window: TimeWindow, [first]: readonly TimeWindow[]): TimeWindow =>
  first?.from === window.from && first.to < window.to ? { from: first.to, to: window.to } : window;

/** Each run carries the job's limit, so the runs are its record. */
export function jobCapacities(
  limits: readonly JobLimitStep[],
  { from, to }: TimeWindow,
  present: number | null,
): CapacityStep[] {
  const starts = limits.map((step) => ({
    from: step.from,
    capacity: step.limit || NO_LIMIT,
    recorded: true,
  }));
  return stepsFrom([{ from, capacity: starts[0]?.capacity ?? present, recorded: true }, ...starts], to);
}

/** The slot time on offer, outside the gaps. It is infinite if there was ever no limit. */
export const slotTimeOf = (steps: readonly CapacityStep[], gaps: readonly TimeWindow[]): number =>
  steps.reduce(
    (sum, step) =>
      sum + ((step.capacity ?? 0) < 0 ? Infinity : (step.capacity ?? 0) * lengthOf(gapsIn(step, gaps))),
    0,
  );

/** The share of the slot time on offer that was used. Gaps, and times with no limit, count on neither side. */
export function utilisationOver(
  intervals: readonly Interval[],
  steps: readonly CapacityStep[],
  gaps: readonly TimeWindow[],
): number | null {
  const end = steps.at(-1)?.to ?? 0;
  let [held, offered] = [0, 0];
  intervals.forEach(({ time, heldMs }, at) => {
    const interval = { from: time, to: intervals[at + 1]?.time ?? end };
    const during = steps.filter((step) => overlap(step, interval));
    if (during.some(({ capacity }) => (capacity ?? 0) < 0) || gaps.some((gap) => overlap(gap, interval)))
      return;
    held += heldMs;
    for (const { from, to, capacity } of during)
      offered += (capacity ?? 0) * (Math.min(to, interval.to) - Math.max(from, interval.from));
  });
  return offered > 0 ? held / offered : null;
}
