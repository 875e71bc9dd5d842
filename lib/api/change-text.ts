import { between } from './format';
import type { Change } from './rows';

export const capacityText = (capacity: number | null): string =>
  capacity === null ? 'undefined' : capacity < 0 ? 'unlimited' : String(capacity);

/** What a change did, as the start of a sentence. A global limit of 0 is no limit, where a capacity of 0 is a pause. */
export function changeVerb({ queue, from, to }: Change): string {
  const shown = (value: number | null): string => capacityText(queue === null && value === 0 ? -1 : value);
  if (to === null) return 'Removed';
  if (queue !== null && to === 0) return 'Paused';
  if (from === null) return `Defined at ${shown(to)}`;
  if (queue !== null && from === 0) return `Resumed at ${shown(to)}`;
  return `Changed from ${shown(from)} to ${shown(to)}`;
}

/** As in "Paused 3h05m ago by dev-1: Rewire the lab". */
export function changeText(change: Change, { now, past }: { now: string; past: boolean }): string {
  const { at, exact, author, message } = change;
  const when = `${exact ? '' : 'at least '}${between(at, now)} ${past ? 'earlier' : 'ago'}`;
  return `${changeVerb(change)} ${when}${author ? ` by ${author}` : ''}${message ? `: ${message}` : ''}`;
}

export const shortCommit = (commit: string): string => commit.slice(0, 7);

/** The same for the terminal, with its link. */
export function changeWithCommit(change: Change, context: { now: string; past: boolean }): string {
  const commit = change.url ?? (change.commit && `commit ${shortCommit(change.commit)}`);
  return `${changeText(change, context)}${commit ? ` (${commit})` : ''}`;
}
