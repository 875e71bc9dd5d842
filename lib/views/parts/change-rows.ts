import type { Change } from '@/lib/api/rows';
import { toTimestamp } from '@/lib/domain/time';
import type { ShownChange } from '@/lib/visibility/visible-changes';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

export const changeRow = (change: ShownChange): Change => ({ ...change, at: toTimestamp(change.at) });

/** The change that gave a queue its capacity, if that is on record. */
export function lastChangeOf(prow: VisibleProw, queue: string | null): Change | null {
  const change = queue === null ? null : prow.changes.lastOf(queue);
  return change && changeRow(change);
}
