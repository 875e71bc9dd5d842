import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { InputError } from '@/lib/domain/input-error';
import type { JobSource, SourceStatus } from '@/lib/domain/job-source';
import { newestTimestamp } from '@/lib/domain/rewind';
import { causeOf } from './cause';
import { type SavedList, readSavedList } from './list';
import { LIMITS, MIB, tooLarge } from './list/limits';

const CHUNK_BYTES = MIB / 8;

/** A saved list of ProwJobs, read once. The path `-` is standard input. */
export async function fileSource(path: string): Promise<JobSource> {
  const name = path === '-' ? 'standard input' : path;
  const { list } = await readSaved(path).catch((error: unknown) => {
    throw new InputError(`Cannot read ProwJobs from ${name}: ${causeOf(error)}.`);
  });
  const { jobs, warnings, partial } = list;
  const status: SourceStatus = {
    observedAt: newestTimestamp(jobs),
    stale: false,
    partial,
    error: null,
    warnings,
  };
  return {
    kind: 'file',
    label: basename(name),
    start: (listener) => listener({ type: 'relisted', jobs }),
    stop: () => {},
    status: () => status,
  };
}

export async function readSaved(path: string): Promise<SavedList> {
  // /dev/stdin cannot be opened when the parent process gave a socket for it.
  if (path === '-' || path === '/dev/stdin') return readSavedList(process.stdin);
  const { size } = await stat(path);
  if (size > LIMITS.bytes) throw tooLarge(LIMITS.bytes);
  // An import reads many small files, and a large buffer for each would cost more than the parsing.
  return readSavedList(createReadStream(path, { highWaterMark: Math.min(size || CHUNK_BYTES, CHUNK_BYTES) }));
}
