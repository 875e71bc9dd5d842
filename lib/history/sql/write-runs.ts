import { type SqlBool, sql } from 'kysely';
import { chunksOf } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { Span } from '../spans';
import type { Sighting } from '../store';
import { OPEN, columnText, lifetimeOf, runKey, toRow } from './run-rows';
import type { Queries, RunRow, Tables } from './tables';

const ROWS_PER_STATEMENT = 100;
/** Another replica may be this far ahead of the one that looks for missing runs. */
const REPLICA_LAG = 2 * MINUTE;

/** The last three only break ties, so that the order in which two copies come makes no difference. */
const orderOf = (table: string): string =>
  `(${table}.progress, ${table}.seen_at, -${table}.lifetime, ${table}.state, ${table}.details)`;

const IS_LATER = sql.raw<SqlBool>(`${orderOf('excluded')} > ${orderOf('berth_runs')}`);

const pullsOf = ({ refs }: Job, key: string): Tables['berth_run_pulls'][] =>
  refs.flatMap(({ repo, pulls }) =>
    pulls.map(({ number }) => ({ number, repo: columnText(repo.toLowerCase()), run_key: key })),
  );

/** One statement may not touch a row twice, so a second copy of a run goes in a later round. */
function roundsOf(sightings: readonly Sighting[]): Sighting[][] {
  const copies = new Map<string, number>();
  const rounds: Sighting[][] = [];
  for (const sighting of sightings) {
    const round = copies.get(sighting.job.uid) ?? 0;
    copies.set(sighting.job.uid, round + 1);
    (rounds[round] ??= []).push(sighting);
  }
  return rounds;
}

/** Stores each run unless a later state of it is there. Gives the time that each changed one may reach over. */
export async function writeRuns(queries: Queries, sightings: readonly Sighting[]): Promise<TimeWindow[]> {
  const changed = new Map<string, TimeWindow>();
  for (const chunk of roundsOf(sightings).flatMap((round) => chunksOf(round, ROWS_PER_STATEMENT))) {
    const rows = chunk.map(toRow);
    const keys = rows.map(({ key }) => key);
    const stored = await queries
      .selectFrom('berth_runs')
      .select(['key', 'ended_at'])
      .where('key', 'in', keys)
      .execute();
    const endsBefore = new Map(stored.map(({ key, ended_at }) => [key, ended_at ?? Infinity]));
    const columns = Object.keys(rows[0] as RunRow).filter((name) => name !== 'key');
    const written = await queries
      .insertInto('berth_runs')
      .values(rows)
      .onConflict((conflict) =>
        conflict
          .column('key')
          .doUpdateSet(Object.fromEntries(columns.map((name) => [name, sql.ref(`excluded.${name}`)])))
          .where(IS_LATER),
      )
      .returning(['key', 'created_at', 'ended_at'])
      .execute();
    for (const { key, created_at, ended_at } of written) {
      const to = Math.max(ended_at ?? Infinity, endsBefore.get(key) ?? 0, changed.get(key)?.to ?? 0);
      changed.set(key, { from: created_at, to });
    }
    const pulls = chunk.flatMap(({ job }, at) =>
      changed.has(keys[at] as string) ? pullsOf(job, keys[at] as string) : [],
    );
    for (const some of chunksOf(pulls, ROWS_PER_STATEMENT)) {
      await queries
        .insertInto('berth_run_pulls')
        .values(some)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }
  return [...changed.values()];
}

/** A run that vanished while Berth was away was active until Berth stopped watching, and nothing is known after. */
export async function endMissingRuns(
  queries: Queries,
  activeUids: readonly string[],
  time: number,
  spans: readonly Span[],
): Promise<TimeWindow[]> {
  const active = new Set(activeUids.map(runKey));
  const open = await queries
    .selectFrom('berth_runs')
    .select(['key', 'created_at', 'seen_at'])
    .where('lifetime', '=', OPEN)
    .execute();
  const changed: TimeWindow[] = [];
  for (const { key, created_at, seen_at } of open) {
    if (active.has(key) || seen_at >= time) continue;
    const watched = spans.find(
      ({ kind, from, to }) => kind === 'watched' && from <= seen_at && seen_at <= to,
    );
    if (watched && watched.to > time && seen_at > time - REPLICA_LAG) continue;
    const endedAt = Math.min(time, watched?.to ?? seen_at);
    await queries
      .updateTable('berth_runs')
      .set({ ended_at: endedAt, seen_at: endedAt, lifetime: lifetimeOf(created_at, endedAt) })
      .where('key', '=', key)
      .execute();
    changed.push({ from: created_at, to: Infinity });
  }
  return changed;
}

/** Deletes some of the runs that ended before `time`, and gives their number. */
export async function deleteRunsBefore(queries: Queries, time: number, most: number): Promise<number> {
  const old = queries
    .selectFrom('berth_runs')
    .select('key')
    .where('lifetime', 'in', [...Array(OPEN).keys()])
    .where('created_at', '<', time)
    .where('ended_at', '<', time)
    .limit(most);
  const { numDeletedRows } = await queries
    .deleteFrom('berth_runs')
    .where('key', 'in', old)
    .executeTakeFirstOrThrow();
  return Number(numDeletedRows);
}
