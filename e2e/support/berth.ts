import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const BUILT_CLI = join(ROOT, 'dist/berth.js');

export interface Launch {
  env?: Record<string, string>;
  cwd?: string;
  stdin?: string | Buffer;
  /** Another copy of the command, such as an installed one. */
  cli?: string;
}

function launch(args: string[], { env, cwd, stdin, cli = BUILT_CLI }: Launch) {
  // The developer's own settings and cluster must not reach a test.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(BERTH_|KUBE|XDG_STATE_HOME$|PG|NODE_ENV$|FORCE_COLOR$)/.test(name),
  );
  const child = spawn(process.execPath, [cli, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), HOME: scratchDir(), ...env } as unknown as NodeJS.ProcessEnv,
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  child.stdin.on('error', () => {}).end(stdin);
  return { child, output, exited: once(child, 'close').then(([code]) => code as number | null) };
}

/** Runs the built `berth` to its end. */
export async function runBerth(args: string[], options: Launch = {}) {
  const { output, exited } = launch(args, options);
  return { code: await exited, ...output };
}

export interface Served {
  url: string;
  child: ChildProcess;
  output: { stdout: string; stderr: string };
  json(path: string): Promise<any>;
  /** Sends SIGTERM, and gives the exit code. */
  stop(): Promise<number | null>;
}

/** Starts the built `berth serve` on a free loopback port, and by default waits for its first full view. */
export async function serveBerth(
  args: string[],
  options: Launch & { ready?: boolean } = {},
): Promise<Served> {
  const { child, output, exited } = launch(['serve', '--port', '0', ...args], options);
  const stop = () => (child.kill('SIGTERM'), exited);
  try {
    const url = await eventually(() => {
      if (child.exitCode !== null) throw new Error(`berth serve exited: ${output.stderr}`);
      return /http:\/\/127\.0\.0\.1:\d+[\w/]*/.exec(
        output.stderr.match(/Berth is listening.*/)?.[0] ?? '',
      )?.[0];
    });
    if (options.ready ?? true)
      await eventually(async () => (await fetch(`${url}/healthz/ready`)).ok, 120_000);
    return { url, child, output, stop, json: async (path) => (await fetch(url + path)).json() };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** Polls until `probe` gives something truthy. */
export async function eventually<T>(probe: () => T | Promise<T>, timeout = 60_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeout; Date.now() < deadline;) {
    const value = await probe();
    if (value) return value;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error(`Gave up after ${timeout} ms on: ${probe}`);
}

let scratchRoot: string | undefined;

/** A new folder holding the given files, removed when the process exits. */
export function scratchDir(files: Record<string, string | Buffer> = {}) {
  if (!scratchRoot) {
    const root = (scratchRoot = mkdtempSync(join(process.env.BERTH_TEST_TMP ?? tmpdir(), 'berth-test-')));
    process.once('exit', () => rmSync(root, { recursive: true, force: true }));
  }
  const dir = mkdtempSync(join(scratchRoot, 'dir-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** A config file old enough for Plank to have loaded it, so that Berth excuses nothing by its age. */
export function oldConfigFile(text: string) {
  const path = join(scratchDir({ 'config.yaml': text }), 'config.yaml');
  utimesSync(path, 0, 0);
  return path;
}
