import * as z from 'zod/mini';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/domain/time';

export const TIME_HELP = 'a time with its zone, such as 2026-12-01T12:00:00Z, or an age such as 90m or 2h';

const rfc3339 = z.iso.datetime({ offset: true });
const UNITS: Readonly<Record<string, number>> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };

/** A moment, or how long before the present. A time without a zone is refused rather than guessed at. */
export type TimeSpec = { readonly time: number } | { readonly ago: number };

export const DURATION_HELP = 'a duration with its unit, in whole numbers, such as 45s, 1h30m or 30d';

/** In milliseconds. */
export function parseDuration(text: string): number | null {
  if (!/^(\d{1,6}[smhd]){1,4}$/.test(text)) return null;
  const parts = [...text.matchAll(/(\d+)(\w)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (UNITS[unit] ?? 0), 0);
}

export function parseTime(text: string): TimeSpec | null {
  const trimmed = text.trim();
  const ago = parseDuration(trimmed.replace(/^-/, ''));
  if (ago !== null) return { ago };
  const normal = trimmed
    .toUpperCase()
    .replace(/^(\d{4}-\d\d-\d\d) /, '$1T')
    .replace(/ ?UTC$/, 'Z')
    // A query string turns an unescaped `+` into a space.
    .replace(/ (\d\d:\d\d)$/, '+$1')
    .replace(/(T\d\d:\d\d)([Z+-])/, '$1:00$2');
  return rfc3339.safeParse(normal).success ? { time: Date.parse(normal) } : null;
}

export const resolveTime = (spec: TimeSpec, present: number): number =>
  'time' in spec ? spec.time : present - spec.ago;

export const FUTURE_TIME_HELP =
  'a time with its zone, such as 2026-12-01T18:00:00Z, or a duration from now such as 3h';

/** The same, for a time to come: a duration then counts forward. */
export const resolveFutureTime = (spec: TimeSpec, present: number): number =>
  'time' in spec ? spec.time : present + spec.ago;

export const PERIOD_HELP = `a day in UTC, such as 2026-12-01, ${TIME_HELP}`;

/** Reports count days in UTC, so a bare date is that day's start. */
export const parseDayOrTime = (text: string): TimeSpec | null =>
  parseTime(/^\d{4}-\d\d-\d\d$/.test(text.trim()) ? `${text.trim()}T00:00:00Z` : text);
