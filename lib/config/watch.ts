import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { commitIn } from '@/lib/domain/commit';
import type { ConfigFeed, ConfigState } from '@/lib/domain/feed';
import { messageOf } from '@/lib/domain/input-error';
import { toConfigFailure } from './config-error';
import { FileCache } from './file-cache';
import { type ConfigFiles, type ConfigPaths, findConfigFiles, supplementalKeys } from './load';
import { filesInManifest } from './manifest';
import { mergeParts, readMain, readSupplemental } from './merge';

const POLL_MS = 1000;
/** A change counts once the files have not changed for this long. */
const SETTLE_MS = 250;
/** How many times to wait for files that keep changing, or that look half-written. */
const MAX_SETTLES = 5;

/** The config files as one poll found them. */
interface FileScan {
  /** Each file's path and version, or the reason why they cannot be listed. */
  readonly versions: ReadonlySet<string>;
  /** The versions of the files that have no bytes. */
  readonly empty: readonly string[];
  /** Throws if the files could not be listed. */
  readonly files: () => ConfigFiles;
}

function scanFiles(paths: ConfigPaths): FileScan {
  try {
    const files = findConfigFiles(paths);
    const all = [files.main, ...files.supplemental];
    const versionsOf = (list: typeof all): string[] => list.map(({ path, version }) => `${path} ${version}`);
    const empty = versionsOf(all.filter(({ size }) => size === 0));
    return { versions: new Set(versionsOf(all)), empty, files: () => files };
  } catch (error) {
    const files = (): never => {
      throw error;
    };
    return { versions: new Set([messageOf(error)]), empty: [], files };
  }
}

/** A mounted ConfigMap has its commit in a file named VERSION, which Prow reads too. */
function versionBeside({ baseDir = '.', configPath }: ConfigPaths): string | null {
  const path = resolve(baseDir, dirname(configPath), 'VERSION');
  try {
    return statSync(path).size < 100 ? commitIn(readFileSync(path, 'utf8')) : null;
  } catch {
    return null;
  }
}

const sameVersions = (a: FileScan, b: FileScan): boolean =>
  a.versions.size === b.versions.size && [...a.versions].every((version) => b.versions.has(version));

/**
 * Follows the config on disk. It polls, because file events miss symlink swaps and network mounts. The first
 * load happens here, and throws an InputError if it is bad.
 */
export function watchConfig(given: ConfigPaths): ConfigFeed {
  const paths = { ...given, baseDir: resolve(given.baseDir ?? '.') };
  const mainCache = new FileCache((file) => ({ part: readMain(file), keys: filesInManifest(file) }));
  const supplementalCache = new FileCache(readSupplemental);
  let timer: NodeJS.Timeout | undefined;
  let loaded = scanFiles(paths);
  let state = load();

  function load(): ConfigState {
    const { main, supplemental: onDisk } = loaded.files();
    const { part, keys } = mainCache.get(main);
    const supplemental = [...supplementalKeys(keys, paths.supplementalSuffix), ...onDisk];
    supplementalCache.keepOnly(supplemental);
    const config = mergeParts(
      part,
      supplemental.map((file) => supplementalCache.get(file)),
    );
    const byFile = new Map(
      [main, ...supplemental].map((file) => [file.path, ('modifiedAt' in file ? file : main).modifiedAt]),
    );
    return {
      config,
      error: null,
      modifiedAt: { main: main.modifiedAt, byFile },
      commit: versionBeside(paths),
    };
  }

  function reload(): ConfigState {
    try {
      const next = load();
      return isDeepStrictEqual(next.config, state.config) ? { ...state, error: null } : next;
    } catch (error) {
      return { ...state, error: toConfigFailure(error) };
    }
  }

  function poll(onChange: () => void, previous: FileScan, settles: number): void {
    const current = scanFiles(paths);
    const changed = !sameVersions(current, loaded);
    // An editor empties a file before it writes it, and an empty supplemental file is valid.
    const emptied = current.empty.some((version) => !loaded.versions.has(version));
    if (changed && settles < MAX_SETTLES && (emptied || !sameVersions(current, previous))) {
      timer = setTimeout(poll, SETTLE_MS, onChange, current, settles + 1);
      return;
    }
    timer = setTimeout(poll, POLL_MS, onChange, current, 0);
    // A failed read may pass without the file changing, so an error is always tried again.
    if (!changed && state.error === null) return;
    loaded = current;
    const next = reload();
    if (next.config === state.config && next.error?.message === state.error?.message) return;
    state = next;
    onChange();
  }

  return {
    start: (onChange) => void (timer = setTimeout(poll, POLL_MS, onChange, loaded, 0)),
    stop: () => clearTimeout(timer),
    read: () => state,
  };
}
