import type { Job } from '@/lib/domain/job';
import { causeOf } from '@/lib/sources/cause';
import { readSaved } from '@/lib/sources/file';
import type { SavedList } from '@/lib/sources/list';
import type { FoundFile, Input } from './inputs';

export type ReadFile =
  | { readonly path: string; readonly failure: string }
  | (SavedList & { readonly path: string; readonly jobs: readonly Job[] });

const FILES_AT_ONCE = 8;
export const BATCH_SIZE = 200;

/** Every copy of a job goes to the store, which keeps the latest. Only a job with no uid needs the list's own id. */
function jobsOf({ list: { jobs }, copies }: SavedList): readonly Job[] {
  if (jobs === copies) return jobs;
  return [...copies.filter(({ uid, id }) => uid !== id), ...jobs.filter(({ uid, id }) => uid === id)];
}

async function read({ path, failure }: FoundFile): Promise<ReadFile> {
  if (failure) return { path, failure };
  try {
    const saved = await readSaved(path);
    return { ...saved, path, jobs: jobsOf(saved) };
  } catch (error) {
    return { path, failure: causeOf(error) };
  }
}

/** An input's files, in groups that hold about one batch of jobs, unless a list has more. */
export async function* readInGroups(input: Input): AsyncGenerator<ReadFile[]> {
  const reading: Promise<ReadFile>[] = [];
  let group: ReadFile[] = [];
  let size = 0;
  for await (const found of input.files()) {
    reading.push(read(found));
    if (reading.length < FILES_AT_ONCE) continue;
    const file = await (reading.shift() as Promise<ReadFile>);
    group.push(file);
    size += 'jobs' in file ? file.jobs.length || 1 : 1;
    if (size < BATCH_SIZE) continue;
    yield group;
    [group, size] = [[], 0];
  }
  yield [...group, ...(await Promise.all(reading))];
}
