import { lastDayOf } from '@/lib/api/report-text';
import { DAY, toTimestamp } from '@/lib/domain/time';

// A report's days are UTC's, so they are written the same on the server and for every reader.

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

const dayOf = (time: number): string => toTimestamp(time).slice(0, 10);

export const dayAfter = (day: string): string => dayOf(Date.parse(day) + DAY);

/** `Dec 1` */
export const dayText = (time: string): string =>
  `${MONTHS[Number(time.slice(5, 7)) - 1]} ${Number(time.slice(8, 10))}`;

/** `Nov 1 – Nov 30, 2026`, with hours if it is short and is not whole days. */
export function periodText(period: { readonly from: string; readonly to: string }): string {
  const { from, to } = period;
  const last = lastDayOf(period);
  const wholeDays = [from, to].every((time) => Date.parse(time) % DAY === 0);
  if (!wholeDays && Date.parse(to) - Date.parse(from) <= 2 * DAY) {
    const endDay = last === from.slice(0, 10) ? '' : `${dayText(to)}, `;
    return `${dayText(from)}, ${from.slice(11, 16)} – ${endDay}${to.slice(11, 16)}`;
  }
  const [firstYear, lastYear] = [from.slice(0, 4), last.slice(0, 4)];
  const start = `${dayText(from)}${firstYear === lastYear ? '' : `, ${firstYear}`} – `;
  return `${last === from.slice(0, 10) ? '' : start}${dayText(last)}, ${lastYear}`;
}

/** The calendar month before that of `now`. */
export function lastMonth(now: string): { since: string; until: string } {
  const until = `${now.slice(0, 7)}-01`;
  return { since: `${dayOf(Date.parse(until) - DAY).slice(0, 7)}-01`, until };
}
