import { byAge, isRunning } from '@/lib/domain/job';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { ShownVerdict, VisibleProw } from '@/lib/visibility/visible-prow';
import { GATE_OF, type GateName } from './gates';

/** A job that counts against a waiting one. */
export interface Obstacle {
  readonly job: ShownJob;
  /** The failing gates at which it counts. */
  readonly gates: GateName[];
}

const countedIn = (line: ShownLine, job: ShownJob): ShownJob[] => [
  ...line.running(),
  ...line.waiting().filter((other) => other.createdAt < job.createdAt),
];

/** The other runs that use up a job's own limit. */
export function blockingRuns(prow: VisibleProw, verdict: ShownVerdict | undefined): ShownJob[] {
  const limited = verdict?.blockers.some(({ reason }) => reason === 'job-limit');
  return verdict && limited ? countedIn(prow.runsOf(verdict.job), verdict.job) : [];
}

/** The jobs that count against a waiting one at a gate that fails: running ones first, then oldest first. */
export function obstaclesOf(prow: VisibleProw, verdict: ShownVerdict): Obstacle[] {
  const gatesOf = new Map<ShownJob, GateName[]>();
  const queue = prow.queueOf(verdict.job);
  for (const { reason } of verdict.blockers) {
    // No job is in the way of a closed queue, and every running job is in the way of the global limit.
    const inQueue = queue && (reason === 'queue-full' || reason === 'behind-older');
    const others =
      reason === 'job-limit' ? blockingRuns(prow, verdict) : inQueue ? countedIn(queue, verdict.job) : [];
    for (const other of others) gatesOf.set(other, [...(gatesOf.get(other) ?? []), GATE_OF[reason]]);
  }
  return [...gatesOf]
    .map(([job, gates]) => ({ job, gates }))
    .sort((a, b) => Number(isRunning(b.job)) - Number(isRunning(a.job)) || byAge(a.job, b.job));
}

/** The jobs with a claim on a line's free slots that something else keeps from taking one. */
export function stuckAtFront(prow: VisibleProw, line: ShownLine): ShownVerdict[] {
  if (!line.freeSlots || line.waitingCount === 0) return [];
  return line
    .waiting()
    .slice(0, line.freeSlots)
    .flatMap((job) => prow.verdictOf(job) ?? [])
    .filter(({ reason }) => reason === 'job-limit' || reason === 'abandoned' || reason === 'stalled');
}
