import { MAX_CAPACITY } from '@/lib/api/history';
import type { LineRow } from '@/lib/api/rows';

export const NO_LIMIT = -1;

export interface TriedCapacity {
  readonly valid: boolean;
  /** It is the default unless the text is valid. */
  readonly capacity: number;
  readonly defaultCapacity: number;
}

/** The capacity that the what-if tries, given what the URL holds. That may be half typed. */
export function triedCapacity(
  { kind, capacity, freeSlots, running }: LineRow,
  text: string | null,
): TriedCapacity {
  const defaultCapacity = Math.min(MAX_CAPACITY, freeSlots === null ? Math.max(1, running) : (capacity ?? 1));
  const number = text?.trim() ? Number(text) : defaultCapacity;
  const valid = Number.isInteger(number) && number <= MAX_CAPACITY;
  // Plank reads every negative capacity as no limit, and a max_concurrency of 0 as well.
  const unlimited = kind === 'queue' ? number < 0 : number <= 0;
  return { valid, capacity: !valid ? defaultCapacity : unlimited ? NO_LIMIT : number, defaultCapacity };
}
