import { DAY, HOUR, SECOND, formatDuration, toTimestamp } from '@/lib/domain/time';
import type { Report, ReportGrouping } from './reports';

// Wording about reports that the page, the terminal and the CSV share.

interface Period {
  readonly from: string;
  readonly to: string;
}

export const GROUP_NAMES: Readonly<Record<ReportGrouping, string>> = {
  queue: 'queue',
  job: 'job',
  repo: 'repository',
  cluster: 'cluster',
  day: 'day',
};

/** What a key that is no name stands for, or null for a name. */
export const keyNote = (key: string | null, by: ReportGrouping): string | null =>
  key === null ? 'hidden jobs' : key === '' ? `no ${GROUP_NAMES[by]}` : null;

/** `0.4`, `12.5` or `1,240`. A little is never shown as none. */
export const hoursText = (hours: number): string =>
  hours > 0 && hours < 0.05
    ? '<0.1'
    : hours.toLocaleString('en-US', { maximumFractionDigits: hours < 100 ? 1 : 0 });

/** How much of the period the gaps take. */
export const unrecordedMs = (gaps: readonly Period[], { from, to }: Period): number =>
  gaps.reduce((sum, gap) => {
    const overlap =
      Math.min(Date.parse(gap.to), Date.parse(to)) - Math.max(Date.parse(gap.from), Date.parse(from));
    return sum + Math.max(0, overlap);
  }, 0);

export const lengthMs = ({ from, to }: Period): number => Date.parse(to) - Date.parse(from);

/** The hours of a row's time that have no record: its own day's, or else the whole period's. */
export function unrecordedHours(report: Report, key: string | null): number {
  const day = report.by === 'day' ? Date.parse(`${key}T00:00:00Z`) : null;
  const period = day === null ? report : { from: toTimestamp(day), to: toTimestamp(day + DAY) };
  return Math.round((1000 * unrecordedMs(report.gaps, period)) / HOUR) / 1000;
}

/** With a gap in either period, a difference may be only that of the two records. */
export const isComparable = ({ gaps, before }: Report): boolean =>
  gaps.length === 0 && before.gaps.length === 0 && before.totals !== null;

/** Follows a sentence about the period before. Its figures mislead most when little of it is on record. */
export function whyNotComparable({ gaps, before }: Report): string {
  const which = before.gaps.length === 0 ? 'This period has' : gaps.length === 0 ? 'It has' : 'Both have';
  const recordedMs = lengthMs(before) - unrecordedMs(before.gaps, before);
  const little =
    recordedMs < lengthMs(before) / 2
      ? ` Only ${formatDuration(recordedMs)} of the period before is on record.`
      : '';
  return `${which} gaps, so the two cannot be compared.${little}`;
}

/** `+12%`, `−3%` or `×14`. Null where the two cannot be compared. */
export function changeInPercent(
  report: Report,
  now: number | null,
  before: number | null | undefined,
): string | null {
  if (!isComparable(report) || now === null || !before) return null;
  if (now >= 10 * before) return `×${Math.round(now / before).toLocaleString('en-US')}`;
  const change = Math.round((100 * (now - before)) / before);
  return `${change === 0 ? '±' : change > 0 ? '+' : '−'}${Math.abs(change)}%`;
}

/** `2026-12-01 11:00`, or the date alone at midnight. In UTC. */
export const momentText = (time: string): string => time.slice(0, 16).replace('T00:00', '').replace('T', ' ');

/** The last day that a period reaches into, as it leaves out its end. */
export const lastDayOf = ({ to }: Period): string => toTimestamp(Date.parse(to) - SECOND).slice(0, 10);
