import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { SECOND } from '@/lib/domain/time';
import type { StoreLocation } from '../location';
import type { Database, Queries, Tables } from './tables';

/** Any number that all replicas agree on. This one is "berth" in ASCII. */
const WRITE_LOCK = 0x6265727468;

async function tables(queries: Queries): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`
    select tablename as name from pg_tables where schemaname = current_schema()`.execute(queries);
  return rows.map(({ name }) => name);
}

export function openPostgres({ address }: StoreLocation, lockWaitMs: number): Database {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: address,
    application_name: 'berth',
    types,
    max: 4,
    keepAlive: true,
    connectionTimeoutMillis: 5 * SECOND,
    query_timeout: lockWaitMs + 30 * SECOND,
  });
  // A lost connection also fails the query that uses it, which is where it is reported.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  return {
    queries: new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) }),
    beginWrite: [
      'begin',
      `set local lock_timeout = ${lockWaitMs}`,
      // A replica that freezes in a write must not keep the others out for ever.
      `set local idle_in_transaction_session_timeout = ${60 * SECOND}`,
      `select pg_advisory_xact_lock(${WRITE_LOCK})`,
    ],
    tables,
    prepareToWrite: async () => {},
    finishWriting: () => {},
  };
}
