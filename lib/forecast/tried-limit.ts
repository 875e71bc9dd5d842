import type { Capacities } from '@/lib/admission/incremental-admission';
import type { Job } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';

/** What Plank would see if one line had another limit. */
interface TriedLimit {
  readonly capacityOf: Capacities;
  /** A job's limit is copied into each of its runs, so those are replaced. */
  readonly applyTo: (job: Job) => Job;
}

export const isOfLine = (job: Job, { kind, name }: LineRef): boolean =>
  (kind === 'queue' ? job.queue : job.name) === name;

export function triedLimit(line: LineRef, capacity: number, configured: Capacities): TriedLimit {
  if (line.kind === 'queue') {
    return {
      capacityOf: (name) => (name === line.name ? capacity : configured(name)),
      applyTo: (job) => job,
    };
  }
  const maxConcurrency = Math.max(0, capacity);
  return {
    capacityOf: configured,
    applyTo: (job) => (isOfLine(job, line) ? { ...job, maxConcurrency } : job),
  };
}
