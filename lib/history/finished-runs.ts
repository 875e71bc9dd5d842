import { type Job, isFinished } from '@/lib/domain/job';
import type { JobFinder, KeysOf } from '@/lib/domain/job-index';
import type { LineRef } from '@/lib/domain/line';
import { HOUR, MINUTE } from '@/lib/domain/time';

const isFinishedRun = (job: Job): boolean => isFinished(job) && job.agent === 'kubernetes';

/** An index for each kind of line, so that a name is looked up as it is. Building a key took most of a lookup. */
const FINISHED_BY: Readonly<Record<LineRef['kind'], KeysOf>> = {
  queue: (job) => (isFinishedRun(job) && job.queue !== null ? [job.queue] : []),
  job: (job) => (isFinishedRun(job) ? [job.name] : []),
};

/**
 * Plank's finished jobs of a line, among those that the source still holds. Live answers judge run times by these,
 * so they never wait for a database. Each array stays the same object until its jobs change.
 */
export const finishedRunsIn =
  (jobs: JobFinder) =>
  (line: LineRef): readonly Job[] =>
    jobs.find(FINISHED_BY[line.kind], line.name);

const byHourEnded: KeysOf = (job) =>
  isFinishedRun(job) && job.completedAt !== null ? [String(Math.floor(job.completedAt / HOUR))] : [];

const ENOUGH_RECENT_RUNS = 1000;
const RECENT_RUNS_STEP = 10 * MINUTE;

/** Gives the runs that ended last, of any job. On a large Prow that is the same array for ten minutes. */
export function recentRunsIn(jobs: JobFinder): (now: number) => readonly Job[] {
  let known: { until: number; runs: readonly Job[] } | undefined;
  return (now) => {
    const small = jobs.size < ENOUGH_RECENT_RUNS;
    // The runs end at a step of the clock, so that replicas agree on them.
    const until = small ? now : now - (now % RECENT_RUNS_STEP);
    if (!small && known?.until === until) return known.runs;
    const hours = Array.from(jobs.keys(byHourEnded), Number);
    const runs: Job[] = [];
    for (const hour of hours.sort((a, b) => b - a)) {
      if (runs.length >= ENOUGH_RECENT_RUNS) break;
      for (const job of jobs.find(byHourEnded, String(hour)))
        if ((job.completedAt as number) <= until) runs.push(job);
    }
    const same = known?.runs.length === runs.length && known.runs.every((job, at) => job === runs[at]);
    known = { until, runs: known && same ? known.runs : runs };
    return known.runs;
  };
}
