import { realpathSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { type ConfigPaths, findConfigFiles } from '@/lib/config/load';
import { InputError } from '@/lib/domain/input-error';
import { Git } from './git';

/** A file or folder. `path` is within the repository, and `name` is what `Place.file` calls it. */
export interface Tracked {
  readonly path: string;
  readonly name: string;
}

/** Where the config lies in a repository. */
export interface Layout {
  readonly main: Tracked;
  /** Each ends with a slash, but for the path of the repository's root, which is empty. */
  readonly folders: readonly Tracked[];
  readonly suffix: string;
  /** The supplemental files that are links to files elsewhere in the repository. */
  readonly linked: readonly Tracked[];
}

export interface Checkout {
  readonly git: Git;
  readonly layout: Layout;
  readonly shallow: boolean;
}

const withSlash = (path: string): string => (path === '' || path.endsWith('/') ? path : `${path}/`);

/** The name of the config file at a path of the repository, or null if Prow would not load it. */
export function nameAt({ main, folders, suffix, linked }: Layout, path: string): string | null {
  const file = [main, ...linked].find((one) => one.path === path);
  if (file) return file.name;
  const folder = path.endsWith(suffix) && folders.find((one) => path.startsWith(one.path));
  const below = folder ? path.slice(folder.path.length) : '';
  return folder && !/(^|\/)\.\./.test(below) ? folder.name + below : null;
}

export function pathspecsOf({ main, folders, suffix, linked }: Layout): string[] {
  const escaped = (text: string): string => text.replace(/[\\*?[]/g, '\\$&');
  return [
    ...[main, ...linked].map(({ path }) => `:(literal)${path}`),
    ...folders.map(({ path }) => `:(glob)${escaped(path)}**/*${escaped(suffix)}`),
  ];
}

/** Links are resolved at each call, because git-sync moves one to a new worktree for every commit. */
export async function openCheckout(paths: ConfigPaths, signal?: AbortSignal): Promise<Checkout> {
  const real = (name: string): string => realpathSync.native(resolve(paths.baseDir ?? '.', name));
  const { supplemental } = findConfigFiles(paths);
  const home = new Git(dirname(real(paths.configPath)), signal);
  const [root = '', shallow] = (
    await home.run(['rev-parse', '--show-toplevel', '--is-shallow-repository'])
  ).split('\n');
  const tracked = (name: string): Tracked => {
    const path = relative(root, real(name));
    if (/^\.\.(\/|$)/.test(path)) throw new InputError(`${name} is outside its repository`);
    return { path, name };
  };
  const layout = {
    main: tracked(paths.configPath),
    folders: paths.supplementalDirs
      .map(tracked)
      .map(({ path, name }) => ({ path: withSlash(path), name: withSlash(name) })),
    suffix: paths.supplementalSuffix,
    linked: [],
  };
  const linked = supplemental
    .map(({ path }) => tracked(path))
    .filter(({ path }) => nameAt(layout, path) === null);
  return { git: new Git(root, signal), layout: { ...layout, linked }, shallow: shallow === 'true' };
}
