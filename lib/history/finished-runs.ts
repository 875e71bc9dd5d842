import { type Job, isFinished } from '@/lib/domain/job';
import type { JobFinder, KeysOf } from '@/lib/domain/job-index';
import { type LineRef, lineKey, linesOf } from '@/lib/domain/line';

const finishedByLine: KeysOf = (job) =>
  isFinished(job) && job.agent === 'kubernetes' ? linesOf(job).map(lineKey) : [];

/**
 * Plank's finished jobs of a line, among those that the source still holds. Live answers judge run times by these,
 * so they never wait for a database. Each array stays the same object until its jobs change.
 */
export const finishedRunsIn =
  (jobs: JobFinder) =>
  (line: LineRef): readonly Job[] =>
    jobs.find(finishedByLine, lineKey(line));
