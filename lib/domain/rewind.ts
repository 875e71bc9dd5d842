import { type Job, ranToItsEnd } from './job';

/** The job as it stood at `time`, or null if it did not exist yet. A job with no later timestamp keeps its state. */
export function rewindJob(job: Job, time: number): Job | null {
  if (job.createdAt > time) return null;
  const startedLater = job.startedAt !== null && job.startedAt > time;
  const completedLater = job.completedAt !== null && job.completedAt > time;
  if (!startedLater && !completedLater) return job;
  const unfinished = { ...job, completedAt: null, description: null };
  if ((job.startedAt !== null || ranToItsEnd(job)) && !startedLater)
    return { ...unfinished, state: 'pending' };
  return { ...unfinished, state: 'triggered', startedAt: null, url: null, buildId: null };
}

export const rewind = (jobs: readonly Job[], time: number): Job[] =>
  jobs.flatMap((job) => rewindJob(job, time) ?? []);

/** The newest creation, pending or completion time: when a saved list was taken, at the earliest. */
export function newestTimestamp(jobs: readonly Job[]): number | null {
  let newest = -Infinity;
  for (const job of jobs) {
    newest = Math.max(newest, job.createdAt, job.startedAt ?? -Infinity, job.completedAt ?? -Infinity);
  }
  return newest === -Infinity ? null : newest;
}
