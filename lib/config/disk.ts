import { type Dirent, type Stats, closeSync, openSync, readSync, readdirSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { ConfigError, collectError } from './config-error';
import type { ConfigFile } from './decode';
import { MAX_FILE_BYTES, TOO_LARGE } from './limits';

export interface Location {
  /** As reached from its flag, for messages. */
  readonly path: string;
  readonly absolute: string;
}

export interface DiskFile extends Location {
  /** Changes whenever the content may have: on an edit of any size, a rename over it or a symlink swap. */
  readonly version: string;
  readonly size: number;
  readonly modifiedAt: number;
}

/** A pipe never counts as changed. */
const PIPE_VERSION = 'pipe';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or directory',
  ENOTDIR: 'no such file or directory',
  EACCES: 'permission denied',
  EISDIR: 'it is a directory, and a file is needed',
  ELOOP: 'its symbolic links form a loop',
};

/** Node's own messages hold the absolute path, which does not belong on a public page. */
function onDisk<Value>({ path }: Location, access: () => Value): Value {
  try {
    return access();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (!code) throw error;
    throw new ConfigError(path, null, CAUSES[code] ?? `it cannot be read (${code})`);
  }
}

export const locate = (path: string, baseDir = '.'): Location => ({ path, absolute: resolve(baseDir, path) });

const child = ({ path, absolute }: Location, name: string): Location => ({
  path: path.endsWith('/') ? path + name : `${path}/${name}`,
  absolute: `${absolute}/${name}`,
});

const stat = (location: Location): Stats => onDisk(location, () => statSync(location.absolute));

const isDirectory = (location: Location): boolean => stat(location).isDirectory();

export function fileAt(location: Location): DiskFile {
  const stats = stat(location);
  if (stats.isDirectory()) throw new ConfigError(location.path, null, CAUSES.EISDIR as string);
  const { ino, size, mtimeMs, ctimeMs } = stats;
  const version = stats.isFile() ? [ino, size, mtimeMs, ctimeMs].join() : PIPE_VERSION;
  return { path: location.path, absolute: location.absolute, version, size, modifiedAt: Math.floor(mtimeMs) };
}

/** Reads in chunks, because a pipe has no size to check beforehand. */
function readBounded(descriptor: number, file: DiskFile): Uint8Array {
  const chunks: Uint8Array[] = [];
  let total = 0;
  while (Math.max(total, file.size) <= MAX_FILE_BYTES) {
    const chunk = Buffer.allocUnsafe(Math.max(file.size - total, 2048));
    const length = readSync(descriptor, chunk);
    if (length === 0) return chunks.length === 1 ? (chunks[0] as Uint8Array) : Buffer.concat(chunks);
    chunks.push(chunk.subarray(0, length));
    total += length;
  }
  throw new ConfigError(file.path, null, `the file is ${TOO_LARGE}`);
}

/** A pipe can be read only once, yet both the config loader and the check need what it held. */
const pipeContents = new Map<string, Uint8Array>();

export function readDiskFile(file: DiskFile): ConfigFile {
  const bytes =
    pipeContents.get(file.absolute) ??
    onDisk(file, () => {
      const descriptor = openSync(file.absolute, 'r');
      try {
        return readBounded(descriptor, file);
      } finally {
        closeSync(descriptor);
      }
    });
  if (file.version === PIPE_VERSION) pipeContents.set(file.absolute, bytes);
  return { path: file.path, bytes };
}

/** In Go's order, and without the `..`-prefixed entries through which a mounted ConfigMap holds each key again. */
function entriesOf(directory: Location): Dirent[] {
  return onDisk(directory, () => readdirSync(directory.absolute, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('..'))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/**
 * The files under `root`, or `root` itself if it is one. Links to folders inside the tree are not followed. A folder
 * that cannot be listed throws, unless `errors` is there to take it.
 */
export function* walk(root: Location, errors?: ConfigError[]): Generator<Location, void> {
  function* under(directory: Location): Generator<Location, void> {
    for (const entry of errors
      ? collectError(errors, [], () => entriesOf(directory))
      : entriesOf(directory)) {
      if (entry.isDirectory()) yield* under(child(directory, entry.name));
      else if (entry.isFile() || entry.isSymbolicLink()) yield child(directory, entry.name);
    }
  }
  if (isDirectory(root)) yield* under(root);
  else yield root;
}
