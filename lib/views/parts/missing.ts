import { formatDuration } from '@/lib/domain/time';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** What is wrong with the data, where that could be why something is not found. */
export function doubtsAboutData({ source, search, now, past }: VisibleProw): string[] {
  const age =
    source.observedAt !== null && !past ? `in the last ${formatDuration(now - source.observedAt)}` : 'lately';
  const doubts = [
    source.stale && `The data is stale, so any job created ${age} is missing.`,
    search.isEmpty && 'Berth has no jobs at all from this source.',
    source.partial &&
      (source.kind === 'deck'
        ? 'Deck leaves out hidden jobs, and a new job takes up to a minute to come through it.'
        : 'The data is partial, so some jobs are missing.'),
  ];
  return doubts.filter((doubt) => doubt !== false);
}

/** The likeliest cause first. The words are the same for a job that never was, one that is gone and a hidden one. */
export function whyMissing(prow: VisibleProw): string {
  const age = formatDuration(prow.config.maxJobAgeMs).replace(/00[hm]$/, '');
  const causes = [
    ...doubtsAboutData(prow),
    prow.past && 'It may not have been created yet at this time.',
    prow.source.kind === 'file' && 'The saved list holds only the jobs that there were when it was taken.',
    !prow.search.isEmpty &&
      `Sinker may have removed it: it deletes finished jobs ${age} after they were created.`,
    prow.store &&
      (['current', 'behind'].includes(prow.store.state)
        ? "Berth's history has none to show either."
        : "Berth's history cannot be read now, and may have it."),
    'Hidden jobs are never listed.',
  ];
  return causes.filter(Boolean).join(' ');
}
