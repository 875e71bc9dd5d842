import { chunksOf, groupBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { type LineRef, lineKey, linesOf } from '@/lib/domain/line';
import { type TimeWindow, endOf, startOf } from '@/lib/domain/run-interval';
import { DAY, HOUR } from '@/lib/domain/time';
import { type LinePart, type LineSummary, joinParts, linePart, summaryOf } from '../line-summary';
import { type Report, ReportBuilder, type ReportQuestion, periodBefore } from '../report';
import { splitAtEvery } from '../spans';
import { type StartedRuns, startedRuns } from '../started-runs';
import { firstCreation, openRuns, runsDuring } from './read-runs';
import { columnText } from './run-rows';
import type { Queries } from './tables';

// Each finished day is summarised once, so that a question about months reads a row a day and not every run.

/** The subject of the summary of all runs. A day that has this one has all of its summaries. */
const ALL_RUNS = 'all';

const dayOf = (time: number): number => Math.floor(time / DAY);

const windowOfDay = (day: number): TimeWindow => ({ from: day * DAY, to: (day + 1) * DAY });

const subjectOf = (line: LineRef): string => columnText(lineKey(line));

const hourlyPart = (runs: readonly Job[], window: TimeWindow, isLast = false): LinePart =>
  linePart(
    runs,
    window,
    splitAtEvery(HOUR, window).map(({ from }) => from),
    isLast,
  );

async function summarisedDays(queries: Queries): Promise<Set<number>> {
  const rows = await queries
    .selectFrom('berth_day_summaries')
    .select('day')
    .where('subject', '=', ALL_RUNS)
    .execute();
  return new Set(rows.map(({ day }) => day));
}

/** Deletes the summaries of each day that one of the windows reaches into. */
export async function forgetDays(queries: Queries, windows: readonly TimeWindow[]): Promise<void> {
  if (windows.length === 0) return;
  const days = [...(await summarisedDays(queries))].filter((day) =>
    windows.some(({ from, to }) => dayOf(from) <= day && day <= dayOf(to)),
  );
  for (const some of chunksOf(days, 100))
    await queries.deleteFrom('berth_day_summaries').where('day', 'in', some).execute();
}

/** The latest finished day since `earliest` that has no summary. */
export async function dayToSummarise(
  queries: Queries,
  earliest: number,
  now: number,
): Promise<number | null> {
  const first = Math.max(dayOf((await firstCreation(queries)) ?? now), dayOf(earliest));
  const done = await summarisedDays(queries);
  for (let day = dayOf(now) - 1; day >= first; day--) if (!done.has(day)) return day;
  return null;
}

/** Call it within a write, so that no run of the day can change meanwhile. */
export async function summariseDay(queries: Queries, day: number): Promise<void> {
  const window = windowOfDay(day);
  const runs = await runsDuring(queries, window, null);
  const inLines = runs.flatMap((job) =>
    job.agent === 'kubernetes' ? linesOf(job).map((line) => ({ line, job })) : [],
  );
  const bodies = new Map<string, unknown>([[ALL_RUNS, startedRuns(runs, window)]]);
  for (const [subject, members] of groupBy(inLines, ({ line }) => subjectOf(line))) {
    const jobs = members.map(({ job }) => job);
    if (members[0]?.line.kind === 'queue' || jobs.some((job) => job.maxConcurrency > 0))
      bodies.set(subject, hourlyPart(jobs, window));
  }
  await queries.deleteFrom('berth_day_summaries').where('day', '=', day).execute();
  const rows = Array.from(bodies, ([subject, body]) => ({ subject, day, body: JSON.stringify(body) }));
  for (const some of chunksOf(rows, 100))
    await queries.insertInto('berth_day_summaries').values(some).execute();
}

async function readSummaries(
  queries: Queries,
  subject: string,
  window: TimeWindow,
): Promise<Map<number, string>> {
  const rows = await queries
    .selectFrom('berth_day_summaries')
    .select(['day', 'body'])
    .where('subject', '=', subject)
    .where('day', '>=', dayOf(window.from))
    .where('day', '<=', dayOf(window.to - 1))
    .execute();
  return new Map(rows.map(({ day, body }) => [day, body]));
}

const withUnsaved = (stored: readonly Job[], unsaved: readonly Job[]): Job[] => [
  ...new Map([...stored, ...unsaved].map((job) => [job.uid, job])).values(),
];

/** `unsaved` are jobs of the line. The window includes its end. */
export async function summariseLine(
  queries: Queries,
  line: LineRef,
  { from, to }: TimeWindow,
  intervals: number,
  unsaved: readonly Job[],
): Promise<LineSummary> {
  if (to - from <= intervals * HOUR)
    return summaryOf(
      withUnsaved(await runsDuring(queries, { from, to }, line), unsaved),
      { from, to },
      intervals,
    );
  const window = { from, to };
  const summaries = await readSummaries(queries, subjectOf(line), window);
  // The store has these as active on every day since, though they may have ended.
  const open = new Set(unsaved.length > 0 ? (await openRuns(queries)).map(({ uid }) => uid) : []);
  const parts: LinePart[] = [];
  for (const part of splitAtEvery(DAY, window)) {
    const newer = unsaved.filter(
      (job) => job.createdAt <= part.to && (endOf(job) >= part.from || open.has(job.uid)),
    );
    const isLast = part.to === to;
    const body =
      part.to - part.from === DAY && !isLast && newer.length === 0 && summaries.get(dayOf(part.from));
    parts.push(
      body
        ? (JSON.parse(body) as LinePart)
        : hourlyPart(withUnsaved(await runsDuring(queries, part, line), newer), part, isLast),
    );
  }
  return joinParts(parts);
}

export async function report(
  queries: Queries,
  question: ReportQuestion,
  unsaved: readonly Job[],
): Promise<Report> {
  const builder = new ReportBuilder(question);
  const newer = groupBy(unsaved, (job) => {
    const start = startOf(job);
    return start === null ? null : dayOf(start);
  });
  const first = Math.min(dayOf((await firstCreation(queries)) ?? question.now), ...newer.keys());
  const last = dayOf(Math.min(question.now, question.window.to));
  for (let day = Math.max(first, dayOf(periodBefore(question.window).from)); day <= last; day++) {
    const window = windowOfDay(day);
    const body = !newer.has(day) && (await readSummaries(queries, ALL_RUNS, window)).get(day);
    builder.add(
      body
        ? (JSON.parse(body) as StartedRuns)
        : startedRuns(withUnsaved(await runsDuring(queries, window, null), newer.get(day) ?? []), window),
    );
  }
  return builder.finish();
}
