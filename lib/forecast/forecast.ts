import { type Admission, type Verdict, mayStart } from '@/lib/admission/admit';
import { globalGate } from '@/lib/admission/gates';
import { configDeadline } from '@/lib/admission/stall';
import { oncePer } from '@/lib/domain/collections';
import { isPlankJob } from '@/lib/domain/job';
import { lineKey } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { SECOND } from '@/lib/domain/time';
import { jobsPerMoment, scoreOf, wideningsFor } from './calibration';
import { fingerprintOf } from './fingerprint';
import { type FinishForecast, finishForecastOf } from './finish-forecasts';
import { type Group, isInLine } from './groups';
import { type LineForecast, lineTimesOf } from './line-forecasts';
import type { RunHistory } from './run-times';
import { simulate } from './simulate';
import { capacitiesOf, simulatedJobs } from './simulation-input';
import {
  JOBS_PER_SLICE,
  type NoForecastReason,
  type StartForecast,
  closedQueueReason,
  noForecast,
  runsShowingStarts,
  startForecastsOf,
} from './start-forecasts';
import { typicalFuture } from './typical-future';

export interface ForecastInput extends RunHistory {
  readonly admission: Admission;
  readonly now: number;
}

export interface GroupForecast {
  /** For each waiting job of the group, by id. */
  readonly starts: ReadonlyMap<string, StartForecast>;
  /** For each running and waiting job of the group, by id. */
  readonly finishes: ReadonlyMap<string, FinishForecast>;
  /** For each line of the group, by `lineKey`. */
  readonly lines: ReadonlyMap<string, LineForecast>;
  /** One future that keeps to the limits and lies close to the p50s, by id. A job with no finish is absent. */
  readonly typical: ReadonlyMap<string, TimeWindow>;
}

export interface ForecastTask {
  /** The group's key. */
  readonly key: string;
  /** Equal fingerprints give equal answers. */
  readonly fingerprint: string;
  /** Yields every few milliseconds. */
  run(): Generator<void, GroupForecast>;
}

/** The clock is rounded down to this, so that replicas agree and figures hold still. */
export const CLOCK_STEP = 30 * SECOND;
export const SIMULATIONS = 50;
/** The most waiting jobs of one group that are played forward. */
export const MAX_WAITING = 10_000;

const LINES_PER_SLICE = 100;

export const clockStep = (now: number): number => Math.floor(now / CLOCK_STEP) * CLOCK_STEP;

/** Whether the global limit is reached, or would stop one of the jobs that are about to start. */
export function hitsGlobalLimit({ lines, limits }: Admission, starting: number): boolean {
  return globalGate(limits.global.value, lines.all.running.length + Math.max(0, starting - 1)) !== null;
}

export const isAtGlobalLimit = oncePer(
  (admission: Admission) =>
    admission.limits.global.value > 0 &&
    hitsGlobalLimit(admission, admission.frontVerdicts().filter(mayStart).length),
);

/** The forecast of one group, as work that has yet to be done. */
export function forecastTask(given: ForecastInput, group: Group): ForecastTask {
  const { admission, now, ...history } = given;
  const { limits, lines } = admission;
  const step = clockStep(now);
  const capacityOf = capacitiesOf(limits);
  const verdicts = group.verdicts();
  const atGlobalLimit = isAtGlobalLimit(admission);
  const limitUnknown = verdicts.some(({ reason }) => reason === 'limit-unknown');

  const whyNoForecast = (verdict: Verdict): NoForecastReason | null => {
    if (!isInLine(verdict) || verdict.reason === 'abandoned') return 'not-queued';
    if (limitUnknown) return 'limit-unknown';
    const closed = closedQueueReason(verdict.job, { capacityOf });
    if (closed || verdict.reason === 'stalled') return closed ?? 'stalled';
    return atGlobalLimit ? 'global-limit' : null;
  };
  const needsSimulation = verdicts.some((verdict) => whyNoForecast(verdict) === null);

  function* run(): Generator<void, GroupForecast> {
    // 1. Play the group forward. Running jobs end in the same way whether or not anything can start.
    const inLine = needsSimulation ? verdicts.filter(isInLine).slice(0, MAX_WAITING) : [];
    const graceUntil = new Map(
      inLine
        .filter(({ grace }) => grace === 'limit-changed')
        .map(({ job }) => [job, configDeadline(job, limits, lines)]),
    );
    const holders = group.holders.filter((job) => isPlankJob(job, limits.namespace));
    const active = simulatedJobs(holders, inLine);
    const widenings = yield* wideningsFor(given, active.jobs);
    // Node 20 gives each object that begins with a spread and then grows a layout of its own, which slows its readers.
    const input = { graceUntil, capacityOf, lines, widenings, now: step, ...history, ...active };
    const simulated = yield* simulate(input, SIMULATIONS);

    // 2. Give each waiting job its start, or the reason for none.
    const forecasts = yield* startForecastsOf(input, simulated);
    const forecastOf = (verdict: Verdict): StartForecast => {
      const why = whyNoForecast(verdict);
      if (why) return noForecast(why);
      const forecast = forecasts.get(verdict.job) ?? noForecast('too-far');
      const unproven = forecast.kind === 'forecast' && runsShowingStarts(verdict.job, history) === 0;
      return unproven ? noForecast('little-history') : forecast;
    };
    const starts = new Map<string, StartForecast>();
    const finishes = new Map<string, FinishForecast>();
    for (const verdict of verdicts) {
      const start = forecastOf(verdict);
      starts.set(verdict.job.id, start);
      if (start.kind === 'none') finishes.set(verdict.job.id, start);
      if (starts.size % JOBS_PER_SLICE === 0) yield;
    }

    // 3. Give each job its finish. Another agent's running job is not simulated, and keeps this first answer.
    for (const { id } of group.holders) finishes.set(id, noForecast('not-queued'));
    const simulatedStarts = new Map<string, Float64Array>();
    for (const [index, job] of input.jobs.entries()) {
      if (index % JOBS_PER_SLICE === JOBS_PER_SLICE - 1) yield;
      const start = starts.get(job.id);
      if (start?.kind === 'none') continue;
      if (start) simulatedStarts.set(job.id, simulated.rawStartsOf(index));
      finishes.set(job.id, finishForecastOf(input, simulated, index, start?.samples ?? 0));
    }

    // 4. Sum up each line, and pick one future to draw.
    const lineForecasts = new Map<string, LineForecast>();
    for (const line of group.lines) {
      const times = lineTimesOf(line, { starts, simulatedStarts, finishes, widenings, now: step });
      lineForecasts.set(lineKey(line), { score: yield* scoreOf(given, line), ...times });
      if (lineForecasts.size % LINES_PER_SLICE === 0 || line.waiting.length > JOBS_PER_SLICE) yield;
    }
    return {
      starts,
      finishes,
      lines: lineForecasts,
      typical: yield* typicalFuture(input, simulated, finishes),
    };
  }

  const readsClock = needsSimulation || group.holders.length > 0;
  return {
    key: group.key,
    fingerprint: `${fingerprintOf(group, admission, history)} ${jobsPerMoment(given)} ${readsClock && step} ${verdicts.length > 0 && atGlobalLimit} ${limitUnknown}`,
    run,
  };
}
