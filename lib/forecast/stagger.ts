import { firingDays, startOfDay } from '@/lib/domain/cron-times';
import { type Spread, spreadOf } from '@/lib/domain/quantiles';
import type { Cron, CronSchedule } from '@/lib/domain/schedule';
import { DAY, HOUR, MINUTE } from '@/lib/domain/time';
import { type Periodic, playSchedule, waitsOf } from './play-schedule';
import { MINUTES_IN_DAY, minutesOfDay, shiftCron, withTimesOf } from './shift-cron';

export interface StaggerInput<Job extends Periodic> {
  readonly periodics: readonly Job[];
  /** The periodics that may move. Those of a group have one schedule, as the shards of a test do. */
  readonly groups: readonly (readonly Job[])[];
  readonly capacity: number;
  readonly now: number;
}

export interface WeekFigures {
  readonly runs: number;
  readonly skipped: number;
  readonly waitMs: Spread | null;
  readonly totalWaitMs: number;
}

export interface Staggering<Job extends Periodic> {
  readonly moves: ReadonlyMap<readonly Job[], CronSchedule>;
  /** Null if no run time is known. */
  readonly waits: { readonly before: WeekFigures; readonly after: WeekFigures } | null;
}

/** Two weeks hold a whole number of both weeks and alternate days, so their end can be joined to their start. */
const CYCLE_DAYS = 14;
const CYCLE = CYCLE_DAYS * MINUTES_IN_DAY;
const MAX_PASSES = 3;
/** A cron that fires more often than this has too little room to move. */
const MAX_FIRINGS_IN_DAY = 48;
/** Room is left for a run to take this many times as long as usual, if the day has that much. */
const MARGINS = [1.25, 1];
const WORTHWHILE = { longestWait: 5 * MINUTE, share: 0.8 };

/** One cron's runs, in minutes from the start of the cycle. */
interface Placement<Job> {
  readonly group: readonly Job[];
  readonly schedule: CronSchedule;
  readonly days: readonly number[];
  readonly length: number;
  cron: Cron;
}

const startsOf = (days: readonly number[], cron: Cron): number[] => {
  const minutes = minutesOfDay(cron);
  return days.flatMap((day) => minutes.map((minute) => day + minute));
};

function placementOf<Job extends Periodic>(
  group: readonly Job[],
  now: number,
  lengthOf: (job: Job) => number,
): Placement<Job>[] {
  const schedule = group[0]?.schedule;
  if (schedule?.kind !== 'cron') return [];
  const from = startOfDay(now);
  const days = firingDays(schedule.cron, { from, to: from + (CYCLE_DAYS - 1) * DAY }).map(
    (day) => (day - from) / MINUTE,
  );
  const starts = startsOf(days, schedule.cron);
  // A periodic never overlaps itself, so on average it is busy for no longer than its period.
  const length = Math.ceil(Math.min(Math.max(...group.map(lengthOf)) / MINUTE, CYCLE / starts.length));
  return starts.length > 0 ? [{ group, schedule, days, length, cron: schedule.cron }] : [];
}

/** When an interval's runs are due in the cycle, if it keeps the rhythm of its last run. */
function intervalStarts({ schedule, lastRun, runMs }: Periodic, now: number): number[] {
  if (schedule.kind === 'cron' || !lastRun) return [];
  const step = Math.max(MINUTE, runMs, schedule.ms + (schedule.kind === 'minimum_interval' ? runMs : 0));
  const [from, starts] = [startOfDay(now), [] as number[]];
  // A run that is overdue is created at once.
  const next = Math.max(now, lastRun.createdAt + step);
  for (let at = next - Math.floor((next - from) / step) * step; at < from + CYCLE * MINUTE; at += step)
    starts.push(Math.floor((at - from) / MINUTE));
  return starts;
}

/** Round shifts of up to a day either way, the smallest first and later before earlier. */
function shiftsFor(length: number): number[] {
  const step = length >= 30 ? 15 : 5;
  return Array.from({ length: MINUTES_IN_DAY / step - 1 }, (_, at) => (at + 1) * step).flatMap((shift) => [
    shift,
    -shift,
  ]);
}

