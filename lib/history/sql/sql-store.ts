import { sql } from 'kysely';
import { InputError } from '@/lib/domain/input-error';
import type { Job } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY, HOUR } from '@/lib/domain/time';
import type { Subject } from '@/lib/domain/visibility';
import type { LineSummary } from '../line-summary';
import type { StoreLocation } from '../location';
import type { Owner } from '../owner';
import type { Report, ReportQuestion } from '../report';
import type { Batch, Catalog, HistoryStore, LatestRuns, Lookup } from '../store';
import * as catalog from './catalog';
import * as summaries from './day-summaries';
import { causeOf } from './failure';
import { addToMeta, readMeta, writeMeta } from './meta';
import { SCHEMA_VERSION, migrate, refuseNewer, versionOf } from './migrations';
import * as runs from './read-runs';
import { RestrictedJobs } from './restricted-jobs';
import { DAMAGED, openSqlite } from './sqlite';
import type { Database, Queries } from './tables';
import { deleteRunsBefore, endMissingRuns, writeRuns } from './write-runs';

const DELETED_AT_ONCE = 2000;
/** A job with a nonsensical date must not have thousands of empty days summarised. */
const LONGEST_SUMMARISED = 10 * 365 * DAY;

export interface StoreOptions {
  readonly location: StoreLocation;
  /** A store that is only read is never made, and never changed. */
  readonly writable: boolean;
  /** How long to wait for another writer. */
  readonly lockWaitMs: number;
  /** SQLite's statements follow each other with no pause, so this is the only time at which its thread can be stopped. */
  readonly beforeStatement?: () => void;
}

async function inTransaction<Result>(
  { queries, beginWrite }: Database,
  work: (queries: Queries) => Promise<Result>,
): Promise<Result> {
  return queries.connection().execute(async (connection) => {
    try {
      for (const statement of beginWrite) await sql.raw(statement).execute(connection);
      const result = await work(connection);
      await sql`commit`.execute(connection);
      return result;
    } catch (error) {
      // The transaction may be gone already, and the first error is the one that says why.
      await sql`rollback`.execute(connection).catch(() => {});
      throw error;
    }
  });
}

/** The store, on SQLite or Postgres. It opens the database at its first use, and again after that has failed. */
export class SqlStore implements HistoryStore {
  private database: Promise<Database> | null = null;
  private wasDamaged = false;
  private readonly restrictedJobs = new RestrictedJobs();
  private mentions = { hour: NaN, byMessage: new Map<string, Subject[]>() };

  constructor(private readonly options: StoreOptions) {}

  claim(owner: Owner): Promise<void> {
    return this.writing((queries) => catalog.claim(queries, owner));
  }

  checkOwner(owner: Owner): Promise<void> {
    return this.reading((queries) => catalog.checkOwner(queries, owner));
  }

  write({
    sightings = [],
    spans = [],
    observations = [],
    entries = [],
    wrongEntries = [],
    hiddenRepos,
    moreHiddenRepos,
  }: Batch): Promise<number> {
    return this.writing(async (queries) => {
      for (const { job } of sightings) this.restrictedJobs.add(job);
      const changed = await writeRuns(queries, sightings);
      await summaries.forgetDays(queries, changed);
      for (const observation of observations) await catalog.writeObservation(queries, observation);
      for (const entry of wrongEntries) await catalog.deleteEntry(queries, entry);
      await catalog.writeEntries(queries, entries);
      for (const span of spans) await catalog.writeSpan(queries, span);
      if (hiddenRepos) await writeMeta(queries, 'hiddenRepos', hiddenRepos);
      if (moreHiddenRepos) await addToMeta(queries, 'hiddenRepos', moreHiddenRepos);
      return changed.length;
    });
  }

  endMissing(activeUids: readonly string[], time: number): Promise<void> {
    return this.writing(async (queries) => {
      const changed = await endMissingRuns(queries, activeUids, time, await catalog.readSpans(queries));
      await summaries.forgetDays(queries, changed);
    });
  }

  maintain(now: number, keepMs: number | null): Promise<boolean> {
    return this.writing(async (queries) => {
      const cutoff = keepMs === null ? now - LONGEST_SUMMARISED : Math.floor((now - keepMs) / HOUR) * HOUR;
      if (keepMs !== null) {
        await catalog.trimSpans(queries, cutoff);
        const deleted = await deleteRunsBefore(queries, cutoff, DELETED_AT_ONCE);
        if (deleted > 0) await summaries.forgetDays(queries, [{ from: 0, to: cutoff }]);
        if (deleted === DELETED_AT_ONCE) return true;
      }
      const day = await summaries.dayToSummarise(queries, Math.max(cutoff, now - LONGEST_SUMMARISED), now);
      if (day !== null) await summaries.summariseDay(queries, day);
      return day !== null;
    });
  }

