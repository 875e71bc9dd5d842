import type { Job } from '@/lib/domain/job';
import { lineKey } from '@/lib/domain/line';
import type { Range } from '@/lib/domain/quantiles';
import { mainLineOf } from './run-times';
import { rangeOf } from './simulated-times';

/** How many times as wide as simulated a line's ranges have to be to hold. Below 1 they are narrowed. */
export interface Widening {
  /** For the starts of waiting jobs. */
  readonly starts: number;
  /** For the ends of running jobs. */
  readonly ends: number;
}

/** By `lineKey`. A line that is absent is not widened. */
export type Widenings = ReadonlyMap<string, Widening>;

export const NO_WIDENING: Widening = { starts: 1, ends: 1 };

export const wideningOf = ({ widenings }: { readonly widenings: Widenings }, job: Job): Widening =>
  widenings.get(lineKey(mainLineOf(job))) ?? NO_WIDENING;

/**
 * Moves simulated times away from their median, in place. Earlier ones move on a logarithmic scale, so that none
 * passes `now`. The times keep their order.
 */
export function widen(times: Float64Array, now: number, factor: number): Float64Array {
  if (factor === 1) return times;
  const middle = rangeOf(times).p50 - now;
  if (middle <= 0 || middle === Infinity) return times;
  for (let at = 0; at < times.length; at++) {
    const left = (times[at] as number) - now;
    times[at] =
      now +
      (left < middle ? middle * (Math.max(0, left) / middle) ** factor : middle + (left - middle) * factor);
  }
  return times;
}

/** The factor by which `widen` would have had to widen a range for it to just reach `actual`. */
export function factorToReach({ p10, p50, p90 }: Range, now: number, actual: number): number {
  if (actual === p50) return 0;
  if (actual > p50) return (actual - p50) / (p90 - p50);
  const logBelow = (time: number): number => Math.log((p50 - now) / Math.max(1, time - now));
  return logBelow(actual) / logBelow(p10);
}