/** Moves one cron at a time to where it overfills the queue least, until none can do better. */
function spreadOut<Job extends Periodic>(
  { periodics, groups, capacity, now }: StaggerInput<Job>,
  lengthOf: (job: Job) => number,
): Staggering<Job>['moves'] {
  const mayMove = new Set(groups.flat());
  const fixed = periodics
    .filter((job) => !mayMove.has(job))
    .flatMap((job) => placementOf([job], now, lengthOf));
  const movable = groups.flatMap((group) => placementOf(group, now, lengthOf));
  const load = new Int32Array(CYCLE);
  const addRuns = (starts: readonly number[], length: number, runs: number): void => {
    for (const start of starts)
      for (let minute = start; minute < start + length; minute++)
        load[minute % CYCLE] = (load[minute % CYCLE] as number) + runs;
  };
  const addLoad = ({ days, cron, length, group }: Placement<Job>, sign: number): void =>
    addRuns(startsOf(days, cron), length, sign * group.length);
  for (const job of periodics) {
    const starts = intervalStarts(job, now);
    addRuns(starts, Math.ceil(Math.min(lengthOf(job) / MINUTE, CYCLE / starts.length)), 1);
  }
  for (const placement of [...fixed, ...movable]) addLoad(placement, 1);

  const excessUpTo = new Float64Array(2 * CYCLE + 1);
  function moveToBest(placement: Placement<Job>): boolean {
    const { days, length, group, schedule, cron: present } = placement;
    addLoad(placement, -1);
    for (let minute = 0; minute < 2 * CYCLE; minute++) {
      const excess = Math.max(0, (load[minute % CYCLE] as number) + group.length - capacity);
      excessUpTo[minute + 1] = (excessUpTo[minute] as number) + excess;
    }
    const costOf = (cron: Cron): number =>
      startsOf(days, cron).reduce(
        (sum, start) => sum + (excessUpTo[start + length] as number) - (excessUpTo[start] as number),
        0,
      );
    let least = costOf(present);
    for (const shift of [0, ...shiftsFor(length)]) {
      if (least === 0) break;
      const cron = shiftCron(schedule.cron, shift);
      const cost = cron ? costOf(cron) : Infinity;
      if (cron && cost < least) [least, placement.cron] = [cost, cron];
    }
    addLoad(placement, 1);
    return placement.cron !== present;
  }

  // Short jobs move first, as they fit into more gaps. Of equal ones, the first that is defined keeps its time.
  const candidates = movable
    .filter(({ cron }) => minutesOfDay(cron).length <= MAX_FIRINGS_IN_DAY)
    .reverse()
    .sort((a, b) => a.length - b.length);
  for (let pass = 0; pass < MAX_PASSES; pass++) if (!candidates.map(moveToBest).includes(true)) break;
  return new Map(
    movable
      .filter(({ cron, schedule }) => minutesOfDay(cron).join() !== minutesOfDay(schedule.cron).join())
      .map(({ group, schedule, cron }) => [group, withTimesOf(schedule, cron)]),
  );
}

/** A week from an empty queue, so that today's backlog does not hide what the schedules do. */
function weekWith<Job extends Periodic>(
  { periodics, capacity, now }: StaggerInput<Job>,
  moves: Staggering<Job>['moves'],
): WeekFigures {
  const moved = new Map([...moves].flatMap(([group, schedule]) => group.map((job) => [job, schedule])));
  const from = now - (now % HOUR);
  const played = playSchedule({
    periodics: periodics.map((job) => ({
      ...job,
      schedule: moved.get(job) ?? job.schedule,
      lastRun: job.lastRun && {
        createdAt: job.lastRun.createdAt,
        completedAt: Math.min(from, job.lastRun.createdAt + job.runMs),
      },
    })),
    others: [],
    capacity,
    window: { from, to: from + 7 * DAY },
  });
  const waits = waitsOf(played);
  return {
    runs: waits.length,
    skipped: played.due.filter(({ run }) => !run).length,
    waitMs: spreadOf(waits),
    totalWaitMs: waits.reduce((sum, wait) => sum + wait, 0),
  };
}

const meanWait = ({ totalWaitMs, runs }: WeekFigures): number => totalWaitMs / Math.max(1, runs);

/** Either waits or skipped runs must fall clearly, and the other must not rise. */
const isBetter = (after: WeekFigures, before: WeekFigures): boolean =>
  after.skipped <= before.skipped &&
  meanWait(after) <= meanWait(before) &&
  (meanWait(after) < WORTHWHILE.share * meanWait(before) ||
    after.skipped < WORTHWHILE.share * before.skipped);

/** Other times for crons that collide, at the same frequencies. Null unless playing them shows shorter waits. */
export function stagger<Job extends Periodic>(input: StaggerInput<Job>): Staggering<Job> | null {
  const before = weekWith(input, new Map());
  if ((before.waitMs?.max ?? 0) < WORTHWHILE.longestWait) return null;
  let best: Staggering<Job> | null = null;
  for (const margin of MARGINS) {
    const moves = spreadOut(input, ({ runMs }) => runMs * margin);
    const after = weekWith(input, moves);
    if (isBetter(after, best?.waits?.after ?? before)) best = { moves, waits: { before, after } };
    if (best?.waits?.after.totalWaitMs === 0) break;
  }
  return best;
}

/** With no run times, only crons of the same minute are known to collide. Those are put an hour apart. */
export function staggerWithoutRunTimes<Job extends Periodic>(
  input: StaggerInput<Job>,
): Staggering<Job> | null {
  const colliding = [...spreadOut(input, () => MINUTE).keys()];
  const moves = spreadOut({ ...input, groups: colliding }, () => HOUR);
  return moves.size > 0 ? { moves, waits: null } : null;
}
