import { join } from 'node:path';
import Libsql from 'libsql';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { parseLocation } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import { scratchDir } from '../support/berth';
import { type TestPostgres, postgresMissing, startPostgres } from '../support/postgres';

export const newFile = () => join(scratchDir(), 'history.db');

export function storeAt(address, writable = true) {
  const store = new SqlStore({ location: parseLocation(address), writable, lockWaitMs: 20_000 });
  onTestFinished(() => store.close());
  return store;
}

export function sqliteRows(file, text): any[] {
  const database = new Libsql(file, { timeout: 20_000 });
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all() : (statement.run(), []);
  } finally {
    database.close();
  }
}

/** Both databases, behind what a test needs of one. Call it at the top of a file. */
export function bothDatabases() {
  let postgres: TestPostgres;
  beforeAll(async () => void (postgresMissing || (postgres = await startPostgres())));
  afterAll(() => postgres?.stop());
  return [
    {
      name: 'SQLite',
      missing: false,
      create: async () => newFile(),
      rows: async (file, text) => sqliteRows(file, text),
    },
    {
      name: 'Postgres',
      missing: postgresMissing,
      create: () => postgres.createDatabase(),
      rows: (url, text) => postgres.rows(url, text),
      server: () => postgres,
    },
  ];
}

export const seen = (jobs, seenAt, last = false) => ({
  sightings: jobs.map((job) => ({ job, seenAt, last })),
});

export const byUid = (jobs) => jobs.toSorted((a, b) => (a.uid < b.uid ? -1 : 1));

export const ALL_TIME = { from: 0, to: 4e12 };
