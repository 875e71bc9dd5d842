import { admit, mayStart } from '@/lib/admission/admit';
import { type Job, isRunning } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { SECOND } from '@/lib/domain/time';

/** A triggered job and how it will go, which Plank does not know. */
export interface Arrival {
  readonly job: Job;
  readonly runMs: number;
  readonly outcome: 'success' | 'failure';
  /** When a newer run supersedes it, if it has not ended by then. */
  readonly abortAt: number | null;
}

const PLANK_RECHECK = 10 * SECOND;

/**
 * The finished jobs that a Plank leaves behind. It asks `admit` about a job when that is created and every
 * 10 s after, and shares no code with the forecasts that are measured against it.
 */
export function referencePlank(arrivals: readonly Arrival[], limits: Limits): Job[] {
  const coming = arrivals.toSorted((a, b) => b.job.createdAt - a.job.createdAt);
  const byId = new Map(arrivals.map((arrival) => [arrival.job.id, arrival]));
  const active = new Map<string, Job>();
  const finished: Job[] = [];
  const arrivalOf = (job: Job): Arrival => byId.get(job.id) as Arrival;
  const naturalEnd = (job: Job): number => (job.startedAt ?? Infinity) + arrivalOf(job).runMs;
  const endOf = (job: Job): number => Math.min(naturalEnd(job), arrivalOf(job).abortAt ?? Infinity);

  for (let now = coming.at(-1)?.job.createdAt ?? Infinity; now < Infinity;) {
    while (coming.at(-1)?.job.createdAt === now) {
      const { job } = coming.pop() as Arrival;
      active.set(job.id, job);
    }
    for (const job of active.values()) {
      if (endOf(job) > now) continue;
      const state = isRunning(job) && naturalEnd(job) <= now ? arrivalOf(job).outcome : 'aborted';
      finished.push({ ...job, state, completedAt: now });
      active.delete(job.id);
    }
    const nextLook = (job: Job): number =>
      job.createdAt + Math.ceil((now - job.createdAt) / PLANK_RECHECK) * PLANK_RECHECK;
    const free = admit([...active.values()], limits, now)
      .verdicts.filter(mayStart)
      .map(({ job }) => job);
    const due = free.find((job) => nextLook(job) === now);
    if (due) {
      active.set(due.id, { ...due, state: 'pending', startedAt: now });
    } else {
      const nextArrival = coming.at(-1)?.job.createdAt ?? Infinity;
      now = Math.min(nextArrival, ...free.map(nextLook), ...[...active.values()].map(endOf));
    }
  }
  return [...finished, ...active.values()];
}
