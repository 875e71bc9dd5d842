import type { Finish, Forecast, JobRow, NoForecast, Range } from '@/lib/api/rows';
import { isActive, isWaiting } from '@/lib/domain/job';
import type { Range as RangeMs } from '@/lib/domain/quantiles';
import { toTimestamp } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { NoForecastReason } from '@/lib/visibility/visible-forecasts';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { nameFor } from './sentences';

type Code = NoForecastReason | 'stale' | 'partial' | 'pending' | 'nothing-waiting';

const MESSAGES: Readonly<Record<Code, (culprit: string) => string>> = {
  'queue-paused': () => 'The queue is paused, and nothing says when it will be resumed.',
  'queue-undefined': () => 'The queue is not defined, and nothing says when it will be.',
  'stuck-behind': (culprit) => `It is stuck behind ${culprit}, which will not move by itself.`,
  'global-limit': () => 'The global limit lets jobs through in no fixed order.',
  'little-history': () => 'Too few runs have finished to judge run times by.',
  'overdue-holder': (culprit) => `The wait hangs on ${culprit}, which has run far too long.`,
  overdue: () => 'It has run far longer than any run before it.',
  'past-timeout': () => 'Its timeouts should have ended it already.',
  'stuck-pod': () => 'Its pod is stuck, and nothing says when that will end.',
  'plank-down': () => 'Plank is down, so no job starts or ends.',
  'not-queued': () => 'The job is not in line for Plank to start.',
  stalled: () => 'Plank is not starting jobs that are free to start.',
  'limit-unknown': () => 'The limits of that time are not on record.',
  'too-far': () => 'It is too far back in the line to simulate.',
  stale: () => 'The data is stale.',
  partial: () => 'A job that Berth cannot see may hold the slot.',
  pending: () => 'The forecast is being worked out.',
  'nothing-waiting': () => 'Nothing is waiting.',
};

export const noForecast = (code: Code, culprit: ShownJob | null = null): NoForecast => ({
  code,
  message: MESSAGES[code](culprit ? nameFor(culprit) : 'a job'),
});

/** A forecast is made on a clock that steps, so its earliest times can have just passed. */
export function rangeFrom(now: number, { p10, p50, p90 }: RangeMs): Range {
  const at = (time: number): string => toTimestamp(Math.max(time, now));
  return { p10: at(p10), p50: at(p50), p90: at(p90) };
}

export function forecastFrom(now: number, range: RangeMs & { samples: number }): Forecast {
  const { p10, p50, p90 } = rangeFrom(now, range);
  return { p10, p50, p90, samples: range.samples };
}

function finishFrom(now: number, range: RangeMs & { samples: number; borrowed: boolean }): Finish {
  const { p10, p50, p90 } = rangeFrom(now, range);
  return { p10, p50, p90, samples: range.samples, borrowed: range.borrowed };
}

type ForecastFields = Pick<JobRow, 'forecast' | 'noForecast' | 'finish' | 'noFinish'>;

/** Why the data cannot bear a forecast for a job, whatever a simulation says. */
export function doubtAbout(prow: VisibleProw, job: ShownJob): 'stale' | 'plank-down' | 'partial' | null {
  if (prow.source.stale) return 'stale';
  if (prow.plank.alive === false && job.runByPlank) return 'plank-down';
  return prow.source.partial && prow.verdictOf(job)?.reason === 'ready' ? 'partial' : null;
}

/** A job's start and finish, or why there is no forecast of each. */
export function forecastFields(prow: VisibleProw, job: ShownJob): ForecastFields {
  const doubt = isActive(job) ? doubtAbout(prow, job) : null;
  const start = isWaiting(job) && !doubt ? prow.forecasts.startOf(job) : undefined;
  const end = isActive(job) && !doubt ? prow.forecasts.finishOf(job) : undefined;
  const whyNone = (found: typeof start | typeof end): NoForecast | null =>
    found?.kind === 'forecast' ? null : noForecast(doubt ?? found?.why ?? 'pending', found?.cause);
  return {
    forecast: start?.kind === 'forecast' ? forecastFrom(prow.now, start) : null,
    noForecast: isWaiting(job) ? whyNone(start) : null,
    finish: end?.kind === 'forecast' ? finishFrom(prow.now, end) : null,
    noFinish: isActive(job) ? whyNone(end) : null,
  };
}
