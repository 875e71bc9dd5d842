import { parseDuration } from '@/lib/config/go-scalars';
import { HOUR, SECOND } from '@/lib/domain/time';

// Prow's entrypoint uses these two where a job sets none, or zero.
const DEFAULT_TIMEOUT_MS = 2 * HOUR;
const DEFAULT_GRACE_PERIOD_MS = 15 * SECOND;

const NANOSECONDS_PER_MS = 1e6;
const MAX_CACHED = 1000;

/** A whole Prow uses a few dozen distinct durations, so each is parsed once. */
const cache = new Map<string, number | null>();

/** A duration above zero, which Prow writes as text such as `2h0m0s`, and also reads as nanoseconds. */
export function durationMs(value: unknown): number | null {
  const ms = typeof value === 'number' ? value / NANOSECONDS_PER_MS : parseCached(value);
  return ms !== null && ms > 0 && Number.isFinite(ms) ? ms : null;
}

/** How long a decorated job's test may run before it is killed. */
export const testTimeoutMs = (timeout: unknown, gracePeriod: unknown): number =>
  (durationMs(timeout) ?? DEFAULT_TIMEOUT_MS) + (durationMs(gracePeriod) ?? DEFAULT_GRACE_PERIOD_MS);

function parseCached(value: unknown): number | null {
  if (typeof value !== 'string') return null;
  let ms = cache.get(value);
  if (ms === undefined) {
    if (cache.size >= MAX_CACHED) cache.clear();
    ms = parseDuration(value);
    cache.set(value, ms);
  }
  return ms;
}
