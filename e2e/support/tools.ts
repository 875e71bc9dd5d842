import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export const TOOLS = [
  'etcd',
  'kube-apiserver',
  'kube-scheduler',
  'kubectl',
  'chromium',
  'nginx',
  'oauth2-proxy',
  'promtool',
  'postgres',
] as const;
export type Tool = (typeof TOOLS)[number];

const CACHE = join(homedir(), '.cache/berth');
export const CONDA_PREFIX = join(CACHE, 'tools');
/** Programs from elsewhere. They stay out of the prefix, which conda must find empty or its own. */
export const OTHER_PROGRAMS = join(CACHE, 'programs');

/** Root's tests run Postgres as nobody, who cannot see into root's home. */
export const POSTGRES_PREFIX =
  process.getuid?.() === 0 ? '/opt/berth-test-postgres' : join(CACHE, 'postgres');

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** A setting such as BERTH_TEST_KUBE_APISERVER, else PATH, else what the tests installed. */
export function findTool(name: Tool): string | null {
  const chosen = programFromSetting(`BERTH_TEST_${name.toUpperCase().replace('-', '_')}`);
  if (chosen) return chosen;
  const installed = [
    join(name === 'postgres' ? POSTGRES_PREFIX : CONDA_PREFIX, 'bin', name),
    join(OTHER_PROGRAMS, name),
  ];
  return onPath(name === 'chromium' ? CHROMIUM_NAMES : [name]) ?? installed.find(isProgram) ?? null;
}

/** Prow's `prow-controller-manager`. No registry has it, so only a setting can name it. */
export const findPlank = () => programFromSetting('BERTH_PLANK');

function programFromSetting(setting: string): string | null {
  const path = process.env[setting];
  if (!path) return null;
  if (!isProgram(path)) throw new Error(`${setting} is ${path}, which is not a program.`);
  return resolve(path);
}

/** The first of these programs on PATH, or in /usr/sbin, which Debian leaves off a user's PATH. */
export function onPath(names: string[]): string | null {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), '/usr/sbin'];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(isProgram) ?? null;
}

function isProgram(path: string) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
