import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { type Limits, NO_LIMIT } from '@/lib/domain/limits';
import type { LineRef } from '@/lib/domain/line';
import type { QueueState } from '@/lib/domain/reasons';
import { freeSlots, queueState } from './gates';
import { type Lines, type Members, NO_MEMBERS } from './lines';

/** A line with its members and what its limit makes of them. */
export interface LineStatus extends LineRef, Members {
  /** A queue's capacity, or the `max_concurrency` of a job's newest run. Null if it is undefined or unknown. */
  readonly capacity: number | null;
  readonly state: QueueState;
  readonly freeSlots: number | null;
}

/** The `max_concurrency` of a job's newest active run, or null if no active run has one. */
export const jobLimitOf = oncePer(({ running, waiting }: Members): number | null => {
  const runs = [...running, ...waiting];
  if (!runs.some((job) => job.maxConcurrency > 0)) return null;
  const newest = runs.reduce((a: Job, b: Job) => (b.createdAt >= a.createdAt ? b : a));
  return newest.maxConcurrency || NO_LIMIT;
});

export function lineStatus({ kind, name }: LineRef, lines: Lines, limits: Limits): LineStatus {
  const members = lines[kind].get(name) ?? NO_MEMBERS;
  const { running, waiting } = members;
  const limit = kind === 'queue' ? limits.queues.get(name) : { value: jobLimitOf(members) ?? NO_LIMIT };
  const unknown = limit && 'doubt' in limit && limit.doubt === 'unknown';
  const capacity = limit && !unknown ? limit.value : null;
  const state = unknown ? 'unknown' : queueState(capacity, running.length);
  return { kind, name, running, waiting, capacity, state, freeSlots: freeSlots(capacity, running.length) };
}

/** A line with no active job, at a capacity that only its past runs show. */
export const idleLineStatus = ({ kind, name }: LineRef, capacity: number): LineStatus => ({
  kind,
  name,
  ...NO_MEMBERS,
  capacity,
  state: queueState(capacity, 0),
  freeSlots: freeSlots(capacity, 0),
});
