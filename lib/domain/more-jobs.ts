import { oncePer } from './collections';
import type { Job } from './job';
import { type JobFinder, JobIndex, type KeysOf } from './job-index';

/** Finds the jobs of `finder`, and those of `more` that it lacks. */
export function withMoreJobs(finder: JobFinder, more: readonly Job[]): JobFinder {
  const extra = new JobIndex();
  for (const job of more) if (!finder.get(job.id)) extra.set(job.id, job);
  if (extra.size === 0) return finder;
  const found = oncePer<KeysOf, Map<string, readonly Job[]>>(() => new Map());
  return {
    size: finder.size + extra.size,
    get: (id) => finder.get(id) ?? extra.get(id),
    keys: (keysOf) => new Set([...finder.keys(keysOf), ...extra.keys(keysOf)]),
    find(keysOf, key) {
      const others = extra.find(keysOf, key);
      if (others.length === 0) return finder.find(keysOf, key);
      const jobs = found(keysOf).get(key) ?? [...others, ...finder.find(keysOf, key)];
      found(keysOf).set(key, jobs);
      return jobs;
    },
  };
}
