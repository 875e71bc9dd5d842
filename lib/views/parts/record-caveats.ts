import type { RecordDuring } from '@/lib/visibility/visible-history';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** What figures about the past may leave out, besides the gaps. */
export function recordCaveats(prow: VisibleProw, { gaps, partial, fromFiles }: RecordDuring): string[] {
  const caveats = [
    partial &&
      'Some of this time was recorded from a partial view, such as Deck’s, which leaves out hidden jobs.',
    fromFiles &&
      'Some of this time comes from imported prowjob.json files. Jobs that were not among them, and those that were aborted while they waited, are missing.',
    gaps.length > 0 &&
      prow.store === null &&
      'Berth keeps no history here, so it knows only the jobs that its source still has. --history gives it a memory.',
  ];
  return caveats.filter((caveat) => caveat !== false);
}
