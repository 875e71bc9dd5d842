import { ConfigError, collectError } from '@/lib/config/config-error';
import { readFile } from '@/lib/config/input-file';
import { type ConfigPaths, findConfigFiles } from '@/lib/config/load';
import { mergeConfig } from '@/lib/config/merge';
import type { ConfigFile } from '@/lib/config/decode';
import { InputError } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { MINUTE } from '@/lib/domain/time';
import type { LimitEntry } from '@/lib/history/limit-entries';
import { withAuthors } from './authors';
import { type Checkout, openCheckout } from './checkout';
import { type ConfigCommit, type ConfigCommits, configCommits, filesAt } from './config-commits';
import { mayDefineQueues } from './config-versions';
import { limitChanges } from './limit-changes';

export interface GitHistory {
  /** Oldest first, and never empty. */
  readonly entries: readonly LimitEntry[];
  /** From the newest main config that loads. */
  readonly settings: Omit<ProwConfig, 'queues'>;
  readonly commits: number;
  readonly unloadable: number;
  /** The changes whose commits are dated out of order or in the future, so that their time is a guess. */
  readonly misdated: number;
  /** Whether this reading saw all that a stored change was made from, and so has the last word on it. */
  readonly covers: (entry: LimitEntry) => boolean;
  /** True if the clone stops short of the files' first commit. */
  readonly shallow: boolean;
}

const CLOCK_SKEW = 10 * MINUTE;

const settingsIn = (main: ConfigFile): ProwConfig | null =>
  collectError([], null, () => mergeConfig(main, []));

/** The queues of a file that git does not know would look as if they had never changed. */
async function refuseUntracked({ git, layout }: Checkout, paths: ConfigPaths): Promise<void> {
  const committed = await filesAt(git, layout, 'HEAD');
  const { main, supplemental } = findConfigFiles(paths);
  if (!committed.has(main.path)) throw new InputError('it has never been committed on this branch');
  const untracked = supplemental.find((file) => !committed.has(file.path) && mayDefineQueues(readFile(file)));
  if (untracked)
    throw new InputError(`${untracked.path} defines queues, and has never been committed on this branch`);
}

async function newestSettings(
  { git, layout }: Checkout,
  commits: readonly ConfigCommit[],
): Promise<ProwConfig | null> {
  const { name } = layout.main;
  for await (const bytes of git.blobs(commits.flatMap(({ files }) => files.get(name) ?? []).reverse())) {
    const settings = settingsIn({ path: name, bytes });
    if (settings) return settings;
  }
  return null;
}

function misdatedAmong(entries: readonly LimitEntry[], commits: readonly ConfigCommit[]): number {
  const dates = new Map<string | null, number>(commits.map(({ id, at }) => [id, at]));
  const now = Date.now();
  return entries.filter(
    ({ commit, at }) => Math.max(at - now, Math.abs(at - (dates.get(commit) ?? at))) > CLOCK_SKEW,
  ).length;
}

function coverageOf({ commits, cutBy }: ConfigCommits): GitHistory['covers'] {
  // What the first commit of a shallow clone changed is unknown.
  const ids = new Set<string | null>(commits.slice(cutBy === null ? 0 : 1).map(({ id }) => id));
  const names = new Set<string | null>(commits.flatMap(({ files }) => [...files.keys()]));
  return ({ commit, file }) => ids.has(commit) && names.has(file);
}

/** Every change of a limit in the history of the config's files, up to the commit that is checked out. */
export async function readGitHistory(paths: ConfigPaths): Promise<GitHistory> {
  try {
    const checkout = await openCheckout(paths);
    await refuseUntracked(checkout, paths);
    const log = await configCommits(checkout);
    const { entries, unloadable } = await limitChanges(checkout, log);
    const settings =
      settingsIn(readFile(findConfigFiles(paths).main)) ?? (await newestSettings(checkout, log.commits));
    if (!settings || entries.length === 0)
      throw new InputError('the config does not load at any commit. berth check says what is wrong with it');
    return {
      entries: await withAuthors(checkout, entries),
      settings,
      commits: log.commits.length,
      unloadable,
      misdated: misdatedAmong(entries, log.commits),
      covers: coverageOf(log),
      shallow: log.cutBy === 'shallow',
    };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof ConfigError) throw error;
    throw new InputError(`Cannot read the git history of ${paths.configPath}: ${error.message}.`);
  }
}
