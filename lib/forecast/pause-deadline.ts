import type { LineStatus } from '@/lib/admission/line-status';
import { type Job, isRunning } from '@/lib/domain/job';
import { CONFIG_RELOAD } from '@/lib/domain/limits';
import type { LineRef } from '@/lib/domain/line';
import { type Range, quantile, rangeOfSorted } from '@/lib/domain/quantiles';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { FinishForecast, FinishRange } from './finish-forecasts';
import { type ForecastInput, type GroupForecast, SIMULATIONS, clockStep, forecastTask } from './forecast';
import { groupOfLine } from './groups';
import { mix, toFraction } from './hash';
import { firstLateRunOf, usualTurnaround } from './pause-limit';
import { recentOf } from './recent-runs';
import { anyRunTime } from './run-model';
import { ENOUGH_OWN_RUNS, runsOf } from './run-times';
import { runToEnd } from './simulate';
import { latestOf, rangeOf } from './simulated-times';
import { type NoForecast, type NoForecastReason, noForecast } from './start-forecasts';

export type PauseDeadline =
  | { readonly kind: 'forecast'; readonly pauseBy: number }
  /** `idleBy` is for acting now. It includes the runs that start before Plank has a pause, and all that wait under a limit. */
  | { readonly kind: 'too-late'; readonly idleBy: Range }
  | NoForecast;

/** The runs that Horologium will create in a queue. */
export interface KnownSchedule {
  /** Each has the run times of its job, shortest first. They are empty if it has never run. */
  readonly runs: readonly { readonly at: number; readonly runTimes: Float64Array }[];
  /** The jobs that start at no other time. */
  readonly completeFor: ReadonlySet<string>;
}

export const NO_SCHEDULE: KnownSchedule = { runs: [], completeFor: new Set() };

const RISK = 0.1;
/** Each simulation is used several times, with other new runs. */
const ROUNDS = 4 * SIMULATIONS;
/** A waiting job with one of these reasons stays where it is, pause or no pause. */
const NEVER_STARTS: readonly NoForecastReason[] = ['queue-paused', 'queue-undefined', 'not-queued'];

/**
 * The latest time to merge a pause so that the line is idle at `maintenanceAt` nine times in ten.
 * For a job's limit, it is the latest time at which a run may be created.
 * A caller that has the forecast of the line's group can pass it, which saves simulating it again.
 */
export function pauseDeadline(
  input: ForecastInput,
  line: LineRef,
  maintenanceAt: number,
  schedule: KnownSchedule = NO_SCHEDULE,
  { finishes }: GroupForecast = runToEnd(forecastTask(input, groupOfLine(input.admission, line)).run()),
): PauseDeadline {
  const now = clockStep(input.now);
  const status = input.admission.line(line);
  const active: FinishRange[] = [];
  for (const job of [...status.running, ...status.waiting]) {
    const finish = finishes.get(job.id) as FinishForecast;
    if (finish.kind === 'forecast') active.push(finish);
    else if (isRunning(job) || !NEVER_STARTS.includes(finish.why))
      return noForecast(finish.why, finish.cause ?? job);
  }
  const closed = status.state === 'paused' || status.state === 'undefined';
  const finished = recentOf(input.finishedRuns(line));
  if (!closed && runsOf(finished).count < ENOUGH_OWN_RUNS) return noForecast('little-history');
  if (line.kind === 'job')
    return stopDeadline(status, finished, active, { from: now, to: maintenanceAt }, input.now);
  const soonest = now + CONFIG_RELOAD;
  const freeAt = firstFreeSlots(active, status, now);
  const unscheduled = finished.filter(({ name }) => !schedule.completeFor.has(name));
  const newRuns =
    closed || runsOf(unscheduled).count === 0
      ? () => []
      : newRunsOf(status, unscheduled, freeAt, { from: now, to: maintenanceAt });
  const lastFreeAt = Math.max(...freeAt);
  const due = (closed ? [] : schedule.runs).filter(({ at, runTimes }) => {
    const longest = runTimes.at(-1);
    return longest !== undefined && (at < soonest || Math.max(at, lastFreeAt) + longest > maintenanceAt);
  });
  const knownRuns = (round: number): TimeWindow[] => [
    ...active.map(({ starts, ends }) => ({
      from: starts[round % SIMULATIONS] as number,
      to: ends[round % SIMULATIONS] as number,
    })),
    ...due.map(({ at, runTimes }, draw) => {
      const from = Math.max(at, freeAt[round % SIMULATIONS] as number);
      return { from, to: from + quantile(runTimes, toFraction(mix(-round - 1, draw))) };
    }),
  ];
  // However quiet the line has been, this leaves time for one run that starts at the last moment.
  const lastSafe = maintenanceAt - (closed ? 0 : quantile(runsOf(finished).sorted, 0.9));

  // In each round, the pause has to be in force before the first run that would end too late has started.
  const inForceBy = new Float64Array(ROUNDS).map((_, round) => {
    let first = Infinity;
    for (const { from, to } of knownRuns(round)) if (to > maintenanceAt) first = Math.min(first, from);
    for (const { from, to } of newRuns(round, Math.min(first, Math.max(lastSafe, soonest)))) {
      if (to > maintenanceAt) return from;
    }
    return first;
  });
  inForceBy.sort();
  if (quantile(inForceBy, RISK) >= soonest && maintenanceAt >= now) {
    // A record holds too few of the rarest long runs, so half of the risk is kept in reserve for them.
    const safe = quantile(inForceBy, RISK / 2);
    return {
      kind: 'forecast',
      pauseBy: Math.max(input.now, Math.floor(Math.min(safe, lastSafe) - CONFIG_RELOAD)),
    };
  }

  const idleAt = new Float64Array(ROUNDS).map((_, round) =>
    [...knownRuns(round), ...newRuns(round, soonest)].reduce(
      (last, { from, to }) => (from < soonest ? Math.max(last, to) : last),
      now,
    ),
  );
  return { kind: 'too-late', idleBy: rangeOfSorted(idleAt.sort()) };
}

