import { ConfigError, collectError } from '@/lib/config/config-error';
import { readFile } from '@/lib/config/input-file';
import { type ConfigPaths, findConfigFiles } from '@/lib/config/load';
import { mergeConfig } from '@/lib/config/merge';
import type { ConfigFile } from '@/lib/config/decode';
import { InputError } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
import type { LimitEntry } from '@/lib/history/limit-entries';
import { withAuthors } from './authors';
import { type Checkout, openCheckout } from './checkout';
import { type ConfigCommit, configCommits, filesAt } from './config-commits';
import { mayDefineQueues } from './config-versions';
import { limitChanges } from './limit-changes';

export interface GitHistory {
  /** Oldest first, and never empty. */
  readonly entries: readonly LimitEntry[];
  /** From the newest main config that loads. */
  readonly settings: Omit<ProwConfig, 'queues'>;
  readonly commits: number;
  readonly unloadable: number;
  /** True if the clone stops short of the files' first commit. */
  readonly shallow: boolean;
}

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
      shallow: log.cutBy === 'shallow',
    };
  } catch (error) {
    if (!(error instanceof InputError) || error instanceof ConfigError) throw error;
    throw new InputError(`Cannot read the git history of ${paths.configPath}: ${error.message}.`);
  }
}
