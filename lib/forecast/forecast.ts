import { type Admission, type Verdict, mayStart } from '@/lib/admission/admit';
import { globalGate } from '@/lib/admission/gates';
import { configDeadline } from '@/lib/admission/stall';
import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { lineKey, linesOf } from '@/lib/domain/line';
import { sortIntoRange } from '@/lib/domain/quantiles';
import { SECOND } from '@/lib/domain/time';
import { fingerprintOf } from './fingerprint';
import { type Group, isInLine } from './groups';
import { type FinishedRuns, ownRuns, queueRuns } from './run-times';
import { type SimulatedStarts, simulate } from './simulate';
import { capacitiesOf, initialAction, simulatedJobs } from './simulation-input';
import {
  JOBS_PER_SLICE,
  type NoForecastReason,
  type StartForecast,
  type StartRange,
  closedQueueReason,
  noForecast,
  startForecastsOf,
} from './start-forecasts';

export interface ForecastInput {
  readonly admission: Admission;
  readonly finishedRuns: FinishedRuns;
  readonly now: number;
}

export interface GroupForecast {
  /** For each waiting job of the group, by id. */
  readonly starts: ReadonlyMap<string, StartForecast>;
  /** When each line starts its next job, whichever that is, by `lineKey`. Absent where no job has a forecast. */
  readonly nextStarts: ReadonlyMap<string, StartRange>;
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
export function forecastTask({ admission, finishedRuns, now }: ForecastInput, group: Group): ForecastTask {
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
    const inLine = needsSimulation ? verdicts.filter(isInLine).slice(0, MAX_WAITING) : [];
    const graceUntil = new Map(
      inLine
        .filter(({ grace }) => grace === 'limit-changed')
        .map(({ job }) => [job, configDeadline(job, limits, lines)]),
    );
    const holders = needsSimulation ? group.holders : [];
    const input = { ...simulatedJobs(holders, inLine), graceUntil, capacityOf, finishedRuns, now: step };
    const simulated = yield* simulate(input, needsSimulation ? SIMULATIONS : 0);
    const forecasts = yield* startForecastsOf(input, simulated);

    const forecastOf = (verdict: Verdict): StartForecast => {
      const why = whyNoForecast(verdict);
      if (why) return noForecast(why);
      const forecast = forecasts.get(verdict.job) ?? noForecast('too-far');
      const unproven = forecast.kind === 'forecast' && !hasHistory(verdict.job, finishedRuns);
      return unproven ? noForecast('little-history') : forecast;
    };
    const starts = new Map<string, StartForecast>();
    for (const verdict of verdicts) {
      starts.set(verdict.job.id, forecastOf(verdict));
      if (starts.size % JOBS_PER_SLICE === 0) yield;
    }
    return { starts, nextStarts: nextStartsOf(group, input.jobs, simulated, starts) };
  }

  return {
    key: group.key,
    fingerprint: `${fingerprintOf(group, limits, finishedRuns)} ${needsSimulation ? step : `${atGlobalLimit} ${limitUnknown}`}`,
    run,
  };
}

/** Until a run has finished here, nothing shows that jobs start at all. */
function hasHistory(job: Job, finishedRuns: FinishedRuns): boolean {
  return (job.queue === null ? ownRuns : queueRuns)(job, finishedRuns).count > 0;
}

/** Any job of a tie may start first, so a line's next start is the earliest one in each simulation. */
function nextStartsOf(
  group: Group,
  jobs: readonly Job[],
  simulated: SimulatedStarts,
  starts: GroupForecast['starts'],
): Map<string, StartRange> {
  const earliest = new Map(
    group.lines.map((line) => [
      lineKey(line),
      { times: new Float64Array(SIMULATIONS).fill(Infinity), samples: 0 },
    ]),
  );
  jobs.forEach((job, index) => {
    const forecast = starts.get(job.id);
    if (initialAction(job) !== 'wait' || forecast?.kind !== 'forecast') return;
    for (const line of linesOf(job)) {
      const found = earliest.get(lineKey(line));
      if (!found) continue;
      found.samples ||= forecast.samples;
      found.times.forEach((time, at) => (found.times[at] = Math.min(time, simulated.startOf(index, at))));
    }
  });
  return new Map(
    [...earliest]
      .filter(([, { samples }]) => samples > 0)
      .map(([key, { times, samples }]) => [key, { kind: 'forecast', ...sortIntoRange(times), samples }]),
  );
}
