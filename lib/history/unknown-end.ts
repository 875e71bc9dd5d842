import { END_UNKNOWN, type Job, isFinished, isRunning } from '@/lib/domain/job';
import { heldSince } from '@/lib/domain/run-interval';

/** A job that was still active when Berth lost sight of it. It counts until then, and its outcome is not known. */
export function withUnknownEnd(job: Job, lastSeenAt: number): Job {
  if (isFinished(job)) return job;
  const startedAt = isRunning(job) ? heldSince(job) : null;
  const completedAt = Math.max(lastSeenAt, heldSince(job));
  return { ...job, state: END_UNKNOWN, startedAt, completedAt, description: null };
}
