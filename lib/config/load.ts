import type { ProwConfig } from '@/lib/domain/prow-config';
import { type DiskFile, type Location, fileAt, locate, walk } from './disk';
import { type MemoryFile, readFile } from './input-file';
import { filesInManifest } from './manifest';
import { mergeConfig } from './merge';

export interface ConfigPaths {
  readonly configPath: string;
  readonly supplementalDirs: readonly string[];
  readonly supplementalSuffix: string;
  /** What relative paths resolve against; the working directory by default. */
  readonly baseDir?: string;
}

export const DEFAULT_SUPPLEMENTAL_SUFFIX = '_prowconfig.yaml';

export interface ConfigFiles {
  readonly main: DiskFile;
  readonly supplemental: readonly DiskFile[];
}

/** The keys of the ConfigMap that Plank mounts. */
export interface ConfigMapFiles {
  readonly main: MemoryFile;
  readonly others: readonly MemoryFile[];
}

export const supplementalKeys = (keys: readonly MemoryFile[] | null, suffix: string): MemoryFile[] =>
  keys?.filter(({ path }) => path.endsWith(suffix)) ?? [];

function* supplementalFiles(paths: ConfigPaths): Generator<Location, void> {
  for (const directory of paths.supplementalDirs) {
    for (const file of walk(locate(directory, paths.baseDir))) {
      if (file.path.endsWith(paths.supplementalSuffix)) yield file;
    }
  }
}

export const findConfigFiles = (paths: ConfigPaths): ConfigFiles => ({
  main: fileAt(locate(paths.configPath, paths.baseDir)),
  supplemental: Array.from(supplementalFiles(paths), fileAt),
});

/** Reads and merges the config as Prow does. Throws an InputError. */
export function loadConfig(paths: ConfigPaths): ProwConfig {
  const { main, supplemental } = findConfigFiles(paths);
  const mainFile = readFile(main);
  const keys = supplementalKeys(filesInManifest(mainFile), paths.supplementalSuffix);
  return mergeConfig(mainFile, [...keys, ...supplemental.map(readFile)]);
}
