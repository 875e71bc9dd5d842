import type { LeasePool } from '@/lib/api/live';
import { count, listOf } from '@/lib/domain/words';
import type { ShownPool, ShownPoolUse } from '@/lib/visibility/visible-pools';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

const OUTSIDERS_NAMED = 3;

/** Run times on record include the waits for a lease that were usual then, and nothing says how long this one is. */
export const LEASE_WAIT_IS_NOT_FORECAST = 'Forecasts do not know how long that wait will be.';

const UNKNOWN = {
  total: null,
  free: null,
  states: null,
  inUse: null,
  cleaning: null,
  heldOutside: null,
  waitingJobs: null,
  isLimit: false,
  message: null,
};

/** Null without `--boskos-url`. */
export const leasePools = (prow: VisibleProw, queue: string): LeasePool[] | null =>
  prow.pools.watched ? prow.pools.of(queue).map(leasePool) : null;

function leasePool({ type, use, error }: ShownPool): LeasePool {
  if (!use) return { type, ...UNKNOWN, error };
  const { total, free, states, inUse, cleaning, heldOutside, waiting, isLimit, growth } = use;
  const sentences = [
    isLimit && `The pool, and not the queue, is ${heldOutside > 0 ? 'probably ' : ''}the limit.`,
    waiting.length > 0 &&
      `${count(waiting.length, 'running job')} probably ${waiting.length === 1 ? 'waits' : 'wait'} for a lease. ${LEASE_WAIT_IS_NOT_FORECAST}`,
    outsideSentence(use),
    free === 0 && growth > 0 && `None is free, but the config lets boskos add ${growth} more.`,
  ];
  const message = sentences.filter(Boolean).join(' ') || null;
  const waitingJobs = waiting.length;
  return { type, total, free, states, inUse, cleaning, heldOutside, waitingJobs, isLimit, message, error };
}

/** Names jobs, and never an owner, which may spell a hidden one. */
export function outsideSentence({ heldOutside, outsiders }: ShownPoolUse): string | null {
  if (heldOutside === 0) return null;
  const names = [...new Set(outsiders.map((job) => (job.visible ? job.name : 'a hidden job')))];
  const among = names.length > 0 ? `, such as ${listOf(names.slice(0, OUTSIDERS_NAMED))}` : '';
  return `${count(heldOutside, 'lease')} ${heldOutside === 1 ? 'is' : 'are'} probably held by jobs outside the queue${among}.`;
}
