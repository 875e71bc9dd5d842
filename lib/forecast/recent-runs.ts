import { oncePer } from '@/lib/domain/collections';
import { type Job, byAge } from '@/lib/domain/job';
import { endOf } from '@/lib/domain/run-interval';

/** What is learnt about a line is learnt from this many finished jobs at most. */
const MAX_RECENT = 1000;

/** The latest finished jobs, in order of their ends. The order is total, so no sum over them depends on the input's. */
export const recentOf = oncePer((finished: readonly Job[]): readonly Job[] => {
  const from =
    finished.length > MAX_RECENT
      ? (new Float64Array(finished.map(endOf)).sort().at(-MAX_RECENT) as number)
      : -Infinity;
  return finished
    .map((job) => ({ job, end: endOf(job) }))
    .filter(({ end }) => end >= from)
    .sort((a, b) => a.end - b.end || byAge(a.job, b.job))
    .slice(-MAX_RECENT)
    .map(({ job }) => job);
});
