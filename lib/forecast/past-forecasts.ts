import { admit } from '@/lib/admission/admit';
import { endedRecently } from '@/lib/admission/stall';
import { groupBy, lazy } from '@/lib/domain/collections';
import { type Job, byAge, isRunning } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { type LineRef, lineKey } from '@/lib/domain/line';
import type { Range } from '@/lib/domain/quantiles';
import { rewind } from '@/lib/domain/rewind';
import { endOf, startOf } from '@/lib/domain/run-interval';
import { finishForecastOf } from './finish-forecasts';
import type { FinishedRuns } from './run-times';
import { simulate } from './simulate';
import { capacitiesOf, simulatedJobs } from './simulation-input';
import { startForecastsOf } from './start-forecasts';
import type { Widening } from './widening';

/** A forecast that Berth would have given, and what became of the job. */
export interface PastForecast {
  readonly of: keyof Widening;
  readonly name: string;
  readonly madeAt: number;
  /** As it would have been shown, so widened by `factor`. */
  readonly range: Range;
  readonly factor: number;
  /** When the job started or ended. Infinity if it has not. */
  readonly actual: number;
  /** When it was aborted without having started. Infinity if it was not. */
  readonly abortedAt: number;
}

/** What is on record of one line. */
export interface LineRecord {
  readonly line: LineRef;
  /** In order of completion. */
  readonly finished: readonly Job[];
  readonly active: readonly Job[];
  /** They hold no other queue, and no global limit. */
  readonly limits: Limits;
}

/** The fewest for which the second and the last but one are the p10 and p90. */
const SIMULATIONS = 19;
/** A moment is played with this many waiting jobs at most, the oldest. */
export const MAX_PAST_WAITING = 30;
/** A moment with more running jobs is passed over. */
const MAX_PAST_RUNNING = 500;
/** Forecasts of one moment come true or fail together, so only a few are kept. */
const KEPT_OF_EACH_KIND = 4;
const NO_JOBS: readonly Job[] = [];

/** Rewinds a line's record to a moment, and forecasts its jobs from what was known then. */
export function* forecastsAt(
  record: LineRecord,
  now: number,
  widening: Widening,
): Generator<void, PastForecast[]> {
  const { line, finished, limits } = record;
  const ended = finished.filter((job) => endOf(job) <= now);
  const later = [...finished.filter((job) => endOf(job) > now && job.createdAt <= now), ...record.active];
  const outcomes = new Map(later.map((job) => [job.id, job]));
  const active = rewind(later, now).sort(byAge);
  const running = active.filter(isRunning);
  if (running.length > MAX_PAST_RUNNING) return [];

  // Under another limit jobs waited otherwise, and that limit is not on record here.
  const limit = limits.queues.get(line.name);
  const sameLimit =
    !limit || ((limit.changedAt ?? -Infinity) < now && (limit.value < 0 || running.length <= limit.value));
  const waiting = sameLimit ? active.filter((job) => !isRunning(job)).slice(0, MAX_PAST_WAITING) : [];
  const { admission, verdicts } = admit([...running, ...waiting], limits, now, {
    ended: ended.filter((job) => endedRecently(job, now)),
  });
  const input = {
    graceUntil: new Map<Job, number>(),
    capacityOf: capacitiesOf(limits),
    finishedRuns: finishedRunsWithin(line, ended),
    lines: admission.lines,
    widenings: new Map([[lineKey(line), widening]]),
    now,
    ...simulatedJobs(running, verdicts),
  };
  const simulated = yield* simulate(input, SIMULATIONS);
  const starts = yield* startForecastsOf(input, simulated);

  const made: Record<keyof Widening, PastForecast[]> = { starts: [], ends: [] };
  input.jobs.forEach((job, index) => {
    const of = isRunning(job) ? 'ends' : 'starts';
    // That a job which is free to start does so is no forecast worth counting.
    if (of === 'starts' && !simulated.waited(index)) return;
    const forecast = of === 'ends' ? finishForecastOf(input, simulated, index, 0) : starts.get(job);
    if (forecast?.kind !== 'forecast') return;
    const { p10, p50, p90 } = forecast;
    const outcome = outcomes.get(job.id) as Job;
    const startedAt = startOf(outcome);
    const actual = of === 'ends' ? endOf(outcome) : (startedAt ?? Infinity);
    const abortedAt = startedAt === null ? endOf(outcome) : Infinity;
    made[of].push({
      of,
      name: job.name,
      madeAt: now,
      range: { p10, p50, p90 },
      factor: widening[of],
      actual,
      abortedAt,
    });
  });
  return [...evenlySpaced(made.starts), ...evenlySpaced(made.ends)];
}

function finishedRunsWithin(line: LineRef, ended: readonly Job[]): FinishedRuns {
  const byName = lazy(() => groupBy(ended, (job) => job.name));
  return ({ kind, name }) => {
    if (kind === line.kind) return name === line.name ? ended : NO_JOBS;
    return (kind === 'job' && byName().get(name)) || NO_JOBS;
  };
}

function evenlySpaced(all: readonly PastForecast[]): PastForecast[] {
  const length = Math.min(all.length, KEPT_OF_EACH_KIND);
  return Array.from(
    { length },
    (_, at) => all[Math.floor(((at + 0.5) * all.length) / length)] as PastForecast,
  );
}
