import { Cron as Croner } from 'croner';
import type { TimeWindow } from './run-interval';
import type { Cron } from './schedule';
import { DAY, HOUR, MINUTE, SECOND } from './time';

/** Horologium looks once a minute, so firings within one minute start one run, and only the first is listed. */
export const timesOfDay = ({ seconds, minutes, hours }: Cron): number[] =>
  seconds
    .slice(0, 1)
    .flatMap((second) =>
      hours.flatMap((hour) => minutes.map((minute) => hour * HOUR + minute * MINUTE + second * SECOND)),
    );

export const startOfDay = (time: number): number => Math.floor(time / DAY) * DAY;

/** The midnights, in UTC, of the days on which it fires, from the day of `from` to that of `to`. */
export function firingDays(cron: Cron, { from, to }: TimeWindow): number[] {
  const { daysOfMonth, months, daysOfWeek, matchesBothDays } = cron;
  // Prow takes a field that is only a comma, and no value then matches it.
  const emptyDayFields = [daysOfMonth, daysOfWeek].filter(({ length }) => length === 0).length;
  if (months.length === 0 || emptyDayFields >= (matchesBothDays ? 1 : 2)) return [];
  const pattern = [daysOfMonth, months, daysOfWeek].map((values) => values.join() || '*').join(' ');
  const calendar = new Croner(`0 0 ${pattern}`, {
    utcOffset: 0,
    domAndDow: matchesBothDays || emptyDayFields > 0,
  });
  const days: number[] = [];
  for (let day = startOfDay(from); day <= to; day += DAY) if (calendar.match(new Date(day))) days.push(day);
  return days;
}

/** When it fires after `from`, up to and including `to`. */
export function firingsOf(cron: Cron, window: TimeWindow): number[] {
  const times = timesOfDay(cron);
  return firingDays(cron, window)
    .flatMap((day) => times.map((time) => day + time))
    .filter((time) => time > window.from && time <= window.to);
}
