import { groupBy } from '@/lib/domain/collections';
import { type Job, isFinished } from '@/lib/domain/job';
import { newestTimestamp } from '@/lib/domain/rewind';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';
import { type Coverage, historyWindow, lineWindow } from '@/lib/history/coverage';

/** Sinker never removes an active job or a periodic's last run, so only the others show how far back a list goes. */
function removableJobs(jobs: readonly Job[]): Job[] {
  const lastRuns = new Map<string, Job>();
  for (const job of jobs.filter((one) => one.type === 'periodic' && isFinished(one)))
    if (job.createdAt >= (lastRuns.get(job.name)?.createdAt ?? -Infinity)) lastRuns.set(job.name, job);
  return jobs.filter((job) => isFinished(job) && lastRuns.get(job.name)?.uid !== job.uid);
}

/** With no config, sinker's age is read from the list. */
function inferredCoverage(jobs: readonly Job[], now: number): Coverage {
  const removable = removableJobs(jobs);
  if (removable.length === 0) return historyWindow(jobs, now, DAY);
  const first = removable.reduce((time, { createdAt }) => Math.min(time, createdAt), now);
  // Starting from a short age, this goes back for as long as finished jobs follow one another.
  const { from } = historyWindow(jobs, now, Math.min(DAY, now - first));
  return { from, to: now, sweptBefore: jobs.some(({ createdAt }) => createdAt < from) ? from : null };
}

/** The time for which a saved list is a whole record of every queue. Null if it has no job of Plank's. */
export function listedWindow(listed: readonly Job[], maxJobAgeMs: number | null): TimeWindow | null {
  const jobs = listed.filter(({ agent }) => agent === 'kubernetes');
  if (jobs.length === 0) return null;
  const now = newestTimestamp(listed) as number;
  const coverage = maxJobAgeMs === null ? inferredCoverage(jobs, now) : historyWindow(jobs, now, maxJobAgeMs);
  const queues = [...groupBy(jobs, ({ queue }) => queue).values()];
  return { from: Math.max(coverage.from, ...queues.map((runs) => lineWindow(runs, coverage).from)), to: now };
}
