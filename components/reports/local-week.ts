const HOURS_IN_A_WEEK = 7 * 24;

/** The hours of a week in UTC, moved so that the first is the reader's Monday at midnight, or just after it. */
export function inLocalOrder<Hour>(utcHours: readonly Hour[], offsetMinutes: number): Hour[] {
  const first = (HOURS_IN_A_WEEK - Math.floor(offsetMinutes / 60)) % HOURS_IN_A_WEEK;
  return [...utcHours.slice(first), ...utcHours.slice(0, first)];
}

const twoDigits = (amount: number): string => String(amount).padStart(2, '0');

/** When a column begins. Where the zone is not a whole number of hours from UTC, that is not on the hour. */
export const hourText = (column: number, offsetMinutes: number): string =>
  `${twoDigits(column % 24)}:${twoDigits(((offsetMinutes % 60) + 60) % 60)}`;

/** `UTC`, `UTC−8` or `UTC+5:30`. */
export function zoneText(offsetMinutes: number): string {
  const minutes = Math.abs(offsetMinutes);
  if (minutes === 0) return 'UTC';
  return `UTC${offsetMinutes < 0 ? '−' : '+'}${Math.floor(minutes / 60)}${minutes % 60 ? `:${twoDigits(minutes % 60)}` : ''}`;
}
