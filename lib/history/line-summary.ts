import { type Job, byAge } from '@/lib/domain/job';
import { type Spread, countUpTo, spreadOf } from '@/lib/domain/quantiles';
import { type TimeWindow, endOf, runTimeOf, startOf, waitOf } from '@/lib/domain/run-interval';
import { type Occupancy, intervalStarts, occupancyAt } from './line-history';
import { type RunKind, kindKey, kindOf } from './run-kind';

export interface Interval extends Occupancy {
  /** The slot time that was used from `time` until the next interval. */
  readonly heldMs: number;
}

export interface Usage extends RunKind {
  readonly runs: number;
  readonly heldMs: number;
}

/** The `max_concurrency` of a line's newest run, from `from` on. */
export interface JobLimitStep {
  readonly from: number;
  readonly limit: number;
}

/** What a line did in a window. */
export interface LineSummary {
  readonly intervals: readonly Interval[];
  /** Of the jobs that started in the window. */
  readonly waitMs: Spread | null;
  /** Of the runs that ended in the window. */
  readonly runMs: Spread | null;
  readonly started: number;
  readonly abortedWaiting: number;
  readonly usage: readonly Usage[];
  readonly jobLimits: readonly JobLimitStep[];
}

/** The same for a part of a window, in a form that can be stored and added to the next part. */
export interface LinePart extends Pick<LineSummary, 'started' | 'abortedWaiting' | 'jobLimits'> {
  /** Each interval's time, peak running, peak waiting and slot time. */
  readonly intervals: readonly (readonly [number, number, number, number])[];
  /** The limit of the newest run that was already there. */
  readonly carriedLimit: number | null;
  readonly waits: readonly number[];
  readonly runTimes: readonly number[];
  /** A kind's key, its runs that started here, those that already held a slot, and their slot time. */
  readonly usage: readonly (readonly [string, number, number, number])[];
}

/** `runs` are Plank's jobs of one line. `times` are where the intervals begin, and only the last part has its end. */
export function linePart(
  runs: readonly Job[],
  window: TimeWindow,
  times: readonly number[],
  isLast: boolean,
): LinePart {
  const lastMoment = isLast ? window.to : window.to - 1;
  const within = (time: number): boolean => time >= window.from && time <= lastMoment;
  const starts = Float64Array.from(times);
  const held = times.map(() => 0);
  const usage = new Map<string, [string, number, number, number]>();
  const waits: number[] = [];
  const runTimes: number[] = [];
  let started = 0;
  let abortedWaiting = 0;
  for (const job of runs) {
    const [start, end, wait, runTime] = [startOf(job), endOf(job), waitOf(job), runTimeOf(job)];
    if (within(end) && runTime !== null) runTimes.push(runTime);
    if (within(end) && start === null && job.state === 'aborted') abortedWaiting++;
    if (start === null || start > lastMoment || (start < window.from && end <= window.from)) continue;
    if (within(start)) started++;
    if (within(start) && wait !== null) waits.push(wait);

    const [from, to] = [Math.max(start, window.from), Math.min(end, window.to)];
    const key = kindKey(job);
    const used = usage.get(key) ?? [key, 0, 0, 0];
    used[within(start) ? 1 : 2]++;
    used[3] += to - from;
    usage.set(key, used);
    for (let at = Math.max(0, countUpTo(starts, from) - 1); (times[at] ?? Infinity) < to; at++) {
      const used = Math.min(to, times[at + 1] ?? to) - Math.max(from, times[at] as number);
      held[at] = (held[at] as number) + used;
    }
  }
  const intervals = occupancyAt(runs, { from: window.from, to: lastMoment }, times).map(
    ({ time, running, waiting }, at) => [time, running, waiting, held[at] as number] as const,
  );
  const present = runs.filter((job) => job.createdAt <= lastMoment && endOf(job) >= window.from).sort(byAge);
  const jobLimits = present
    .filter(({ createdAt }) => within(createdAt))
    .map(({ createdAt, maxConcurrency }) => ({ from: createdAt, limit: maxConcurrency }));
  const carriedLimit = present.findLast(({ createdAt }) => !within(createdAt))?.maxConcurrency ?? null;
  return {
    intervals,
    waits,
    runTimes,
    started,
    abortedWaiting,
    usage: [...usage.values()],
    jobLimits: withoutRepeats(jobLimits),
    carriedLimit,
  };
}

const withoutRepeats = (steps: readonly JobLimitStep[]): JobLimitStep[] =>
  steps.filter(({ limit }, at) => limit !== steps[at - 1]?.limit);

/** `parts` follow one another. */
export function joinParts(parts: readonly LinePart[]): LineSummary {
  const usage = new Map<string, { runs: number; heldMs: number }>();
  parts.forEach((part, at) => {
    for (const [key, started, carried, heldMs] of part.usage) {
      const sum = usage.get(key) ?? { runs: 0, heldMs: 0 };
      sum.runs += started + (at === 0 ? carried : 0);
      sum.heldMs += heldMs;
      usage.set(key, sum);
    }
  });
  const [from, limit] = [parts[0]?.intervals[0]?.[0] ?? 0, parts[0]?.carriedLimit ?? null];
  const carried = limit === null ? [] : [{ from, limit }];
  const all = (field: 'waits' | 'runTimes'): number[] =>
    ([] as number[]).concat(...parts.map((part) => part[field]));
  return {
    intervals: parts.flatMap(({ intervals }) =>
      intervals.map(([time, running, waiting, heldMs]) => ({ time, running, waiting, heldMs })),
    ),
    waitMs: spreadOf(all('waits')),
    runMs: spreadOf(all('runTimes')),
    started: parts.reduce((sum, { started }) => sum + started, 0),
    abortedWaiting: parts.reduce((sum, { abortedWaiting }) => sum + abortedWaiting, 0),
    usage: Array.from(usage, ([key, sum]) => ({ ...kindOf(key), ...sum })),
    jobLimits: withoutRepeats([...carried, ...parts.flatMap(({ jobLimits }) => jobLimits)]),
  };
}

/** A summary in equal intervals, of a window that includes its end. */
export function summaryOf(runs: readonly Job[], { from, to }: TimeWindow, intervals: number): LineSummary {
  return joinParts([linePart(runs, { from, to }, intervalStarts({ from, to }, intervals), true)]);
}

/** Joins neighbouring intervals, as evenly as whole ones allow, until there are no more than `most`. */
export function coarsened(intervals: readonly Interval[], most: number): Occupancy[] {
  const length = Math.min(most, intervals.length);
  const firstOf = (at: number): number => Math.floor((at * intervals.length) / length);
  return Array.from({ length }, (_, at) => {
    const some = intervals.slice(firstOf(at), firstOf(at + 1));
    return {
      time: (some[0] as Interval).time,
      running: Math.max(...some.map(({ running }) => running)),
      waiting: Math.max(...some.map(({ waiting }) => waiting)),
    };
  });
}