  catalog(): Promise<Catalog> {
    return this.reading(async (queries) => {
      refuseNewer((await readMeta(queries, 'version')) ?? 0);
      const entries = [];
      for (const entry of await catalog.readEntries(queries)) {
        const ofRuns = entry.message ? await this.mentionsIn(queries, entry.message) : null;
        entries.push(ofRuns ? { ...entry, mentions: [...(entry.mentions ?? []), ...ofRuns] } : entry);
      }
      const hiddenRepos = await readMeta(queries, 'hiddenRepos');
      return {
        spans: await catalog.readSpans(queries),
        entries,
        namespace: await readMeta(queries, 'namespace'),
        hiddenRepos,
        restrictedJobs: await this.restrictedJobs.read(queries, hiddenRepos ?? []),
      };
    });
  }

  runsDuring(window: TimeWindow, line: LineRef | null): Promise<Job[]> {
    return this.reading((queries) => runs.runsDuring(queries, window, line));
  }

  openRuns(): Promise<Job[]> {
    return this.reading(runs.openRuns);
  }

  latestRuns(wanted: readonly LatestRuns[], window: TimeWindow): Promise<Job[][]> {
    return this.reading(async (queries) => {
      const found: Job[][] = [];
      for (const one of wanted)
        found.push((await runs.latestRuns(queries, one, window)).map(runs.withoutLinks));
      return found;
    });
  }

  creationOfLast(line: LineRef, count: number, time: number): Promise<number | null> {
    return this.reading((queries) => runs.creationOfLast(queries, line, count, time));
  }

  jobNames(): Promise<string[]> {
    return this.reading(runs.jobNames);
  }

  find(lookup: Lookup): Promise<Job[]> {
    return this.reading((queries) => runs.findRuns(queries, lookup));
  }

  summarise(
    line: LineRef,
    window: TimeWindow,
    intervals: number,
    unsaved: readonly Job[],
  ): Promise<LineSummary> {
    return this.reading((queries) => summaries.summariseLine(queries, line, window, intervals, unsaved));
  }

  report(question: ReportQuestion, unsaved: readonly Job[]): Promise<Report> {
    return this.reading((queries) => summaries.report(queries, question, unsaved));
  }

  async close(): Promise<void> {
    if (this.options.writable)
      await this.database?.then(({ finishWriting }) => finishWriting()).catch(() => {});
    await this.disconnect();
  }

  private async disconnect(): Promise<void> {
    const { database } = this;
    this.database = null;
    await database?.then(({ queries }) => queries.destroy()).catch(() => {});
  }

  private async open(): Promise<Database> {
    const { location, writable, lockWaitMs, beforeStatement } = this.options;
    const database =
      location.kind === 'postgres'
        ? (await import('./postgres')).openPostgres(location, lockWaitMs)
        : openSqlite(location, { writable, lockWaitMs, beforeStatement, wasDamaged: this.wasDamaged });
    try {
      // The version is read before anything is written, so that a newer store stays untouched.
      const version = await versionOf(database, database.queries);
      if (writable) {
        await database.prepareToWrite();
        if (version < SCHEMA_VERSION) await inTransaction(database, (queries) => migrate(database, queries));
      } else if (version < SCHEMA_VERSION) {
        throw new InputError(
          'it is empty or of an older format. berth serve and berth import bring it up to date.',
        );
      }
      return database;
    } catch (error) {
      await database.queries.destroy();
      throw error;
    }
  }

  private async using<Result>(work: (database: Database) => Promise<Result>): Promise<Result> {
    const opening = (this.database ??= this.open());
    try {
      const database = await opening;
      database.assertInPlace?.();
      return await work(database);
    } catch (error) {
      const cause = causeOf(error, this.options.location);
      this.wasDamaged ||= cause === DAMAGED;
      // A fresh connection sees a file that has been replaced, and leaves no broken transaction behind.
      if (this.database === opening && this.options.location.kind !== 'memory') void this.disconnect();
      throw new InputError(cause);
    }
  }

  private reading<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> {
    return this.using(({ queries }) => work(queries));
  }

  private writing<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> {
    return this.using((database) =>
      inTransaction(database, async (queries) => {
        // During an upgrade, a newer replica may have migrated the store since this one opened it.
        refuseNewer((await readMeta(queries, 'version')) ?? 0);
        return work(queries);
      }),
    );
  }

  /** Each word of a message takes a query, so the result is kept for an hour. */
  private async mentionsIn(queries: Queries, message: string): Promise<Subject[]> {
    const hour = Math.floor(Date.now() / HOUR);
    if (this.mentions.hour !== hour) this.mentions = { hour, byMessage: new Map() };
    const subjects = this.mentions.byMessage.get(message) ?? (await catalog.mentionsIn(queries, message));
    this.mentions.byMessage.set(message, subjects);
    return subjects;
  }
}
