import { jobGate, queueGate } from '@/lib/admission/gates';
import { firingsOf } from '@/lib/domain/cron-times';
import { Heap } from '@/lib/domain/heap';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { Schedule } from '@/lib/domain/schedule';
import { MINUTE, SECOND } from '@/lib/domain/time';

/** A run that wants a slot of the queue, whoever created it. */
export interface QueuedRun {
  readonly name: string;
  readonly maxConcurrency: number;
  readonly createdAt: number;
  /** Set if it holds its slot from the beginning. */
  readonly startedAt: number | null;
  /** Infinity if it never ends. */
  readonly runMs: number;
  /** It keeps its place in line, and Plank never starts it. */
  readonly abandoned?: boolean;
}

export interface Periodic {
  readonly name: string;
  readonly schedule: Schedule;
  readonly maxConcurrency: number;
  readonly runMs: number;
  /** One of the other runs if it is active in the queue. Otherwise its end, which may be still to come. */
  readonly lastRun: QueuedRun | { readonly createdAt: number; readonly completedAt: number } | null;
}

/** A time at which a periodic is due. */
export interface DueRun<Job extends Periodic = Periodic> {
  readonly periodic: Job;
  readonly at: number;
  /** Null if Horologium skips it, because the last run has not ended. */
  readonly run: QueuedRun | null;
}

export interface ScheduleInput<Job extends Periodic = Periodic> {
  /** Of those that are due together, the first gets a slot first. */
  readonly periodics: readonly Job[];
  readonly others: readonly QueuedRun[];
  readonly capacity: number | null;
  readonly window: TimeWindow;
}

export interface PlayedSchedule<Job extends Periodic = Periodic> {
  /** In order of time. */
  readonly due: readonly DueRun<Job>[];
  /** When each run takes its slot. One that never does is missing. */
  readonly starts: ReadonlyMap<QueuedRun, number>;
  /** Earlier than the window's end if too many runs were due. */
  readonly until: number;
}

const MAX_DUE_RUNS = 20_000;
/** How often Horologium looks at its periodics. */
const TICK = MINUTE;

/** The first of Horologium's ticks at or after `time`, given that it created a run on the one at `createdAt`. */
const tickFrom = (createdAt: number, time: number): number =>
  createdAt + Math.max(1, Math.ceil((time - createdAt) / TICK)) * TICK;

/** Gives the firing after a time. It is null for an interval, whose next run depends on when the last one ends. */
function firingFinder({ schedule, lastRun }: Periodic, window: TimeWindow): (() => number) | null {
  if (schedule.kind === 'cron') {
    const firings = firingsOf(schedule.cron, window).values();
    return () => firings.next().value ?? Infinity;
  }
  if (schedule.kind !== 'every') return null;
  // It counts from when Horologium started, of which the last run is the only trace.
  const step = Math.max(TICK, schedule.ms);
  const origin = lastRun?.createdAt ?? window.from;
  let steps = lastRun ? Math.max(1, Math.floor((window.from - origin) / step) + 1) : 0;
  return () => origin + step * steps++;
}

/** Starts every waiting run that passes its gates, and leaves the rest in `waiting`, which is oldest first. */
function admit(
  waiting: QueuedRun[],
  running: Set<QueuedRun>,
  capacity: number | null,
  start: (run: QueuedRun) => void,
): void {
  const secondOf = ({ createdAt }: QueuedRun): number => Math.floor(createdAt / SECOND);
  const passedOver: QueuedRun[] = [];
  let seen = 0;
  for (const run of waiting) {
    const older = passedOver.filter((other) => secondOf(other) < secondOf(run));
    if (queueGate(capacity, { running: running.size, older: older.length })) break;
    seen++;
    const sameName = (runs: Iterable<QueuedRun>): number =>
      [...runs].filter(({ name }) => name === run.name).length;
    const held =
      run.abandoned ||
      (run.maxConcurrency > 0 &&
        jobGate(run.maxConcurrency, { running: sameName(running), older: sameName(older) }));
    if (held) passedOver.push(run);
    else start(run);
  }
  waiting.splice(0, seen, ...passedOver);
}

