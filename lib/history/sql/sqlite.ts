import { chmodSync, closeSync, existsSync, mkdirSync, openSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Kysely, type SqliteDatabase, SqliteDialect, sql } from 'kysely';
import Libsql from 'libsql';
import { InputError } from '@/lib/domain/input-error';
import type { StoreLocation } from '../location';
import type { Database, Queries, Tables } from './tables';

/** Checking a larger file would keep history waiting, so its damage shows when a query meets it. */
const LARGEST_CHECKED = 128 * 1024 * 1024;
const MOST_STATEMENTS = 64;

export interface SqliteOptions {
  readonly writable: boolean;
  readonly lockWaitMs: number;
  /** Checks the whole file before any write, however large it is. */
  readonly wasDamaged: boolean;
  readonly beforeStatement?: () => void;
}

export const DAMAGED =
  'the file is damaged, or is not a SQLite database. It has been left as it is. Restore a backup, or move it away.';

const sideFilesOf = (path: string): string[] => [`${path}-wal`, `${path}-shm`];

function createFile(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // SQLite gives its side files the mode of this one.
  closeSync(openSync(path, 'a', 0o600));
}

/** A statement's native memory is freed only when it is collected, so the usual ones are made once. */
function withStatementCache(connection: Libsql.Database, beforeStatement?: () => void): SqliteDatabase {
  const statements = new Map<string, Libsql.Statement>();
  const prepare = (text: string): Libsql.Statement => {
    beforeStatement?.();
    const statement = statements.get(text) ?? connection.prepare(text);
    statements.delete(text);
    statements.set(text, statement);
    if (statements.size > MOST_STATEMENTS) statements.delete(statements.keys().next().value as string);
    return statement;
  };
  return { prepare, close: () => connection.close() } as unknown as SqliteDatabase;
}

async function tables(queries: Queries): Promise<string[]> {
  const { rows } = await sql<{ name: string }>`select name from sqlite_master where type = 'table'`.execute(
    queries,
  );
  const names = rows.map(({ name }) => name);
  if (names.length > 0 && !names.includes('berth_meta'))
    throw new InputError("the file is some other program's database. It has been left as it is.");
  return names;
}

export function openSqlite({ kind, address }: StoreLocation, options: SqliteOptions): Database {
  const onDisk = kind === 'sqlite';
  if (onDisk && !existsSync(address)) {
    if (!options.writable) throw new InputError('there is no such file.');
    createFile(address);
  }
  if (onDisk && !statSync(address).isFile()) throw new InputError('it is a folder or a device, not a file.');
  const connection = new Libsql(address);
  const inode = (): number | undefined => (onDisk ? statSync(address, { throwIfNoEntry: false })?.ino : 0);
  const opened = inode();
  connection.exec(`pragma busy_timeout = ${options.lockWaitMs}; pragma foreign_keys = on`);
  if (!options.writable) connection.exec('pragma query_only = on');

  async function prepareToWrite(): Promise<void> {
    if (!onDisk) return;
    const { size, mode, uid } = statSync(address);
    if (options.wasDamaged || size <= LARGEST_CHECKED) {
      const [result] = connection.prepare('pragma quick_check(1)').all() as { quick_check: string }[];
      if (result?.quick_check !== 'ok') throw new InputError(DAMAGED);
    }
    if (mode & 0o077 && uid === process.getuid?.()) {
      for (const file of [address, ...sideFilesOf(address)].filter(existsSync)) chmodSync(file, 0o600);
    }
    // With a write-ahead log, readers never wait for a writer, and a crash loses only an unfinished write.
    connection.exec(
      'pragma journal_mode = wal; pragma synchronous = normal; pragma journal_size_limit = 16777216',
    );
  }

  function finishWriting(): void {
    connection.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
  }

  function assertInPlace(): void {
    if (inode() === opened) return;
    if (options.writable) {
      // The side files still lie at the old path, where they must not be taken for those of the next file.
      finishWriting();
      if (!existsSync(address)) for (const file of sideFilesOf(address)) rmSync(file, { force: true });
    }
    throw new InputError('the file has been moved, replaced or deleted.');
  }

  const dialect = new SqliteDialect({ database: withStatementCache(connection, options.beforeStatement) });
  return {
    queries: new Kysely<Tables>({ dialect }),
    beginWrite: ['begin immediate'],
    tables,
    prepareToWrite,
    finishWriting,
    assertInPlace,
  };
}
