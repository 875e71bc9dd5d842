import { sql } from 'kysely';
import { InputError } from '@/lib/domain/input-error';
import { readMeta, writeMeta } from './meta';
import type { Database, Queries } from './tables';

/** Each brings the schema to the next version, on both databases. Never change one that has been released. */
const MIGRATIONS: readonly (readonly string[])[] = [
  [
    'create table berth_meta (key text primary key, value text not null)',
    `create table berth_runs (
      key text primary key,
      uid text not null,
      id text not null,
      job text not null,
      queue text,
      cluster text not null,
      repo text,
      build_id text,
      agent text not null,
      state text not null,
      max_concurrency double precision not null,
      hidden integer not null,
      tenant text,
      created_at bigint not null,
      started_at bigint,
      completed_at bigint,
      ended_at bigint,
      lifetime integer not null,
      progress integer not null,
      seen_at bigint not null,
      details text not null
    )`,
    'create index berth_runs_by_time on berth_runs (lifetime, created_at)',
    'create index berth_runs_by_queue on berth_runs (queue, lifetime, created_at) where queue is not null',
    'create index berth_runs_by_job on berth_runs (job, lifetime, created_at)',
    'create index berth_runs_by_id on berth_runs (id)',
    'create index berth_runs_by_build on berth_runs (build_id)',
    `create table berth_run_pulls (
      number double precision not null,
      repo text not null,
      run_key text not null references berth_runs (key) on delete cascade,
      primary key (run_key, number, repo)
    )`,
    'create index berth_run_pulls_by_pull on berth_run_pulls (number, repo)',
    `create table berth_limit_changes (
      kind text not null,
      name text not null,
      changed_at bigint not null,
      observed_at bigint,
      origin text not null,
      commit_id text not null,
      from_value double precision,
      to_value double precision,
      author text,
      message text,
      file text,
      position integer not null,
      primary key (kind, name, changed_at, origin, commit_id)
    )`,
    `create table berth_spans (
      kind text not null,
      partial integer not null,
      from_at bigint not null,
      to_at bigint not null,
      primary key (kind, partial, from_at)
    )`,
    `create table berth_day_summaries (
      subject text not null,
      day integer not null,
      body text not null,
      primary key (subject, day)
    )`,
    'create index berth_day_summaries_by_day on berth_day_summaries (day)',
  ],
];

export const SCHEMA_VERSION = MIGRATIONS.length;

export function refuseNewer(version: number): number {
  if (version <= SCHEMA_VERSION) return version;
  throw new InputError(
    `it was written by a newer Berth, in format ${version}, and this one knows up to format ${SCHEMA_VERSION}. ` +
      'It has been left as it is. Upgrade Berth.',
  );
}

/** 0 for a database that is still empty. */
export async function versionOf({ tables }: Database, queries: Queries): Promise<number> {
  if (!(await tables(queries)).includes('berth_meta')) return 0;
  return refuseNewer((await readMeta(queries, 'version')) ?? 0);
}

/** Call it within a write, so that a migration is whole or absent, and that one replica alone makes it. */
export async function migrate(database: Database, queries: Queries): Promise<void> {
  const version = await versionOf(database, queries);
  if (version === SCHEMA_VERSION) return;
  for (const statement of MIGRATIONS.slice(version).flat()) await sql.raw(statement).execute(queries);
  await writeMeta(queries, 'version', SCHEMA_VERSION);
}
