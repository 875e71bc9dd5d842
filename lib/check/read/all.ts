import { ConfigError } from '@/lib/config/config-error';
import { FileCache } from '@/lib/config/file-cache';
import type { InputFile } from '@/lib/config/input-file';
import type { Listing, FileRole } from '../listing';
import type { YieldToEventLoop } from '../yielding';
import { PARSERS, type ParsedFile } from './files';

export type ParsedFiles = { readonly [Key in FileRole]: readonly ReturnType<(typeof PARSERS)[Key]>[] };

export type OnProgress = (done: number, total: number) => void;

function read(cache: FileCache<ParsedFile<unknown>>, file: InputFile): ParsedFile<unknown> {
  try {
    return cache.get(file);
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return { path: file.path, value: null, errors: [error], text: null };
  }
}

/** Gives a function that parses a listing, and on later calls only the files that have changed. */
export function createFileParser(): (
  listing: Listing,
  yieldToEventLoop: YieldToEventLoop,
  onProgress?: OnProgress,
) => Promise<ParsedFiles> {
  const roles = Object.keys(PARSERS) as FileRole[];
  const caches = roles.map((role) => [role, new FileCache<ParsedFile<unknown>>(PARSERS[role])] as const);
  return async ({ files }, yieldToEventLoop, onProgress) => {
    const total = roles.reduce((sum, role) => sum + files[role].length, 0);
    const parsed: Partial<Record<FileRole, ParsedFile<unknown>[]>> = {};
    let done = 0;
    for (const [role, cache] of caches) {
      const ofRole: ParsedFile<unknown>[] = (parsed[role] = []);
      cache.keepOnly(files[role]);
      for (const file of files[role]) {
        ofRole.push(read(cache, file));
        onProgress?.(++done, total);
        await yieldToEventLoop();
      }
    }
    return parsed as ParsedFiles;
  };
}
