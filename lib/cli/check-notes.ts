import { LONG_WAIT, notesOn, waitsGrow } from '@/lib/check/change-text';
import type { CostedChange } from '@/lib/check/queue-change';
import { formatDuration } from '@/lib/domain/time';

/** Weekly crons that collide are too few of a queue's runs to move its p90, and still wait for hours. */
function longestWaitNotes(change: CostedChange): string[] {
  const [before, after] = [change.before?.waitMs?.max, change.after?.waitMs?.max ?? 0];
  const p90 = change.after?.waitMs?.p90 ?? 0;
  if (waitsGrow(change) || after < 2 * p90 || after <= LONG_WAIT || after < 2 * (before ?? 0)) return [];
  const was = before === undefined ? '' : `, where it was ${formatDuration(before)}`;
  return [`A few runs wait much longer than the p90 shows: up to ${formatDuration(after)}${was}.`];
}

/** The sentences that go under a change's summary, in every format. */
export const changeNotes = (change: CostedChange): string[] => [
  ...longestWaitNotes(change),
  ...notesOn(change),
];