/** Stopping a job's trigger needs nothing from Plank, and holds back no run that waits. */
function stopDeadline(
  status: LineStatus,
  finished: readonly Job[],
  active: readonly FinishRange[],
  window: TimeWindow,
  now: number,
): PauseDeadline {
  const firstLateRun = firstLateRunOf(status, finished, active, window, longestRunOf(finished));
  const stopBy = new Float64Array(ROUNDS).map((_, round) => firstLateRun(round)).sort();
  if (quantile(stopBy, RISK) === -Infinity) {
    const ends = [new Float64Array(SIMULATIONS).fill(window.from), ...active.map(({ ends }) => ends)];
    return { kind: 'too-late', idleBy: rangeOf(latestOf(ends)) };
  }
  const safe = Math.min(quantile(stopBy, RISK / 2), window.to - usualTurnaround(finished));
  return { kind: 'forecast', pauseBy: Math.max(now, Math.floor(safe)) };
}

/** The longest that a new run may take. */
function longestRunOf(finished: readonly Job[]): number {
  const runs = runsOf(finished);
  const timeoutMs = Math.max(quantile(runs.sorted, 1), ...finished.map((job) => job.timeoutMs || Infinity));
  return Math.min(timeoutMs, anyRunTime(runs, 1));
}

/** The runs of jobs that are yet to be created, as a Poisson process. Those that cannot outlast the window are left out. */
function newRunsOf(
  status: LineStatus,
  finished: readonly Job[],
  freeAt: Float64Array,
  window: TimeWindow,
): (round: number, startedBefore: number) => Iterable<TimeWindow> {
  const runs = runsOf(finished);
  const rate = startRate(status, finished, window.from);
  const longestMs = longestRunOf(finished);

  return function* (round, startedBefore) {
    let from = Math.max(window.to - longestMs, freeAt[round % SIMULATIONS] as number);
    for (let draw = 0; ; draw += 2) {
      from -= Math.log(1 - toFraction(mix(round + 1, draw))) / rate;
      if (from >= startedBefore) return;
      yield { from, to: from + Math.min(longestMs, anyRunTime(runs, toFraction(mix(round + 1, draw + 1)))) };
    }
  };
}

/** Starts in each millisecond: as on record, or as fast as slots free if the line has a backlog. */
function startRate({ capacity, waiting }: LineStatus, finished: readonly Job[], now: number): number {
  const { sorted, count } = runsOf(finished);
  const meanMs = Math.max(MINUTE, sorted.reduce((sum, ms) => sum + ms, 0) / count);
  const since = finished.reduce((first, job) => Math.min(first, job.createdAt), now - meanMs);
  const usual = count / (now - since);
  if (capacity === null || capacity < 0) return usual;
  // A vast limit is no real one, so a backlog is taken to fill at most as many slots as it has jobs.
  return Math.min(capacity / meanMs, Math.max(usual, waiting.length / meanMs));
}

/** For each simulation, when the active jobs first leave a slot to a job that is yet to be created. */
function firstFreeSlots(active: readonly FinishRange[], { capacity }: LineStatus, now: number): Float64Array {
  const freeAt = new Float64Array(SIMULATIONS).fill(now);
  if (capacity === null || capacity <= 0 || active.length < capacity) return freeAt;
  return freeAt.map(
    (_, at) =>
      Float64Array.from(active, ({ ends }) => ends[at] as number)
        .sort()
        .at(-capacity) as number,
  );
}
