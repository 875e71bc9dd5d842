import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import type { LeasePool } from '@/lib/api/live';
import { leaseCountsText } from '@/lib/api/live-format';
import { count } from '@/lib/domain/words';

/** In use by the queue, held outside it, being cleaned, and then the free ones as the empty rest. */
function LeaseMeter({ pool: { total, inUse, heldOutside, cleaning } }: { pool: LeasePool }): ReactNode {
  if (!total) return null;
  const parts = [
    ['bg-running', (inUse ?? 0) - (heldOutside ?? 0)],
    ['bg-running/45', heldOutside ?? 0],
    ['bg-ended/60', cleaning ?? 0],
  ] as const;
  return (
    <span
      aria-hidden
      className="border-running inline-flex h-2.5 w-24 shrink-0 self-center rounded-xs border"
    >
      {parts.map(([fill, leases]) => (
        <span key={fill} className={fill} style={{ width: `${(100 * leases) / total}%` }} />
      ))}
    </span>
  );
}

/** A queue's boskos pools, each with its leases now and what they mean for the queue. */
export function LeasePools({ pools }: { pools: readonly LeasePool[] }): ReactNode {
  return (
    <ul
      aria-label="Lease pools"
      className="border-divider mt-2.5 flex flex-col gap-1.5 border-t pt-2.5 text-[13px]"
    >
      {pools.map((pool) => (
        <li key={pool.type} className="flex flex-wrap items-baseline gap-x-3 gap-y-0.5">
          <span className="font-semibold">{pool.type}</span> <LeaseMeter pool={pool} />{' '}
          <span>
            {pool.total === null ? 'Leases' : count(pool.total, 'lease')}: {leaseCountsText(pool)}.
          </span>{' '}
          <span className={clsx(pool.isLimit ? 'status-warning text-(--status-text)' : 'text-muted')}>
            {pool.error ?? pool.message}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** For a line's row: the free leases of the pool that has the fewest. */
export function FreeLeases({ pools }: { pools: readonly LeasePool[] }): ReactNode {
  const [scarcest] = pools.toSorted(
    (a, b) => Number(b.isLimit) - Number(a.isLimit) || (a.free ?? -1) - (b.free ?? -1),
  );
  if (!scarcest) return null;
  const { free, isLimit, heldOutside } = scarcest;
  const title = pools
    .map((pool) => `${pool.type}: ${leaseCountsText(pool)}. ${pool.error ?? pool.message ?? ''}`)
    .join('\n');
  if (isLimit) {
    // Who holds a lease is a guess, so this has the same doubt as the pool's own sentence.
    return (
      <span
        title={title}
        className="status-warning text-xs font-semibold whitespace-normal text-(--status-text)"
      >
        Pool is {heldOutside ? 'probably ' : ''}the limit
      </span>
    );
  }
  return (
    <span title={title} className="text-muted text-xs">
      {free === null ? 'leases unknown' : `${count(free, 'lease')} free`}
    </span>
  );
}
