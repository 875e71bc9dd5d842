import type { ReactNode } from 'react';
import type { SlotUse } from '@/lib/api/live';
import { slotUseText } from '@/lib/api/live-format';
import { usePageState } from '../data/page-state';

export const heldUpSlots = (use: SlotUse | null): number => (use ? use.stuck + use.awaitingLease : 0);

/** Tells a busy line from a broken one. */
export function SlotUseText({ use }: { use: SlotUse | null }): ReactNode {
  const text = slotUseText(use);
  if (usePageState().past || !text) return null;
  return (
    <span className={heldUpSlots(use) > 0 ? 'status-wrong font-semibold text-(--status-text)' : 'text-muted'}>
      {text}
    </span>
  );
}
