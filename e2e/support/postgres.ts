import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import pg from 'pg';
import { freePorts } from './apiserver-process';
import { eventually } from './berth';
import { findTool } from './tools';

export const postgresMissing = !findTool('postgres');
export const POSTGRES_PASSWORD = 's3cr3t-pa55';

const NOBODY = 65534;

export type TestPostgres = Awaited<ReturnType<typeof startPostgres>>;

/** A real server on loopback, which asks for a password. */
export async function startPostgres() {
  const program = realpathSync(findTool('postgres')!);
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  const dir = mkdtempSync(join(tmpdir(), 'berth-postgres-'));
  const [data, passwordFile] = [join(dir, 'data'), join(dir, 'password')];
  writeFileSync(passwordFile, POSTGRES_PASSWORD);
  if (user.uid) for (const path of [dir, passwordFile]) chownSync(path, NOBODY, NOBODY);
  const options = { ...user, cwd: dir, stdio: 'ignore' } as const;
  const initdb = [
    '-D',
    data,
    '-U',
    'berth',
    '--pwfile',
    passwordFile,
    '-A',
    'scram-sha-256',
    '-E',
    'UTF8',
    '--no-sync',
  ];
  execFileSync(join(dirname(program), 'initdb'), [...initdb, '--locale=C'], options);

  const [port] = await freePorts(1);
  const urlOf = (database: string) => `postgres://berth:${POSTGRES_PASSWORD}@127.0.0.1:${port}/${database}`;
  let server: ChildProcess;
  let databases = 0;
  const killAtExit = () => server.kill('SIGQUIT');
  process.once('exit', killAtExit);

  async function query(url: string, text: string) {
    const client = new pg.Client(url).on('error', () => {});
    await client.connect();
    return client.query(text).finally(() => client.end());
  }
  async function start() {
    const settings = ['listen_addresses=127.0.0.1', `port=${port}`, 'unix_socket_directories=', 'fsync=off'];
    server = spawn(program, ['-D', data, ...settings.flatMap((setting) => ['-c', setting])], options);
    await eventually(() => query(urlOf('postgres'), 'select 1').catch(() => null));
  }
  /** Stops at once, as a crash does. */
  async function halt() {
    if (server.exitCode === null && server.kill('SIGQUIT')) await once(server, 'exit');
  }

  await start();
  return {
    start,
    halt,
    rows: async (url: string, text: string) => (await query(url, text)).rows,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `history_${++databases}`;
      await query(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      await halt();
      process.off('exit', killAtExit);
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
