import type { Verdict } from '@/lib/admission/admit';
import type { Capacities } from '@/lib/admission/incremental-admission';
import type { Lines } from '@/lib/admission/lines';
import { type Job, byAge, isRunning } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { heldSince } from '@/lib/domain/run-interval';
import type { FixedEvent } from './play-forward';
import type { RunHistory } from './run-times';
import type { Widenings } from './widening';

/** A group of active jobs at one moment, ready to be played forward. */
export interface SimulationInput extends RunHistory {
  /** Running and triggered jobs, oldest first. */
  readonly jobs: readonly Job[];
  readonly stalled: ReadonlySet<Job>;
  /** Ready jobs that Plank may leave waiting until the time given, because a limit has just changed. */
  readonly graceUntil: ReadonlyMap<Job, number>;
  readonly capacityOf: Capacities;
  /** All active jobs, those outside the group too. How long they have run tells of their bursts. */
  readonly lines: Lines;
  readonly widenings: Widenings;
  readonly now: number;
}

export const capacitiesOf =
  (limits: Limits): Capacities =>
  (queue) =>
    limits.queues.get(queue)?.value ?? null;

export function simulatedJobs(
  holders: readonly Job[],
  inLine: readonly Verdict[],
): Pick<SimulationInput, 'jobs' | 'stalled'> {
  return {
    jobs: [...holders, ...inLine.map(({ job }) => job)].sort(byAge),
    stalled: new Set(inLine.filter(({ reason }) => reason === 'stalled').map(({ job }) => job)),
  };
}

/** How long an active job has run so far. */
export const elapsedOf = (job: Job, now: number): number =>
  isRunning(job) ? Math.max(0, now - heldSince(job)) : 0;

/** How an active job enters a simulation. An abandoned one keeps its place and never starts. */
export function initialAction(job: Job): FixedEvent['action'] {
  if (isRunning(job)) return 'run';
  return job.completedAt === null ? 'wait' : 'block';
}
