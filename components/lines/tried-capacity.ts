import { MAX_CAPACITY } from '@/lib/api/history';
import type { LineRow } from '@/lib/api/rows';

export const NO_LIMIT = -1;

export interface TriedCapacity {
  readonly valid: boolean;
  /** Unless the text is valid, it is the default, or no limit if a closed queue last had none. */
  readonly capacity: number;
  readonly defaultCapacity: number;
}

/** The capacity that the what-if tries, given what the URL holds. That may be half typed. */
export function triedCapacity(
  { kind, capacity, freeSlots, running, lastChange }: LineRow,
  text: string | null,
): TriedCapacity {
  // A queue that is paused or removed most likely comes back as it was.
  const beforeClosing = !capacity && lastChange?.to === capacity ? (lastChange.from ?? 0) : 0;
  const current = freeSlots === null ? Math.max(1, running) : (capacity ?? 1);
  const defaultCapacity = Math.min(MAX_CAPACITY, beforeClosing > 0 ? beforeClosing : current);
  const initial = beforeClosing < 0 ? NO_LIMIT : defaultCapacity;
  const number = text?.trim() ? Number(text) : initial;
  const valid = Number.isInteger(number) && number <= MAX_CAPACITY;
  // Plank reads every negative capacity as no limit, and a max_concurrency of 0 as well.
  const unlimited = kind === 'queue' ? number < 0 : number <= 0;
  return { valid, capacity: !valid ? initial : unlimited ? NO_LIMIT : number, defaultCapacity };
}
