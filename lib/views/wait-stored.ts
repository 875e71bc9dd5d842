import type { JobRow } from '@/lib/api/rows';
import type { WaitGoal } from '@/lib/api/wait';
import { ofOtherCommits, runsOfPull } from '@/lib/diagnosis/pull-runs';
import { END_UNKNOWN, isFinished } from '@/lib/domain/job';
import { startOf } from '@/lib/domain/run-interval';
import { SECOND } from '@/lib/domain/time';
import { orNothingAfter } from '@/lib/visibility/or-nothing';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { nameFor } from './parts/sentences';
import { type WaitProgress, type WaitTarget, waitProgress } from './wait';

type JobsTarget = Exclude<WaitTarget, { kind: 'queue' }>;

/** After this long without an answer from the store, the source's jobs decide alone. */
const STORE_WAIT_MS = 20 * SECOND;

/** Fetches the target's stored runs, and gives the target as it stands with them. */
async function recall(prow: VisibleProw, live: VisibleProw, target: JobsTarget): Promise<JobsTarget> {
  if (target.kind === 'jobs') {
    for (const id of target.ids) await prow.search.recallId(id);
    return target;
  }
  const { pull, ignored } = target;
  await prow.search.recall({ by: 'pull', repo: pull.repo, number: pull.number });
  const earlier = [...ofOtherCommits(runsOfPull(prow, pull), pull)].map(({ id }) => id);
  return { ...target, ignored: new Set([...ignored, ...earlier.filter((id) => !live.search.byId(id))]) };
}

/** A removed job gets no further than it was seen to get. */
const isOnRecord = (job: ShownJob, goal: WaitGoal): boolean =>
  (isFinished(job) && job.state !== END_UNKNOWN) || (goal === 'start' && startOf(job) !== null);

/**
 * How far the target has got, counting the runs that sinker has removed and the store still holds.
 * `newView` gives a fresh view of one snapshot each time, since a view keeps the jobs that it has recalled.
 */
export async function progressWithStored(
  newView: () => VisibleProw,
  target: WaitTarget,
  goal: WaitGoal,
): Promise<WaitProgress> {
  const live = newView();
  const progress = await waitProgress(live, target, goal);
  // The store is asked only before a verdict, so a long wait puts no load on it.
  if (target.kind === 'queue' || progress.outcome === 'pending') return progress;

  const prow = newView();
  const recalled = await orNothingAfter(STORE_WAIT_MS, recall(prow, live, target));
  if (!recalled) return progress;
  const stored = { ...(await waitProgress(prow, recalled, goal)), unlessReplaced: progress.unlessReplaced };
  const removed = ({ id }: JobRow): ShownJob | [] => (!live.search.byId(id) && prow.search.byId(id)) || [];
  const lost = stored.jobs.flatMap(removed).find((job) => !isOnRecord(job, goal));
  if (!lost) return stored;
  // The store may have heard of a pull request's new run before this process has.
  if (target.kind === 'pull' && progress.jobs.length > 0) return progress;
  const message = `${nameFor(lost)}: The source no longer has it, and Berth has no record of how it ended.`;
  return { ...stored, outcome: 'impossible', message };
}
