import type { SelectQueryBuilder } from 'kysely';
import { type Job, byAge } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { LatestRuns, Lookup } from '../store';
import { LIFETIMES, OPEN, columnText, toJob } from './run-rows';
import type { Queries, Tables } from './tables';

const MOST_FOUND = 1000;
const MOST_OF_A_NAME = 20;
const ALL_LIFETIMES = [...LIFETIMES.keys(), OPEN];

type Runs = SelectQueryBuilder<Tables, 'berth_runs', object>;

/** Each index begins with the line and the lifetime, so each lifetime is asked for apart. */
function runsOf(queries: Queries, line: LineRef | null, lifetime: number): Runs {
  const runs = queries.selectFrom('berth_runs').where('lifetime', '=', lifetime);
  if (!line) return runs;
  return runs.where(line.kind, '=', columnText(line.name)).where('agent', '=', 'kubernetes');
}

const jobsOf = async (runs: Runs): Promise<Job[]> => (await runs.selectAll().execute()).map(toJob);

async function overEach<Item>(
  lifetimes: Iterable<number>,
  ask: (lifetime: number) => Promise<Item[]>,
): Promise<Item[]> {
  let items: Item[] = [];
  for (const lifetime of lifetimes) items = items.concat(await ask(lifetime));
  return items;
}

export async function runsDuring(queries: Queries, window: TimeWindow, line: LineRef | null): Promise<Job[]> {
  const [from, to] = [Math.floor(window.from), Math.floor(window.to)];
  // Open runs come first, so that one that ends meanwhile is read twice and not missed.
  const jobs = await overEach(ALL_LIFETIMES.toReversed(), (lifetime) => {
    let runs = runsOf(queries, line, lifetime).where('created_at', '<=', to);
    const longest = LIFETIMES[lifetime];
    if (longest !== undefined) runs = runs.where('ended_at', '>=', from);
    if (Number.isFinite(longest)) runs = runs.where('created_at', '>=', from - (longest as number));
    return jobsOf(runs);
  });
  return [...new Map(jobs.map((job) => [job.uid, job])).values()];
}

export const openRuns = (queries: Queries): Promise<Job[]> => jobsOf(runsOf(queries, null, OPEN));

export async function latestRuns(
  queries: Queries,
  { line, most }: LatestRuns,
  { from, to }: TimeWindow,
): Promise<Job[]> {
  const jobs = await overEach(LIFETIMES.keys(), (lifetime) =>
    jobsOf(
      runsOf(queries, line, lifetime)
        .where('created_at', '>=', Math.floor(from))
        .where('created_at', '<=', Math.floor(to))
        .where('ended_at', '<=', Math.floor(to))
        .orderBy('created_at', 'desc')
        .limit(most),
    ),
  );
  return jobs.sort(byAge).slice(-most);
}

export async function creationOfLast(
  queries: Queries,
  line: LineRef,
  count: number,
  time: number,
): Promise<number | null> {
  const rows = await overEach(ALL_LIFETIMES, (lifetime) =>
    runsOf(queries, line, lifetime)
      .select('created_at')
      .where('created_at', '<=', Math.floor(time))
      .orderBy('created_at', 'desc')
      .limit(count)
      .execute(),
  );
  return (
    Float64Array.from(rows, ({ created_at }) => created_at)
      .sort()
      .at(-count) ?? null
  );
}

export async function firstCreation(queries: Queries): Promise<number | null> {
  const rows = await overEach(ALL_LIFETIMES, (lifetime) =>
    runsOf(queries, null, lifetime).select('created_at').orderBy('created_at').limit(1).execute(),
  );
  return rows.length > 0 ? Math.min(...rows.map(({ created_at }) => created_at)) : null;
}

export async function jobNames(queries: Queries): Promise<string[]> {
  const rows = await queries.selectFrom('berth_runs').select('job').distinct().execute();
  return rows.map(({ job }) => job);
}

export async function findRuns(queries: Queries, lookup: Lookup): Promise<Job[]> {
  const runs = queries.selectFrom('berth_runs');
  if (lookup.by === 'pull') {
    const keys = queries
      .selectFrom('berth_run_pulls')
      .select('run_key')
      .where('number', '=', lookup.number)
      .where('repo', '=', columnText(lookup.repo.toLowerCase()));
    return jobsOf(runs.where('key', 'in', keys).orderBy('created_at', 'desc').limit(MOST_FOUND));
  }
  const value = columnText(lookup.value);
  if (lookup.by === 'buildId') return jobsOf(runs.where('build_id', '=', value).limit(MOST_FOUND));
  if (lookup.by === 'name') {
    const wanted = { line: { kind: 'job', name: value }, most: MOST_OF_A_NAME } as const;
    return latestRuns(queries, wanted, { from: 0, to: lookup.until ?? Number.MAX_SAFE_INTEGER });
  }
  // What begins with a prefix sorts just after it, and this needs no pattern that text could escape from.
  const column = lookup.by === 'idPrefix' ? 'id' : 'key';
  const rows = await runs
    .selectAll()
    .where(column, '>=', value)
    .orderBy(column)
    .limit(MOST_OF_A_NAME)
    .execute();
  return rows.filter((row) => row[column].startsWith(value)).map(toJob);
}

/** Leaves out the half of a job that only a page about it needs. */
export const withoutLinks = (job: Job): Job => ({
  ...job,
  url: null,
  buildId: null,
  description: null,
  context: null,
  refs: job.refs.map((refs) => ({
    ...refs,
    link: null,
    pulls: refs.pulls.map(({ number }) => ({ number, author: null, title: null, link: null, sha: null })),
  })),
});
