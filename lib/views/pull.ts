import type { PullDetail } from '@/lib/api/answers';
import { ApiError } from '@/lib/api/api-error';
import type { ListRequest } from '@/lib/api/parameters';
import { type RerunEffect, rerunEffectOf } from '@/lib/diagnosis/advice';
import { runsOfPull, supersededAmong } from '@/lib/diagnosis/pull-runs';
import { groupBy } from '@/lib/domain/collections';
import { isRunning, isWaiting } from '@/lib/domain/job';
import { listOf } from '@/lib/domain/words';
import type { VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { whyMissing } from './parts/missing';
import { jobPage } from './parts/paging';
import { describePull } from './parts/resolve-ref';

/** What running the jobs again would do to those that wait. */
function rerunAdvice(waiting: readonly VisibleJob[]): string[] {
  const byEffect = groupBy(waiting, rerunEffectOf);
  const names = (effect: RerunEffect): string =>
    listOf([...new Set(byEffect.get(effect)?.map(({ name }) => name))]);
  const unreported = names('loses-place-on-retest');
  const retest = unreported
    ? `So does /retest for ${unreported}, if it always runs, as it reports no status.`
    : '/retest leaves it alone.';
  const advice = [
    (unreported || byEffect.has('keeps-place-on-retest')) &&
      `/test or a push sends a waiting job to the back of the line. ${retest}`,
    byEffect.has('tide-retest') &&
      'Tide is retesting. Whenever the base branch moves, it starts new runs at the back of the line.',
    byEffect.has('tide-batch') &&
      "A Tide batch is waiting. /test does not affect it, and the branch's merges wait for it.",
  ];
  return advice.filter((text) => text !== false);
}

export async function pullView(
  prow: VisibleProw,
  { org, repo, number }: Record<'org' | 'repo' | 'number', string>,
  request: ListRequest,
): Promise<PullDetail> {
  const address = { org, repo, number: /^\d+$/.test(number) ? Number(number) : NaN };
  const runs = runsOfPull(prow, address);
  const pull = describePull(runs, address);
  if (!pull) throw new ApiError('not-found', `Berth knows no job of this pull request. ${whyMissing(prow)}`);
  const superseded = new Set([...supersededAmong(runs)].map(({ id }) => id));
  const currentFirst = runs.toSorted((a, b) => Number(superseded.has(a.id)) - Number(superseded.has(b.id)));
  const page = await jobPage(prow, currentFirst, request);
  return {
    ...contextOf(prow),
    ...page,
    items: page.items.map((row) => ({ ...row, superseded: superseded.has(row.id) })),
    pull,
    waiting: runs.filter(isWaiting).length,
    running: runs.filter(isRunning).length,
    advice: rerunAdvice(runs.filter(isWaiting)),
  };
}
