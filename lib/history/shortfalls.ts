import { groupBy } from '@/lib/domain/collections';
import type { Shortfall } from '@/lib/domain/estimate';
import type { Job } from '@/lib/domain/job';
import { PLANK_RECHECK, type TimeWindow, endOf, startOf } from '@/lib/domain/run-interval';
import { type CapacityStep, queueCapacities } from './capacity-steps';
import type { LimitRecord } from './limit-record';
import { lengthOf, overlap } from './spans';

/** Over a smaller share of the window, too few periodics are skipped to move a p90. */
const SHARE_THAT_MATTERS = 1 / 50;

/** The recorded times in which a queue was paused, or had fewer slots than it last had. */
function shortSteps(record: LimitRecord, queue: string, window: TimeWindow): CapacityStep[] {
  const steps = queueCapacities(record, queue, window, undefined);
  const slots = ({ capacity }: CapacityStep): number =>
    capacity === null || capacity < 0 ? Infinity : capacity;
  const latest = steps.findLast(({ capacity }) => capacity !== null && capacity !== 0);
  return steps.filter((step) => step.recorded && slots(step) < (latest ? slots(latest) : 1));
}

function waitedDuring(job: Job, steps: readonly CapacityStep[]): boolean {
  const wait = { from: job.createdAt + PLANK_RECHECK, to: startOf(job) ?? endOf(job) };
  return wait.to > wait.from && steps.some((step) => overlap(step, wait));
}

/** The pauses and smaller capacities that these runs really waited through, and the runs that waited through none. */
export function shortfallsOf(
  record: LimitRecord,
  runs: readonly Job[],
  window: TimeWindow,
): { shortfalls: Shortfall[]; unaffected: Job[] } {
  const shortfalls: Shortfall[] = [];
  const affected = new Set<Job>();
  for (const [queue, ofQueue] of groupBy(runs, (job) => job.queue)) {
    const steps = shortSteps(record, queue, window);
    const held = ofQueue.filter((job) => waitedDuring(job, steps));
    if (held.length === 0) continue;
    for (const job of held) affected.add(job);
    const pausedMs = lengthOf(steps.filter(({ capacity }) => capacity === 0));
    shortfalls.push({
      queue,
      pausedMs,
      smallerMs: lengthOf(steps) - pausedMs,
      heldRuns: held.length,
      skipsPeriodics:
        held.some(({ type }) => type === 'periodic') &&
        lengthOf(steps) > SHARE_THAT_MATTERS * lengthOf([window]),
    });
  }
  return {
    shortfalls: shortfalls.sort((a, b) => (a.queue < b.queue ? -1 : 1)),
    unaffected: runs.filter((job) => !affected.has(job)),
  };
}
