import { type Replay, SKIPPED_PERIODICS, runsInWindow } from '@/lib/domain/estimate';
import { MINUTE, formatDuration } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { CostedChange, QueueChange } from './queue-change';

// Wording that findings, the terminal and Markdown share.

const capacityName = (capacity: number | null): string =>
  capacity === null ? 'undefined' : capacity < 0 ? 'unlimited' : String(capacity);

/** `10 → 2`, or `10` if it stays. */
export const capacityText = ({ from, to }: QueueChange): string =>
  [...new Set([from, to])].map(capacityName).join(' → ');

/** `2 jobs join and 1 schedule changes`, or nothing. */
function membersText({ joined, left, rescheduledNames, limitsChanged }: QueueChange): string {
  const rescheduled = rescheduledNames.size;
  const parts = [
    joined > 0 && count(joined, 'job joins', 'jobs join'),
    left > 0 && count(left, 'job leaves', 'jobs leave'),
    rescheduled > 0 && count(rescheduled, 'schedule changes', 'schedules change'),
    limitsChanged > 0 && count(limitsChanged, "job's own limit changes", "jobs' own limits change"),
  ];
  return listOf(parts.filter((part) => part !== false));
}

const p90Before = ({ before, recordedP90Ms }: CostedChange): number | null =>
  before ? (before.waitMs?.p90 ?? null) : recordedP90Ms;

export const LONG_WAIT = 30 * MINUTE;

export function waitsGrow(change: CostedChange): boolean {
  // Nothing starts in a paused queue, so any wait after it is an improvement.
  if (change.from === 0) return false;
  const after = change.after?.waitMs?.p90 ?? 0;
  return after > LONG_WAIT && after >= 2 * (p90Before(change) ?? 0);
}

/** A pause is deliberate, and has a finding of its own. */
export const isOverloaded = ({ to, demand }: CostedChange): boolean => to !== null && to > 0 && demand > to;

export const overloadText = ({ to }: CostedChange): string =>
  `more work arrives than ${count(to ?? 0, 'slot')} can do`;

function waitName(p90: number | null, replay: Replay | null): string {
  if (p90 !== null) return formatDuration(p90);
  return replay ? 'no run starts' : 'no runs';
}

/** `4m → 3h10m`, or null without an estimate. */
export function waitsText(change: CostedChange): string | null {
  const { before, after } = change;
  if (!before && !after) return null;
  return `${waitName(p90Before(change), before)} → ${waitName(after?.waitMs?.p90 ?? null, after)}`;
}

/** `gpu 10 → 2: p90 wait 4m → 3h10m, and more work arrives than 2 slots can do` */
export function changeText(change: CostedChange): string {
  const [members, waits] = [membersText(change), waitsText(change)];
  const capacity = `${change.from === change.to ? 'at ' : ''}${capacityText(change)}`;
  const head = `${change.queue} ${capacity}${members && `, ${members}`}`;
  if (waits === null) return `${head}: could not estimate the waits`;
  return `${head}: p90 wait ${waits}${isOverloaded(change) ? `, and ${overloadText(change)}` : ''}`;
}

/** `a replay of 212 runs in the 24h00m to 2026-12-01 12:00 UTC`, or null without an estimate. */
export function basisText({ before, after, record }: CostedChange): string | null {
  const replay = after ?? before;
  if (!replay || !record) return null;
  const earlier = before && after && before.jobs !== after.jobs ? ` (${before.jobs} before the change)` : '';
  return `a replay of ${runsInWindow(replay, record)}${earlier}`;
}

/** What a change's estimate rests on and leaves out, as sentences. */
export function notesOn(change: CostedChange): string[] {
  const basis = basisText(change);
  return [...(basis ? [`This rests on ${basis}.`] : []), ...change.caveats];
}

/** What holds for every estimate, to be said once. */
export const commonNotes = (changes: readonly CostedChange[]): string[] =>
  changes.some((change) => basisText(change) !== null) ? [SKIPPED_PERIODICS] : [];
