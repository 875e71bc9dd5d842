import { chunksOf } from '@/lib/domain/collections';
import { SECOND } from '@/lib/domain/time';
import { type Checkout, type Layout, type Tracked, nameAt, pathspecsOf } from './checkout';
import type { Git } from './git';

export interface ConfigCommit {
  readonly id: string;
  readonly parents: readonly string[];
  /** The committer's time. */
  readonly at: number;
  /** By name, the blob of each config file that it changed, or null for one that it removed. */
  readonly files: ReadonlyMap<string, string | null>;
  /** True if `files` has every config file instead. */
  readonly whole: boolean;
}

export interface ConfigCommits {
  /** Oldest first. */
  readonly commits: readonly ConfigCommit[];
  /** Why nothing is known of the time before the first, or null if the files begin there. */
  readonly cutBy: 'shallow' | 'limit' | null;
}

const NO_PROGRAMS = ['--no-ext-diff', '--no-textconv'];

const isFile = (mode = ''): boolean => mode.startsWith('100');

/** By name, the blob of every config file in a commit. */
export async function filesAt(git: Git, layout: Layout, commit: string): Promise<Map<string, string>> {
  const paths = [layout.main, ...layout.linked, ...layout.folders].map(
    ({ path }) => `:(literal)${path || '.'}`,
  );
  const files = new Map<string, string>();
  for (const line of (await git.run(['ls-tree', '-r', '-z', commit, '--', ...paths])).split('\0')) {
    const [mode, , blob = ''] = line.split(/\s/, 3);
    const name = nameAt(layout, line.slice(line.indexOf('\t') + 1));
    if (name !== null && isFile(mode)) files.set(name, blob);
  }
  return files;
}

/** Newest first. `added` is the index of the newest commit that added the main config, or -1. */
async function logOf(
  git: Git,
  layout: Layout,
  tip: string,
  most: number,
): Promise<{ commits: ConfigCommit[]; added: number }> {
  const options = ['--first-parent', '-m', '--raw', '-z', '--no-abbrev', '--no-renames', ...NO_PROGRAMS];
  const limit = most === Infinity ? [] : [`--max-count=${most}`];
  const output = await git.run([
    'log',
    ...options,
    ...limit,
    '--format=%H %ct %P',
    tip,
    '--',
    ...pathspecsOf(layout),
  ]);
  const commits: ConfigCommit[] = [];
  let files = new Map<string, string | null>();
  let added = -1;
  const fields = output.split('\0').values();
  for (const field of fields) {
    const [first = '', ...rest] = field.trim().split(' ');
    if (first.startsWith(':')) {
      const [mode, , blob = '', status] = rest;
      const name = nameAt(layout, fields.next().value ?? '');
      if (name !== null) files.set(name, isFile(mode) ? blob : null);
      if (name === layout.main.name && status === 'A' && added < 0) added = commits.length - 1;
    } else if (first) {
      files = new Map();
      commits.push({ id: first, at: Number(rest[0]) * SECOND, parents: rest.slice(1), files, whole: false });
    }
  }
  return { commits, added };
}

/** Where the config lay before a commit that renamed the main file, or null if it did not. Names stay today's. */
async function layoutBefore(
  git: Git,
  layout: Layout,
  { id, parents: [parent] }: ConfigCommit,
): Promise<Layout | null> {
  if (!parent) return null;
  const options = ['-r', '-z', '--find-renames', '--diff-filter=R', '--name-status', ...NO_PROGRAMS];
  const fields = (await git.run(['diff-tree', ...options, parent, id])).split('\0');
  const renames = new Map(chunksOf(fields, 3).map(([, from = '', to = '']) => [to, from]));
  if (!renames.has(layout.main.path)) return null;
  const file = ({ path, name }: Tracked): Tracked => ({ path: renames.get(path) ?? path, name });
  const folder = ({ path, name }: Tracked): Tracked => {
    for (const [to, from] of renames) {
      const below = to.slice(path.length);
      if (to.startsWith(path) && to.endsWith(layout.suffix) && `/${from}`.endsWith(`/${below}`))
        return { path: from.slice(0, -below.length), name };
    }
    return { path, name };
  };
  return {
    ...layout,
    main: file(layout.main),
    folders: layout.folders.map(folder),
    linked: layout.linked.map(file),
  };
}

/** The last `most` commits that changed the config, along first parents and through renames of the main file. */
export async function configCommits(
  checkout: Checkout,
  most = Infinity,
  tip = 'HEAD',
): Promise<ConfigCommits> {
  const { git, layout, shallow } = checkout;
  const { commits: logged, added } = await logOf(git, layout, tip, most);
  const earlier = logged[added] ? await layoutBefore(git, layout, logged[added]) : null;
  const [oldest, ...later] = (earlier ? logged.slice(0, added + 1) : logged).reverse();
  if (!oldest) return { commits: [], cutBy: null };
  const commits = [{ ...oldest, files: await filesAt(git, layout, oldest.id), whole: true }, ...later];
  if (earlier) {
    const before = await configCommits({ ...checkout, layout: earlier }, most, oldest.parents[0]);
    return { commits: [...before.commits, ...commits], cutBy: before.cutBy };
  }
  if (oldest.parents.length === 0) return { commits, cutBy: shallow ? 'shallow' : null };
  return { commits, cutBy: commits.length === most ? 'limit' : null };
}
