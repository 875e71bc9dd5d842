import { ApiError } from '@/lib/api/api-error';
import type { Query } from '@/lib/api/parameters';
import { resolveTime } from '@/lib/api/parse-time';
import { momentText } from '@/lib/api/report-text';
import type { Figures, Report, ReportItem } from '@/lib/api/reports';
import { DAY, HOUR, SECOND, toTimestamp } from '@/lib/domain/time';
import type { Figures as FiguresMs, ReportGroup } from '@/lib/visibility/visible-history';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { recordCaveats } from './parts/record-caveats';
import { rounded, spreadInSeconds, windowInTimestamps } from './parts/units';

const USUAL_PERIOD = 30 * DAY;
/** Long enough for "since 1970". */
const LONGEST_PERIOD_DAYS = 36_600;
const MOST_SLOT_USERS = 5;

export type ReportRequest = Pick<Query, 'since' | 'until' | 'by' | 'queue' | 'limit' | 'offset'>;

const figuresOf = ({ jobs, waitMs, waitedMs, heldMs, abortedMs }: FiguresMs): Figures => ({
  jobs,
  waitSeconds: spreadInSeconds(waitMs),
  waitedHours: rounded(waitedMs / HOUR),
  slotHours: rounded(heldMs / HOUR),
  abortedSlotHours: rounded(abortedMs / HOUR),
});

const byKey = (a: ReportGroup, b: ReportGroup): number =>
  a.key === null ? 1 : b.key === null || a.key < b.key ? -1 : 1;

const byWaiting = (a: ReportGroup, b: ReportGroup): number =>
  b.waitedMs - a.waitedMs || b.heldMs - a.heldMs || byKey(a, b);

/** Simulating a month of every job would take the demo several times as long. */
const demoCaveats = (prow: VisibleProw, from: number, queue: string | null): string[] =>
  prow.source.kind === 'demo' && prow.store !== null && queue === null && from < prow.now - DAY
    ? [
        'Before its last day, the demo has no canaries and only the jobs that wait in a line. That day therefore has more jobs, and shorter waits, than the others.',
      ]
    : [];

/** The history may well have the later time, which would otherwise be called a gap and no more. */
function clockCaveats({ past, source, now }: VisibleProw, to: number): string[] {
  if (to <= now + SECOND || !(past || source.kind === 'file')) return [];
  const why = past ? 'the time that is being viewed' : 'the end of the saved list';
  return [
    `Berth's clock stands at ${momentText(toTimestamp(now))} UTC, ${why}, so nothing later is counted.`,
  ];
}

export async function reportView(prow: VisibleProw, request: ReportRequest): Promise<Report> {
  const { since, until, by = 'queue', queue = null, limit, offset } = request;
  // The period leaves out its end, and a job that started in this very second belongs in it.
  const present = prow.now - (prow.now % SECOND);
  const to = until ? resolveTime(until, present) : present + SECOND;
  const from = since ? resolveTime(since, present) : (until ? to : present) - USUAL_PERIOD;
  if (from >= to)
    throw new ApiError('bad-request', 'since must be earlier than until, which by default is now.');
  if (to - from > LONGEST_PERIOD_DAYS * DAY)
    throw new ApiError('bad-request', `A report covers at most ${LONGEST_PERIOD_DAYS} days.`);

  const window = { from, to };
  const earlier = { from: from - (to - from), to: from };
  const [report, record, earlierRecord] = await Promise.all([
    prow.history.report(window, by, queue),
    prow.history.recordDuring({ from, to: until ? to : present }),
    prow.history.recordDuring(earlier),
  ]);
  const hasBefore = earlierRecord.coveredMs > 0 || report.before.jobs > 0;
  const items = report.groups
    .toSorted(by === 'day' ? byKey : byWaiting)
    .slice(offset, offset + limit)
    .map((group): ReportItem => ({
      key: group.key,
      ...figuresOf(group),
      before: hasBefore && by !== 'day' ? figuresOf(group.before) : null,
      trend: group.trend.map((waitedMs) => rounded(waitedMs / HOUR)),
    }));
  return {
    ...contextOf(prow),
    ...windowInTimestamps(window),
    by,
    queue,
    gaps: record.gaps.map(windowInTimestamps),
    caveats: [...clockCaveats(prow, to), ...recordCaveats(prow, record), ...demoCaveats(prow, from, queue)],
    total: report.groups.length,
    matched: report.groups.length,
    limit,
    offset,
    items,
    totals: figuresOf(report.total),
    mostSlotHours: report.groups
      .toSorted((a, b) => b.heldMs - a.heldMs || byKey(a, b))
      .slice(0, MOST_SLOT_USERS)
      .map((group) => {
        const { slotHours, abortedSlotHours } = figuresOf(group);
        return { key: group.key, slotHours, abortedSlotHours };
      }),
    queues: prow.queues().map(({ name }) => name),
    before: {
      ...windowInTimestamps(earlier),
      gaps: earlierRecord.gaps.map(windowInTimestamps),
      totals: hasBefore ? figuresOf(report.before) : null,
    },
    trend: report.trend.map((step) => ({ ...windowInTimestamps(step), ...figuresOf(step) })),
    heatMap: report.hoursOfWeek.map(({ jobs, waitMs }, at) => ({
      weekday: Math.floor(at / 24),
      hour: at % 24,
      jobs,
      waitSeconds: spreadInSeconds(waitMs),
    })),
  };
}
