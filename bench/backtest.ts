import type { Job } from '@/lib/domain/job';
import { rewind } from '@/lib/domain/rewind';
import { DAY, HOUR, MINUTE, formatDuration } from '@/lib/domain/time';
import { queueLine } from '@/lib/domain/line';
import { runsOf } from '@/lib/forecast/run-times';
import type { StartForecast } from '@/lib/forecast/start-forecasts';
import { limits } from '@/lib/testing/builders';
import { forecastInput, forecastsFor } from '@/lib/testing/forecasts';
import { referencePlank } from '@/lib/testing/reference-plank';
import { QUEUE, type Workload, simulateTraffic } from './backtest-traffic';
import { type Measure, atMost, median } from './measure';

/** Kept for reporting. Try a change of method on other seeds first. */
const SEEDS = [11, 12, 13, 14, 15, 16, 17, 18, 19, 20];
const CAPACITIES = [2, 3, 4, 6, 10];
/** The targets are for queues that hold runs of minutes beside runs of hours. */
const MIXED = { shortestMs: 5 * MINUTE, longestMs: 3 * HOUR };
/** The more alike a queue's jobs are, the better their mean serves, and the less there is to gain. */
const ALIKE = [
  { shortestMs: 3 * MINUTE, longestMs: 30 * MINUTE },
  { shortestMs: 40 * MINUTE, longestMs: 6 * HOUR },
];
const MOMENTS_PER_QUEUE = 60;
/** Sinker's limit: no forecast sees an older finished job. */
const MAX_JOB_AGE = 2 * DAY;

/** One waiting job at one moment. */
interface Trial {
  readonly capacity: number;
  readonly forecast: StartForecast;
  /** Now + position × mean run time ÷ capacity. */
  readonly ruleOfThumb: number;
  /** Null for a job that was aborted before it started. */
  readonly startedAt: number | null;
}

interface Score {
  readonly given: number;
  readonly covered: number;
  readonly errorMs: number;
  readonly ruleErrorMs: number;
}

export async function run(): Promise<Measure[]> {
  const trials = backtest(MIXED);
  const { given, covered, errorMs, ruleErrorMs } = score(trials);
  const entry = (name: string, some: readonly Trial[]): Measure => ({ name, value: summary(score(some)) });
  return [
    {
      name: 'waiting jobs that get a forecast',
      value: percent(given),
      target: { text: '≥ 85%', met: given >= 0.85 },
      detail: `${trials.length} trials in ${SEEDS.length * CAPACITIES.length} simulated queues`,
    },
    {
      name: 'real starts between p10 and p90',
      value: percent(covered),
      target: { text: '70% to 90%', met: covered >= 0.7 && covered <= 0.9 },
    },
    atMost(
      'median error, beside position × mean run time ÷ capacity',
      errorMs / ruleErrorMs,
      0.65,
      `${(errorMs / MINUTE).toFixed(1)} min beside ${(ruleErrorMs / MINUTE).toFixed(1)} min`,
    ),
    ...CAPACITIES.map((capacity) =>
      entry(
        `capacity ${capacity}`,
        trials.filter((trial) => trial.capacity === capacity),
      ),
    ),
    ...ALIKE.map((runs) =>
      entry(
        `only jobs of ${formatDuration(runs.shortestMs)} to ${formatDuration(runs.longestMs)}`,
        backtest(runs),
      ),
    ),
  ];
}

function backtest(runs: Omit<Workload, 'capacity'>): Trial[] {
  return SEEDS.flatMap((seed) =>
    CAPACITIES.flatMap((capacity) => trialsOf({ ...runs, capacity }, seed * 100 + capacity)),
  );
}

/** Lets the traffic run its course, then forecasts from evenly spaced moments, with only what was known then. */
function trialsOf(workload: Workload, seed: number): Trial[] {
  const given = limits({ [QUEUE]: workload.capacity });
  const record = referencePlank(simulateTraffic(workload, seed), given);
  const starts = new Map(record.map((job) => [job.id, job.startedAt]));
  const first = Math.min(...record.map((job) => job.createdAt));
  const last = Math.max(...record.map((job) => job.createdAt));

  return Array.from({ length: MOMENTS_PER_QUEUE }).flatMap((_, moment) => {
    const now = Math.round(first + ((last - first) * (moment + 0.5)) / MOMENTS_PER_QUEUE);
    const known = rewind(record, now).filter((job) => !isSwept(job, now));
    const input = forecastInput(known, given, now);
    const forecasts = forecastsFor(input);
    const runs = runsOf(input.finishedRuns(queueLine(QUEUE))).sorted;
    const meanRunMs = runs.reduce((sum, ms) => sum + ms, 0) / runs.length;
    const { admission } = input;
    return admission.lines.all.waiting
      .map((job) => admission.verdictOf(job))
      .map(({ job, position }) => ({
        capacity: workload.capacity,
        forecast: forecasts.get(job.id) as StartForecast,
        ruleOfThumb: now + ((position as number) * meanRunMs) / workload.capacity,
        startedAt: starts.get(job.id) ?? null,
      }));
  });
}

const isSwept = (job: Job, now: number): boolean =>
  job.completedAt !== null && now - job.createdAt > MAX_JOB_AGE;

/** Both methods are scored on the same trials: those with a forecast and a real start. */
function score(trials: readonly Trial[]): Score {
  const scored = trials.flatMap(({ forecast, startedAt, ruleOfThumb }) =>
    forecast.kind === 'forecast' && startedAt !== null ? [{ ...forecast, startedAt, ruleOfThumb }] : [],
  );
  const inRange = scored.filter(({ p10, p90, startedAt }) => p10 <= startedAt && startedAt <= p90);
  return {
    given: trials.filter(({ forecast }) => forecast.kind === 'forecast').length / trials.length,
    covered: inRange.length / scored.length,
    errorMs: median(scored.map(({ p50, startedAt }) => Math.abs(p50 - startedAt))),
    ruleErrorMs: median(scored.map(({ ruleOfThumb, startedAt }) => Math.abs(ruleOfThumb - startedAt))),
  };
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

const summary = ({ given, covered, errorMs, ruleErrorMs }: Score): string =>
  `${percent(given)} given, ${percent(covered)} covered, error ${(errorMs / ruleErrorMs).toFixed(2)}×`;
