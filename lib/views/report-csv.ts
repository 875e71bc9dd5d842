import { stringify } from 'csv-stringify/sync';
import { keyNote, unrecordedHours } from '@/lib/api/report-text';
import type { Report } from '@/lib/api/reports';
import { DAY, toTimestamp } from '@/lib/domain/time';

const COLUMNS = [
  'key',
  'jobs',
  'waitP50Seconds',
  'waitP90Seconds',
  'waitMaxSeconds',
  'waitedHours',
  'slotHours',
  'abortedSlotHours',
  'unrecordedHours',
  'note',
];

const MONTH =
  '(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?';

/** What a spreadsheet would not keep as it is, even in quotes. A name's own apostrophe is doubled, so one can always be removed. */
const NOT_KEPT_AS_TEXT = [
  /^[\s\p{Cc}'=+\-@#\uFF1D\uFF0B\uFF0D\uFF20]/u,
  /^[(\p{Sc}.,]*\d[\d\s.,:/%)\p{Sc}-]*(e[+-]?\d+|[ap]m?|t[\d:.]+z?)?$/iu,
  new RegExp(`^(\\d+[ ./-]?${MONTH}([ ./-]?\\d+)?|${MONTH}[ ./-]?\\d[\\d ,./-]*)$`, 'i'),
  /^(true|false)$/i,
];

/** Control characters are replaced, since the CSV may be printed on a terminal. */
const asText = (name: string): string =>
  (NOT_KEPT_AS_TEXT.some((pattern) => pattern.test(name)) ? `'${name}` : name).replace(
    /(?![\t\n\r])[\p{Cc}\p{Bidi_Control}]/gu,
    '\uFFFD',
  );

/** A file travels without its notes, so a day between its rows that has no record must not pass for a quiet one. */
function unrecordedDays(report: Report): (string | number | null)[][] {
  const keys = new Set(report.items.map(({ key }) => key));
  const [first, last] = [report.items[0], report.items.at(-1)].map((item) => Date.parse(item?.key ?? ''));
  const rows = [];
  for (let day = first ?? NaN; day < (last ?? NaN); day += DAY) {
    const key = toTimestamp(day).slice(0, 10);
    const hours = keys.has(key) ? 0 : unrecordedHours(report, key);
    if (hours > 0) rows.push([key, ...Array<null>(COLUMNS.length - 3).fill(null), hours, 'no record']);
  }
  return rows;
}

/** A row for each item. Hidden jobs and jobs with no key both have an empty key, and `note` tells them apart. */
export function reportCsv(report: Report): string {
  const { by, items } = report;
  const rows = items.map(
    ({ key, jobs, waitSeconds: { p50, p90, max }, waitedHours, slotHours, abortedSlotHours }) => [
      by === 'day' ? key : asText(key ?? ''),
      ...[jobs, p50, p90, max, waitedHours, slotHours, abortedSlotHours, unrecordedHours(report, key)],
      keyNote(key, by),
    ],
  );
  const all =
    by === 'day'
      ? [...rows, ...unrecordedDays(report)].sort(([a], [b]) => (String(a) < String(b) ? -1 : 1))
      : rows;
  return stringify([COLUMNS, ...all], {
    // Some spreadsheets also split at semicolons, tabs or spaces, and what follows one could be a formula.
    quoted_match: /[;\s]/,
    // Excel reads UTF-8 only after this mark, which other readers can trip over, so plain ASCII goes without.
    bom: items.some(({ key }) => /[^\p{ASCII}]/u.test(key ?? '')),
  });
}
