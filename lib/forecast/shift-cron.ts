import type { Cron, CronSchedule } from '@/lib/domain/schedule';

export const MINUTES_IN_DAY = 24 * 60;

export const minutesOfDay = ({ hours, minutes }: Cron): number[] =>
  hours.flatMap((hour) => minutes.map((minute) => 60 * hour + minute));

function firesDaily({ daysOfMonth, months, daysOfWeek, matchesBothDays }: Cron): boolean {
  const whole = [daysOfMonth.length === 31, daysOfWeek.length === 7];
  return months.length === 12 && (matchesBothDays ? whole.every(Boolean) : whole.some(Boolean));
}

const distinct = (values: readonly number[]): number[] => [...new Set(values)].sort((a, b) => a - b);

/** The cron with every firing moved by the same number of minutes, or null if no cron can say that. */
export function shiftCron(cron: Cron, shift: number): Cron | null {
  const moved = minutesOfDay(cron).map((minute) => minute + shift);
  // A firing that crossed midnight would belong on another day.
  if (!firesDaily(cron) && moved.some((minute) => minute < 0 || minute >= MINUTES_IN_DAY)) return null;
  const wrapped = moved.map((minute) => (minute + MINUTES_IN_DAY) % MINUTES_IN_DAY);
  const hours = distinct(wrapped.map((minute) => Math.floor(minute / 60)));
  const minutes = distinct(wrapped.map((minute) => minute % 60));
  return hours.length * minutes.length === moved.length ? { ...cron, hours, minutes } : null;
}

/** `*`, `1-23/6` or `3,15`. */
function fieldText(values: readonly number[], size: number): string {
  if (values.length === size) return '*';
  const [first = 0, second = 0] = values;
  const step = second - first;
  if (values.length < 3 || values.some((value, at) => value !== first + at * step)) return values.join();
  return `${first}-${values.at(-1)}${step > 1 ? `/${step}` : ''}`;
}

/** The schedule at the minutes and hours of `cron`. Its other fields stay as they were written. */
export function withTimesOf({ text }: CronSchedule, cron: Cron): CronSchedule {
  const written = text.trim().split(/\s+/);
  const days = text.startsWith('@')
    ? [fieldText(cron.daysOfMonth, 31), fieldText(cron.months, 12), fieldText(cron.daysOfWeek, 7)]
    : written.slice(-3);
  const seconds = written.length === 6 ? written.slice(0, 1) : [];
  const fields = [...seconds, fieldText(cron.minutes, 60), fieldText(cron.hours, 24), ...days];
  return { kind: 'cron', text: fields.join(' '), cron };
}
