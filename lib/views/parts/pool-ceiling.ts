import { count } from '@/lib/domain/words';
import type { NamedLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** What a queue's pools leave of a capacity that is tried. */
export interface PoolCeiling {
  /** The highest capacity that gives more results. Infinity if no pool is known to set one. */
  readonly capacity: number;
  /** How many more jobs could get their leases at once. */
  readonly freeNow: number;
  readonly caveats: string[];
}

/**
 * Only a pool that all of the queue's jobs lease bounds the queue. The ceiling is never below the present capacity,
 * because the run times on record already include the waits for a lease at that one.
 */
export function poolCeilingOf(prow: VisibleProw, line: NamedLine, tried: number): PoolCeiling {
  const ceiling = { capacity: Infinity, freeNow: Infinity, caveats: [] as string[] };
  for (const { type, use, leasedByAll } of line.kind === 'queue' ? prow.pools.of(line.name) : []) {
    if (!use) {
      if (!prow.past)
        ceiling.caveats.push(`The leases of ${type} are unknown, so this may promise more than it can give.`);
      continue;
    }
    const { total, growth, free, heldOutside } = use;
    const left = total + growth - heldOutside;
    const most = Math.max(1, left, line.capacity ?? 0);
    if (leasedByAll) {
      ceiling.capacity = Math.min(ceiling.capacity, most);
      ceiling.freeNow = Math.min(ceiling.freeNow, free + growth);
    }
    if (tried >= 0 && tried <= left) continue;
    const outside = heldOutside > 0 ? `, as jobs outside it probably hold ${heldOutside}` : '';
    const capped = leasedByAll && (tried < 0 || tried > most);
    const effect = capped
      ? `These figures are those of capacity ${most}.`
      : 'More jobs than that would wait for a lease.';
    const lead = free + growth > 0 && !capped ? `Above ${count(left, 'job')}, the pool` : 'The pool';
    ceiling.caveats.push(
      `${lead} is the limit: ${type} has ${count(left, 'lease')} for this queue now${outside}. ${effect}`,
    );
  }
  return ceiling;
}
