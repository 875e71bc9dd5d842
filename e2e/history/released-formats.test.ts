import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { queueLine } from '@/lib/domain/line';
import { DAY } from '@/lib/domain/time';
import { SCHEMA_VERSION } from '@/lib/history/sql/migrations';
import { NOW, waitingJob } from '@/lib/testing/builders';
import expected from './fixtures/contents.json';
import { ALL_TIME, bothDatabases, byUid, newFile, seen, sqliteRows, storeAt } from './support';

// Each fixture is a store as a release wrote it. Never write one again: add one for each new format.

const FIXTURES = join(import.meta.dirname, 'fixtures');
const fixtures = readdirSync(FIXTURES).filter((name) => name.endsWith('.db'));

function copyOf(fixture) {
  const file = newFile();
  copyFileSync(join(FIXTURES, fixture), file);
  return file;
}

/** Both databases have one schema, so the file's own statements and rows make the same store in Postgres. */
async function restore(file, url) {
  const client = new pg.Client(url);
  await client.connect();
  for (const { type, name, sql } of sqliteRows(
    file,
    'select * from sqlite_master where sql is not null order by rowid',
  )) {
    await client.query(sql);
    for (const row of type === 'table' ? sqliteRows(file, `select * from ${name}`) : []) {
      const values = Object.values(row);
      await client.query(`insert into ${name} values (${values.map((_, at) => `$${at + 1}`)})`, values);
    }
  }
  await client.end();
  return url;
}

it('has a fixture of every format', () => {
  expect(fixtures).toEqual(Array.from({ length: SCHEMA_VERSION }, (_, at) => `format-${at + 1}.db`));
});

for (const database of bothDatabases()) {
  describe.skipIf(database.missing)(`on ${database.name}`, () => {
    it.each(fixtures)('opens %s whole, and goes on writing to it', async (fixture) => {
      const file = copyOf(fixture);
      const store = storeAt(database.name === 'SQLite' ? file : await restore(file, await database.create()));
      expect(byUid(await store.runsDuring(ALL_TIME, null))).toMatchObject(expected.jobs);
      expect(await store.catalog()).toMatchObject(expected.catalog);
      expect(await store.find({ by: 'pull', repo: 'api', number: 12 })).toMatchObject([{ id: 'passed' }]);
      expect(await store.summarise(queueLine('gpu'), { from: NOW - 6 * DAY, to: NOW }, 96, [])).toMatchObject(
        {
          started: 4,
          abortedWaiting: 1,
          waitMs: { max: 3_600_000 },
        },
      );
      const question = {
        window: { from: NOW - 6 * DAY, to: NOW },
        by: 'job',
        queue: null,
        now: NOW,
        audience: { kind: 'public' },
        hiddenRepos: [],
      };
      expect((await store.report(question, [])).total).toMatchObject({ jobs: 4, waitedMs: 3_600_000 });
      expect(
        await store.write(
          seen([...expected.jobs.filter(({ state }) => state === 'success'), waitingJob('new')], NOW),
        ),
      ).toBe(1);
    });
  });
}
