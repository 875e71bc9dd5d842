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

const shaOf = (run: VisibleJob, { number }: PullAddress): string | null =>
  run.refs.flatMap(({ pulls }) => pulls).find((pull) => pull.number === number)?.sha ?? null;

/**
 * The commit that the pull request is at: the last to appear among its own presubmits. Deck can rerun a job of an
 * earlier commit, so one becomes the head again only if Tide tests it, or most jobs run on it anew, as after a push.
 */
function headOf(runs: readonly VisibleJob[], pull: PullAddress): string | null {
  const known = runs.filter((run) => shaOf(run, pull) !== null).sort(byRecency);
  const own = known.filter(
    ({ type, refs: [first] }) =>
      type === 'presubmit' && first && sameText(first.org, pull.org) && sameText(first.repo, pull.repo),
  );
  let head: string | null = null;
  const seen = new Set<string | null>();
  // The jobs that have run on each commit since the head last moved.
  let namesBySha = new Map<string | null, Set<string>>();
  for (const run of own.length > 0 ? own : known) {
    const sha = shaOf(run, pull);
    const names = (namesBySha.get(sha) ?? new Set<string>()).add(run.name);
    namesBySha.set(sha, names);
    const isMost = names.size > Math.max(1, (namesBySha.get(head)?.size ?? 0) / 2);
    if (sha !== head && (!seen.has(sha) || run.createdByTide || isMost))
      [head, namesBySha] = [sha, new Map([[sha, names]])];
    seen.add(sha);
  }
  return head;
}

/** The runs that test another commit of the pull request than its head. */
export function ofOtherCommits(runs: readonly VisibleJob[], pull: PullAddress): Set<ShownJob> {
  const head = headOf(runs, pull);
  return new Set(runs.filter((run) => (shaOf(run, pull) ?? head) !== head));
}

/** The runs of one pull request that have ended, and have a newer run of the same job or one of the head commit. */
export function supersededAmong(runs: readonly VisibleJob[], pull: PullAddress): Set<ShownJob> {
  const other = ofOtherCommits(runs, pull);
  const headLast = runs.toSorted((a, b) => Number(other.has(b)) - Number(other.has(a)) || byRecency(a, b));
  const newest = new Map(headLast.map((run) => [resultKey(run), run]));
  return new Set(runs.filter((run) => !isActive(run) && newest.get(resultKey(run)) !== run));
}

/** The ended runs that say nothing of the pull request as it is now. */
export const earlierRuns = (runs: readonly VisibleJob[], pull: PullAddress): Set<ShownJob> =>
  new Set([...supersededAmong(runs, pull), ...ofOtherCommits(runs, pull)].filter((run) => !isActive(run)));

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
