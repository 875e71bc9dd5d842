import { createHash } from 'node:crypto';
import type { ConfigFile } from './decode';
import { type DiskFile, readDiskFile } from './disk';

/** A ConfigMap's key, with the key as its path. */
export interface MemoryFile extends ConfigFile {
  /** Changes with the content. */
  readonly version: string;
}

export type InputFile = DiskFile | MemoryFile;

export const memoryFile = (path: string, bytes: Uint8Array): MemoryFile => ({
  path,
  bytes,
  version: createHash('sha256').update(bytes).digest('base64'),
});

export const readFile = (file: InputFile): ConfigFile => ('bytes' in file ? file : readDiskFile(file));
