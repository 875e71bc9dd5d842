import { type Job, isRunning } from '@/lib/domain/job';
import { lineKey } from '@/lib/domain/line';
import type { Range } from '@/lib/domain/quantiles';
import { rewind } from '@/lib/domain/rewind';
import { endOf, heldSince, runTimeOf } from '@/lib/domain/run-interval';
import { DAY, MINUTE } from '@/lib/domain/time';
import type { FinishForecast } from '@/lib/forecast/finish-forecasts';
import type { LineForecast } from '@/lib/forecast/line-forecasts';
import { NO_SCHEDULE, pauseDeadline } from '@/lib/forecast/pause-deadline';
import { mainLineOf } from '@/lib/forecast/run-times';
import type { StartForecast } from '@/lib/forecast/start-forecasts';
import { limits } from '@/lib/testing/builders';
import { forecastInput, forecastOfLine } from '@/lib/testing/forecasts';
import { QUEUE } from './backtest-traffic';

/** One forecast of one job at one moment. */
export interface Trial {
  /** Null if Berth gave none. */
  readonly range: Range | null;
  /** Null for a job that was aborted before it started. */
  readonly actual: number | null;
  /** What someone would guess from the line's mean run time. */
  readonly byMean: number;
  /** For a running job, what someone would guess from the last run of that job. */
  readonly byLastRun?: number;
}

export interface Trials {
  readonly starts: Trial[];
  /** Of waiting jobs. */
  readonly finishes: Trial[];
  /** Of running jobs. */
  readonly ends: Trial[];
  /** For each pause deadline that was given, whether keeping to it would have left the line idle in time. */
  readonly pauses: boolean[];
  /** The scores that the line showed. */
  readonly scores: NonNullable<LineForecast['score']>[];
}

/** Sinker's limit: no forecast sees an older finished job. */
const MAX_JOB_AGE = 2 * DAY;
/** How many mean run times ahead a maintenance is planned. */
const MAINTENANCE_AFTER_RUNS = 8;
const SLOWEST_CONFIG_LOAD = 10 * MINUTE;

/** Forecasts from evenly spaced moments of one line's finished jobs, with only what was known then. */
export function trialsOf(record: readonly Job[], capacity: number, moments: number): Trials {
  const trials: Trials = { starts: [], finishes: [], ends: [], pauses: [], scores: [] };
  const outcomes = new Map(record.map((job) => [job.id, job]));
  const line = mainLineOf(record[0] as Job);
  const first = Math.min(...record.map((job) => job.createdAt));
  const last = Math.max(...record.map((job) => job.createdAt));

  for (let moment = 0; moment < moments; moment++) {
    const now = Math.round(first + ((last - first) * (moment + 0.5)) / moments);
    const known = rewind(record, now).filter((job) => !isSwept(job, now));
    const input = forecastInput(known, limits({ [QUEUE]: capacity }), now);
    const forecast = forecastOfLine(input, line);
    const { running, waiting } = input.admission.line(line);
    const runs = known
      .filter((job) => runTimeOf(job) !== null)
      .sort((a, b) => (a.completedAt ?? 0) - (b.completedAt ?? 0));
    const meanMs = runs.reduce((sum, job) => sum + (runTimeOf(job) ?? 0), 0) / runs.length;

    for (const job of [...running, ...waiting]) {
      const { startedAt, completedAt } = outcomes.get(job.id) as Job;
      const finish = { range: rangeIn(forecast.finishes.get(job.id)), actual: startedAt && completedAt };
      if (isRunning(job)) {
        // Nobody would go by a run that failed early if there is one that passed.
        const lastRun = runs.findLast(({ name, state }) => name === job.name && state === 'success');
        const endAfter = (runMs: number): number => Math.max(now, heldSince(job) + runMs);
        const byLastRun = endAfter((lastRun && runTimeOf(lastRun)) ?? meanMs);
        trials.ends.push({ ...finish, byMean: endAfter(meanMs), byLastRun });
      } else {
        const position = 1 + waiting.filter(({ createdAt }) => createdAt < job.createdAt).length;
        const byMean = now + (position * meanMs) / capacity;
        trials.starts.push({ range: rangeIn(forecast.starts.get(job.id)), actual: startedAt, byMean });
        trials.finishes.push({ ...finish, byMean: byMean + meanMs });
      }
    }
    const maintenanceAt = now + MAINTENANCE_AFTER_RUNS * meanMs;
    const deadline =
      runs.length > 0 ? pauseDeadline(input, line, maintenanceAt, NO_SCHEDULE, forecast) : null;
    if (deadline?.kind === 'forecast') {
      // Until the pause is in force the record is as it was, and after that nothing starts.
      const inForceAt = deadline.pauseBy + SLOWEST_CONFIG_LOAD;
      trials.pauses.push(
        record.every((job) => (job.startedAt ?? Infinity) >= inForceAt || endOf(job) <= maintenanceAt),
      );
    }
    const score = forecast.lines.get(lineKey(line))?.score;
    if (score) trials.scores.push(score);
  }
  return trials;
}

const isSwept = (job: Job, now: number): boolean =>
  job.completedAt !== null && now - job.createdAt > MAX_JOB_AGE;

const rangeIn = (forecast: StartForecast | FinishForecast | undefined): Range | null =>
  forecast?.kind === 'forecast' ? { p10: forecast.p10, p50: forecast.p50, p90: forecast.p90 } : null;
