import { byAge, isActive, isRunning, isWaiting } from '@/lib/domain/job';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';

export interface PullAddress {
  readonly org: string;
  readonly repo: string;
  readonly number: number;
}

export const sameText = (a: string | null, b: string): boolean => a?.toLowerCase() === b.toLowerCase();

/** Waiting jobs oldest first, then running ones, then the rest newest first. */
export function byUrgency(a: ShownJob, b: ShownJob): number {
  const rank = (job: ShownJob): number => (isWaiting(job) ? 0 : isRunning(job) ? 1 : 2);
  return rank(a) - rank(b) || (isActive(a) ? byAge(a, b) : byAge(b, a));
}

/** Every job that checks the pull request out, in `refs` or `extra_refs`, batches included. */
export function runsOfPull(prow: VisibleProw, { org, repo, number }: PullAddress): VisibleJob[] {
  return prow.search
    .find('pullNumber', String(number))
    .filter(({ refs }) =>
      refs.some(
        (one) =>
          sameText(one.org, org) &&
          sameText(one.repo, repo) &&
          one.pulls.some((pull) => pull.number === number),
      ),
    )
    .sort(byUrgency);
}

/** Runs with the same key give the same result, so a newer one takes an older one's place. */
const resultKey = ({ name, type, refs: [own] }: VisibleJob): string =>
  [name, type, own?.org, own?.repo].join('\n');

/** Of two runs of one second, the one that was aborted came first. */
const byRecency = (a: VisibleJob, b: VisibleJob): number =>
  a.createdAt - b.createdAt || Number(b.state === 'aborted') - Number(a.state === 'aborted') || byAge(a, b);

/** The runs of one pull request that have ended and have a newer run of the same job. */
export function supersededAmong(runs: readonly VisibleJob[]): Set<ShownJob> {
  const newest = new Map(runs.toSorted(byRecency).map((run) => [resultKey(run), run]));
  return new Set(runs.filter((run) => !isActive(run) && newest.get(resultKey(run)) !== run));
}

/** The runs that have ended, and tested another commit of the pull request than its newest run does. */
export function ofEarlierCommits(runs: readonly VisibleJob[], { number }: PullAddress): Set<ShownJob> {
  const shaOf = (run: VisibleJob | undefined): string | null | undefined =>
    run?.refs.flatMap(({ pulls }) => pulls).find((pull) => pull.number === number)?.sha;
  const newest = shaOf(runs.toSorted(byRecency).findLast(shaOf));
  return new Set(runs.filter((run) => !isActive(run) && shaOf(run) && shaOf(run) !== newest));
}

/** A batch's result may be due to any pull request in it, so it counts only where there is no other run. */
export function withoutBatches(runs: readonly VisibleJob[]): readonly VisibleJob[] {
  const own = runs.filter(({ type }) => type !== 'batch');
  return own.length > 0 ? own : runs;
}

/** The next run of the same presubmit for the same pull request, if this one was aborted. */
export function replacementOf(prow: VisibleProw, job: ShownJob): VisibleJob | null {
  if (!job.visible || job.state !== 'aborted' || job.type !== 'presubmit') return null;
  const [own] = job.refs;
  const [pull] = own?.pulls ?? [];
  if (!own || !pull) return null;
  const later = runsOfPull(prow, { ...own, number: pull.number }).filter(
    (run) => resultKey(run) === resultKey(job) && byRecency(run, job) > 0,
  );
  return later.sort(byRecency)[0] ?? null;
}
