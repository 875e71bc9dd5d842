import type { NoForecast } from '@/lib/api/rows';

const OUT_OF_DATE: NoForecast = { code: 'stale', message: 'This page is out of date.' };

/** The fields that hold a forecast, each with the field that says why it is missing. */
const REASON_FIELDS: Readonly<Record<string, string>> = {
  forecast: 'noForecast',
  finish: 'noFinish',
  emptyBy: 'noEmptyBy',
  idleBy: 'noIdleBy',
  allEndedBy: 'noAllEndedBy',
  resultsBy: 'noResultsBy',
  pauseBy: 'noForecast',
  drainSeconds: 'noDrain',
};

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/**
 * Copies an answer without its predictions: every range that has a `p10`, a time to pause by, and every promise of a free slot.
 * Doing this to the data means that no view can show a forecast on a page that is out of date.
 */
export function withoutForecasts<Value>(value: Value): Value {
  if (Array.isArray(value)) return value.map(withoutForecasts) as Value;
  if (!isObject(value)) return value;
  const copy: Record<string, unknown> = {};
  const reasons: Record<string, NoForecast> = {};
  for (const [name, field] of Object.entries(value)) {
    const isForecast = name === 'pauseBy' ? field !== null : isObject(field) && 'p10' in field;
    copy[name] = isForecast ? null : name === 'admitsNow' ? false : withoutForecasts(field);
    if (isForecast && REASON_FIELDS[name]) reasons[REASON_FIELDS[name]] = OUT_OF_DATE;
  }
  return { ...copy, ...reasons } as Value;
}
