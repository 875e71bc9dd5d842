import type { Forecast, JobRow, NoForecast } from '@/lib/api/rows';
import { toTimestamp } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { NoForecastReason, StartRange } from '@/lib/visibility/visible-forecasts';
import type { ShownVerdict, VisibleProw } from '@/lib/visibility/visible-prow';
import { nameFor } from './sentences';

type Code = NoForecastReason | 'stale' | 'partial' | 'pending' | 'nothing-waiting';

const MESSAGES: Readonly<Record<Code, (culprit: string) => string>> = {
  'queue-paused': () => 'The queue is paused, and nothing says when it will be resumed.',
  'queue-undefined': () => 'The queue is not defined, and nothing says when it will be.',
  'stuck-behind': (culprit) => `It is stuck behind ${culprit}, which will not move by itself.`,
  'global-limit': () => 'The global limit lets jobs through in no fixed order.',
  'little-history': () => 'Too few runs have finished to judge run times by.',
  'overdue-holder': (culprit) => `The wait hangs on ${culprit}, which has run far longer than any before it.`,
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
export function rangeFrom(now: number, { p10, p50, p90, samples }: StartRange): Forecast {
  const at = (time: number): string => toTimestamp(Math.max(time, now));
  return { p10: at(p10), p50: at(p50), p90: at(p90), samples };
}

/** A waiting job's start, or why there is no forecast of it. */
export function forecastFields(
  prow: VisibleProw,
  { job, reason }: ShownVerdict,
): Pick<JobRow, 'forecast' | 'noForecast'> {
  if (prow.source.stale) return { forecast: null, noForecast: noForecast('stale') };
  if (prow.source.partial && reason === 'ready') return { forecast: null, noForecast: noForecast('partial') };
  const start = prow.forecasts.startOf(job);
  if (start?.kind === 'forecast') return { forecast: rangeFrom(prow.now, start), noForecast: null };
  return { forecast: null, noForecast: noForecast(start?.why ?? 'pending', start?.cause) };
}
