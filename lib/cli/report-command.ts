import { percent, seconds } from '@/lib/api/format';
import type { TimeSpec } from '@/lib/api/parse-time';
import {
  GROUP_NAMES,
  changeInPercent,
  hoursText,
  isComparable,
  keyNote,
  lengthMs,
  momentText,
  unrecordedHours,
  unrecordedMs,
  whyNotComparable,
} from '@/lib/api/report-text';
import { ALL_ROWS, type Report, type ReportGrouping, type ReportItem } from '@/lib/api/reports';
import { formatDuration } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { reportView } from '@/lib/views/report';
import { reportCsv } from '@/lib/views/report-csv';
import type { Flags } from './flags';
import { readPast } from './read-history';
import {
  type Column,
  type Screen,
  noteLines,
  paragraph,
  printAnswer,
  screenOf,
  table,
  textOf,
} from './terminal';

export interface ReportFlags extends Omit<Flags, 'output'> {
  readonly output: 'text' | 'json' | 'csv';
  readonly since?: TimeSpec;
  readonly until?: TimeSpec;
  readonly by: ReportGrouping;
  readonly queue?: string;
  readonly limit?: number;
  readonly offset: number;
}

const ROWS_AS_TEXT = 100;
const MOST_GAPS_LISTED = 5;

function columnsOf(report: Report): Column<ReportItem>[] {
  const { by } = report;
  const change: Column<ReportItem> = {
    title: 'CHANGE',
    text: ({ waitedHours, before }) => changeInPercent(report, waitedHours, before?.waitedHours) ?? '',
    optional: true,
  };
  const unrecorded: Column<ReportItem> = {
    title: 'NO RECORD H',
    text: ({ key }) => hoursText(unrecordedHours(report, key)).replace(/^0(\.0)?$/, ''),
  };
  const figures: Column<ReportItem>[] = [
    { title: 'JOBS', text: ({ jobs }) => jobs.toLocaleString('en-US') },
    { title: 'WAIT P50', text: ({ waitSeconds }) => seconds(waitSeconds.p50) },
    { title: 'P90', text: ({ waitSeconds }) => seconds(waitSeconds.p90) },
    { title: 'LONGEST', text: ({ waitSeconds }) => seconds(waitSeconds.max), optional: true },
    { title: 'WAITED H', text: ({ waitedHours }) => hoursText(waitedHours) },
    ...(isComparable(report) && by !== 'day' ? [change] : []),
    { title: 'SLOT H', text: ({ slotHours }) => hoursText(slotHours) },
    { title: 'ABORTED H', text: ({ abortedSlotHours }) => hoursText(abortedSlotHours), optional: true },
    ...(by === 'day' && report.gaps.length > 0 ? [unrecorded] : []),
  ];
  return [
    { title: GROUP_NAMES[by].toUpperCase(), text: ({ key }) => key || `(${keyNote(key, by)})`, least: 20 },
    ...figures.map((column) => ({ ...column, right: true })),
  ];
}

function comparison(report: Report): string {
  const { totals, before } = report;
  if (!before.totals) return 'The period before has no record.';
  const { jobs, waitedHours, slotHours } = before.totals;
  const change = changeInPercent(report, totals.waitedHours, waitedHours);
  const figures = `In the period before, ${count(jobs, 'job')} waited ${hoursText(waitedHours)} h and held slots for ${hoursText(slotHours)} h.`;
  if (!isComparable(report)) return `${figures} ${whyNotComparable(report)}`;
  return change ? `${figures} Waiting changed by ${change}.` : figures;
}

function reportLines(screen: Screen, report: Report): string[] {
  const { from, to, queue, totals, items, matched, offset } = report;
  const period = `${queue === null ? '' : ` in "${queue}"`} from ${momentText(from)} to ${momentText(to)} UTC`;
  if (totals.jobs === 0) return paragraph(screen, `No job on record started${period}.`);
  const { jobs, waitedHours, slotHours, abortedSlotHours } = totals;
  const aborted =
    abortedSlotHours > 0 ? `, ${percent(abortedSlotHours / slotHours)} of it in runs that were aborted` : '';
  const more = matched - offset - items.length;
  return [
    ...paragraph(
      screen,
      `${count(jobs, 'job')} started${period}, after ${hoursText(waitedHours)} h of waiting in all, ` +
        `and held slots for ${hoursText(slotHours)} h${aborted}.`,
    ),
    ...paragraph(screen, comparison(report)),
    '',
    ...table(screen, columnsOf(report), items),
    ...(more > 0
      ? paragraph(screen, `${count(more, 'more row')}: add --offset ${offset + items.length}.`)
      : []),
  ];
}

/** What to know before trusting the figures. */
function notesOf(report: Report): string[] {
  const { gaps, caveats, queue, queues, totals } = report;
  const listed = gaps
    .slice(0, MOST_GAPS_LISTED)
    .map(({ from, to }) => `${momentText(from)} to ${momentText(to)}`);
  const others = gaps.length > listed.length ? `, and ${count(gaps.length - listed.length, 'more gap')}` : '';
  const missing = `${formatDuration(unrecordedMs(gaps, report))} of these ${formatDuration(lengthMs(report))}`;
  const unknown = queue !== null && totals.jobs === 0 && queues.length > 0 && !queues.includes(queue);
  return [
    ...(gaps.length > 0
      ? [
          `The record has gaps in ${missing}, so the figures may be too low: ${listed.join(', ')} UTC${others}.`,
        ]
      : []),
    ...caveats,
    ...(unknown ? [`No queue is named "${queue}" now.`] : []),
  ];
}

export async function runReport(flags: ReportFlags): Promise<void> {
  const { since, until, by, queue, offset, output } = flags;
  const limit = flags.limit ?? (output === 'text' ? ROWS_AS_TEXT : ALL_ROWS);
  const report = await reportView(await readPast({ ...flags, output: 'json' }), {
    since,
    until,
    by,
    queue,
    limit,
    offset,
  });
  process.stderr.write(textOf(notesOf(report).flatMap((note) => noteLines(screenOf(process.stderr), note))));
  printAnswer(report, output, report, (screen) =>
    output === 'csv' ? [reportCsv(report).replace(/\n$/, '')] : reportLines(screen, report),
  );
}