/** Plays Horologium and Plank forward together: a run that waits ends later, and so can cost the next firing. */
export function playSchedule<Job extends Periodic>(input: ScheduleInput<Job>): PlayedSchedule<Job> {
  const { periodics, capacity, window } = input;
  const due: DueRun<Job>[] = [];
  const starts = new Map<QueuedRun, number>();
  const waiting: QueuedRun[] = [];
  const running = new Set<QueuedRun>();
  const started: QueuedRun[] = [];
  const [ends, dueTimes] = [new Heap(), new Heap()];
  const nextFirings = periodics.map((periodic) => firingFinder(periodic, window));
  /** When each periodic's last run ends. It is Infinity while that run waits. */
  const busyUntil = periodics.map(() => -Infinity);
  const periodicOf = new Map<QueuedRun, number>();
  let until = window.to;

  const setDue = (index: number, time: number): void => {
    if (time <= window.to) dueTimes.push(Math.max(time, window.from), index);
  };
  const setLastRun = (index: number, createdAt: number, end: number): void => {
    const { schedule } = periodics[index] as Job;
    busyUntil[index] = end;
    if (schedule.kind === 'interval')
      setDue(index, tickFrom(createdAt, Math.max(end, createdAt + schedule.ms)));
    if (schedule.kind === 'minimum_interval')
      setDue(index, tickFrom(createdAt, end + Math.max(0, schedule.ms)));
  };
  const start = (run: QueuedRun, time: number): void => {
    const end = time + run.runMs;
    starts.set(run, time);
    running.add(run);
    if (end < Infinity) ends.push(Math.max(end, window.from), started.push(run) - 1);
    const index = periodicOf.get(run);
    if (index !== undefined) setLastRun(index, run.createdAt, end);
  };
  const awaitRun = (index: number, run: QueuedRun): void => {
    periodicOf.set(run, index);
    busyUntil[index] = Infinity;
  };

  // 1. Begin from each periodic's last run, and from the runs that hold slots.
  periodics.forEach(({ lastRun }, index) => {
    const nextFiring = nextFirings[index];
    if (nextFiring) setDue(index, nextFiring());
    if (lastRun && 'completedAt' in lastRun) setLastRun(index, lastRun.createdAt, lastRun.completedAt);
    else if (lastRun) awaitRun(index, lastRun);
    else if (!nextFiring) setDue(index, window.from);
  });
  for (const run of input.others) if (run.startedAt !== null) start(run, run.startedAt);
  const arrivals = input.others
    .filter(({ startedAt }) => startedAt === null)
    .sort((a, b) => a.createdAt - b.createdAt);

  // 2. Go from event to event. Past the window nothing more is due, and the runs that wait are played out.
  for (let arrived = 0; ;) {
    const next = Math.min(arrivals[arrived]?.createdAt ?? Infinity, ends.firstKey, dueTimes.firstKey);
    if (next === Infinity) return { due, starts, until };
    const time = Math.max(next, window.from);
    while (ends.firstKey <= time) running.delete(started[ends.pop()] as QueuedRun);
    while ((arrivals[arrived]?.createdAt ?? Infinity) <= time) waiting.push(arrivals[arrived++] as QueuedRun);
    const dueNow: number[] = [];
    while (dueTimes.firstKey <= time) dueNow.push(dueTimes.pop());
    for (const index of time > until ? [] : dueNow.sort((a, b) => a - b)) {
      const periodic = periodics[index] as Job;
      const { name, maxConcurrency, runMs } = periodic;
      const skipped = (busyUntil[index] as number) > time;
      const run = skipped ? null : { name, maxConcurrency, createdAt: time, startedAt: null, runMs };
      due.push({ periodic, at: time, run });
      setDue(index, nextFirings[index]?.() ?? Infinity);
      if (!run) continue;
      awaitRun(index, run);
      waiting.push(run);
    }
    if (due.length >= MAX_DUE_RUNS) until = Math.min(until, time);
    admit(waiting, running, capacity, (run) => start(run, time));
  }
}

/** How long each run that is due and starts has to wait. */
export const waitsOf = ({ due, starts }: PlayedSchedule): number[] =>
  due.flatMap(({ at, run }) => {
    const start = run && starts.get(run);
    return typeof start === 'number' ? [start - at] : [];
  });
