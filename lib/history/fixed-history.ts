import type { Job } from '@/lib/domain/job';
import { JobIndex } from '@/lib/domain/job-index';
import { newestTimestamp } from '@/lib/domain/rewind';
import type { History } from './history';
import { LimitLog } from './limit-log';
import { MemoryHistory } from './memory-history';
import { coversJobs } from './spans';
import type { StoreConnection } from './store-connection';
import { StoredHistory } from './stored-history';

/** ProwJobs that were listed once. */
export interface ListedJobs {
  readonly jobs: readonly Job[];
  /** True if the list leaves out some. */
  readonly partial: boolean;
}

/** The past in a list and a store, for a command that follows no Prow. It ends where they do, and is null if they are empty. */
export function fixedHistory(
  { jobs, partial }: ListedJobs,
  connection: StoreConnection | null,
  maxJobAgeMs: number,
): History | null {
  const catalog = connection?.catalog;
  const spans = catalog?.spans.filter(coversJobs) ?? [];
  const now = spans.reduce((latest, { to }) => Math.max(latest, to), newestTimestamp(jobs) ?? -Infinity);
  if (now === -Infinity) return null;
  const index = new JobIndex();
  for (const job of jobs) index.set(job.id, job);
  const limits = new LimitLog();
  const memory = new MemoryHistory(index, limits, () => ({ now, maxJobAgeMs, partial }));
  return connection && catalog ? new StoredHistory(memory, limits, connection, catalog, () => jobs) : memory;
}
