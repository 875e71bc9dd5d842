export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const twoDigits = (count: number): string => String(count).padStart(2, '0');

const MAX_DATES = 1000;
/** By days since 1970. */
const dates = new Map<number, string>();
const MINUTES_OF_DAY = Array.from({ length: DAY / MINUTE }, (_, at) =>
  ['T', twoDigits(Math.floor(at / 60)), ':', twoDigits(at % 60)].join(''),
);
const SECONDS_OF_MINUTE = Array.from({ length: 60 }, (_, at) => `:${twoDigits(at)}Z`);

/** RFC 3339 in whole seconds, as Kubernetes writes it. It is put together from parts, as an answer can hold 100,000. */
export function toTimestamp(time: number): string {
  const ms = Math.trunc(time);
  const day = Math.floor(ms / DAY);
  const second = Math.floor((ms - day * DAY) / SECOND);
  // A join gives one flat string, where a template would keep its parts and take more room.
  return [dateOf(day), MINUTES_OF_DAY[Math.floor(second / 60)], SECONDS_OF_MINUTE[second % 60]].join('');
}

function dateOf(day: number): string {
  let date = dates.get(day);
  if (date === undefined) {
    if (dates.size >= MAX_DATES) dates.clear();
    dates.set(day, (date = new Date(day * DAY).toISOString().replace(/T.*/, '')));
  }
  return date;
}

/** `45s`, `12m`, `1h05m` or `3d04h`. */
export function formatDuration(ms: number): string {
  const whole = (unit: number, within = Infinity): number => Math.floor((Math.max(0, ms) % within) / unit);
  if (ms < MINUTE) return `${whole(SECOND)}s`;
  if (ms < HOUR) return `${whole(MINUTE)}m`;
  if (ms < 3 * DAY) return `${whole(HOUR)}h${twoDigits(whole(MINUTE, HOUR))}m`;
  return `${whole(DAY)}d${twoDigits(whole(HOUR, DAY))}h`;
}
