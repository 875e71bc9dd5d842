import type { Job } from './job';

/** A line is anything that jobs wait in: a named queue, or the runs of one job under its `max_concurrency`. */
export interface LineRef {
  readonly kind: 'queue' | 'job';
  /** The queue's name, or `spec.job`. */
  readonly name: string;
}

export const queueLine = (name: string): LineRef => ({ kind: 'queue', name });

export const jobLine = (name: string): LineRef => ({ kind: 'job', name });

export const lineKey = ({ kind, name }: LineRef): string => `${kind}:${name}`;

/** The lines in which a job counts. Plank counts every run of a name, even one that has no limit itself. */
export const linesOf = ({ queue, name }: Pick<Job, 'queue' | 'name'>): LineRef[] =>
  queue === null ? [jobLine(name)] : [queueLine(queue), jobLine(name)];

export const isInLine = (job: Pick<Job, 'queue' | 'name'>, { kind, name }: LineRef): boolean =>
  (kind === 'queue' ? job.queue : job.name) === name;
