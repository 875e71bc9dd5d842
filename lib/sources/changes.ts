import { isDeepStrictEqual } from 'node:util';
import type { Job } from '@/lib/domain/job';
import type { JobChange, SourceEvent, SourceStatus } from '@/lib/domain/job-source';

export type JobsById = ReadonlyMap<string, Job>;

/** Indexes `jobs`, keeping the object from `known` for each one that has not changed. */
export function indexReusing(known: JobsById | null, jobs: Iterable<Job>): Map<string, Job> {
  const byId = new Map<string, Job>();
  for (const job of jobs) {
    const old = known?.get(job.id);
    byId.set(job.id, old && isDeepStrictEqual(old, job) ? old : job);
  }
  return byId;
}

/** The changes from one list to the next, which must come from `indexReusing`. */
export function changesBetween(before: JobsById | null, after: JobsById): JobChange[] {
  if (before === null) return [{ type: 'relisted', jobs: [...after.values()] }];
  const changes: JobChange[] = [];
  for (const id of before.keys()) if (!after.has(id)) changes.push({ type: 'removed', id });
  for (const [id, job] of after) {
    if (before.get(id) !== job) changes.push({ type: before.has(id) ? 'updated' : 'added', job });
  }
  return changes;
}

/** Gives a function that emits a `status` event if the status has changed since its last call. */
export function statusEmitter(status: () => SourceStatus, emit: (event: SourceEvent) => void): () => void {
  const current = (): SourceStatus => ({ ...status(), observedAt: null });
  let emitted = current();
  return () => {
    const previous = emitted;
    emitted = current();
    if (!isDeepStrictEqual(previous, emitted)) emit({ type: 'status' });
  };
}
