import { isWaiting } from '@/lib/domain/job';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** `inTransit` is a job that is starting or ending in the usual way. */
export type SlotUse = Record<'testing' | 'inTransit' | 'stuck' | 'awaitingLease' | 'unknown', number>;

function activityOf(prow: VisibleProw, job: ShownJob): keyof SlotUse {
  const pod = prow.pods.of(job);
  if (pod?.stuck || job.completedAt !== null) return 'stuck';
  if (prow.pools.awaitedBy(job) !== null) return 'awaitingLease';
  if (!pod || pod.state === 'unknown') return 'unknown';
  return pod.state === 'testing' ? 'testing' : 'inTransit';
}

/** Whether a job probably waits for a lease, or waits for a slot whose holder does. */
export function dependsOnLease(prow: VisibleProw, job: ShownJob): boolean {
  if (!isWaiting(job)) return prow.pools.awaitedBy(job) !== null;
  const queue = prow.queueOf(job);
  return ((queue && slotUseOf(prow, queue))?.awaitingLease ?? 0) > 0;
}

const counted = new WeakMap<VisibleProw, Map<string, SlotUse>>();

/** What a line's holders do with their slots. Null if neither pods nor leases are read. */
export function slotUseOf(prow: VisibleProw, line: ShownLine): SlotUse | null {
  if (!prow.pods.watched && !prow.pools.watched) return null;
  const byLine = counted.get(prow) ?? new Map<string, SlotUse>();
  counted.set(prow, byLine);
  const known = byLine.get(line.key);
  if (known) return known;
  const holders = line.running();
  // A job's line does not list its hidden runs.
  const use = {
    testing: 0,
    inTransit: 0,
    stuck: 0,
    awaitingLease: 0,
    unknown: line.runningCount - holders.length,
  };
  for (const job of holders) use[activityOf(prow, job)]++;
  byLine.set(line.key, use);
  return use;
}
