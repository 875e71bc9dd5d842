import { groupBy } from '@/lib/domain/collections';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

/** The running jobs that share a name, a repository or a cluster. */
export interface Holder {
  /** Null stands for all hidden jobs together. */
  readonly name: string | null;
  readonly jobs: readonly ShownJob[];
}

/** Those with the most slots first. */
export function holdersBy(running: readonly ShownJob[], nameOf: (job: VisibleJob) => string): Holder[] {
  return [...groupBy(running, (job) => (job.visible ? `=${nameOf(job)}` : 'hidden'))]
    .map(([key, jobs]) => ({ name: key === 'hidden' ? null : key.slice(1), jobs }))
    .sort((a, b) => b.jobs.length - a.jobs.length || ((a.name ?? '~') < (b.name ?? '~') ? -1 : 1));
}

/** A job that holds this share of the global limit is the cause of reaching it, rather than one among many. */
const DOMINANT_SHARE = 0.25;

/** The jobs that hold the most of the global limit's slots, and the one that a limit of its own should rein in. */
export function globalHolders(prow: VisibleProw): { holders: Holder[]; dominant: Holder | null } {
  const holders = holdersBy(prow.running(), ({ name }) => name);
  // Hidden jobs share one row, but a limit would go on the one of them that has the most runs.
  const [first] = holders
    .flatMap(({ name, jobs }): Holder[] =>
      name === null
        ? Array.from(groupBy(jobs, (job) => prow.runsOf(job).key).values(), (runs) => ({ name, jobs: runs }))
        : [{ name, jobs }],
    )
    .sort((a, b) => b.jobs.length - a.jobs.length);
  const dominates = first && first.jobs.length >= Math.max(2, DOMINANT_SHARE * prow.totals.running);
  return { holders, dominant: dominates ? first : null };
}
