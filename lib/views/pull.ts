import type { PullDetail } from '@/lib/api/answers';
import { ApiError } from '@/lib/api/api-error';
import type { ListRequest } from '@/lib/api/parameters';
import { type RerunEffect, rerunEffectOf } from '@/lib/diagnosis/advice';
import { earlierRuns, runsOfPull, withoutBatches } from '@/lib/diagnosis/pull-runs';
import { dependsOnLease } from '@/lib/diagnosis/slot-use';
import { groupBy } from '@/lib/domain/collections';
import { isActive, isFinished, isRunning, isWaiting } from '@/lib/domain/job';
import { listOf } from '@/lib/domain/words';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { forecastFields, rangeFrom } from './parts/forecast-fields';
import { jobRef } from './parts/job-rows';
import { LEASE_WAIT_IS_NOT_FORECAST } from './parts/lease-pools';
import { whyMissing } from './parts/missing';
import { jobPage } from './parts/paging';
import { recallPull } from './parts/recall';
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

/** It depends on the audience and the config alone, or it would tell whether a pull request has a hidden job. */
export const hiddenJobsCaveat = (prow: VisibleProw): string | null =>
  prow.showsEveryJob ? null : 'Hidden jobs, if there are any, are not counted.';

export const leaseCaveat = (prow: VisibleProw, active: readonly ShownJob[]): string | null =>
  active.some((job) => dependsOnLease(prow, job))
    ? `One of these jobs, or one ahead of it, probably waits for a lease. ${LEASE_WAIT_IS_NOT_FORECAST}`
    : null;

export type Results = Pick<PullDetail, 'resultsBy' | 'lastJob' | 'noResultsBy' | 'lastJobBorrows' | 'caveat'>;

/** When the last of some active jobs ends. One job with no finish leaves the whole with none. */
export async function resultsOf(prow: VisibleProw, active: readonly ShownJob[]): Promise<Results> {
  const none = {
    resultsBy: null,
    lastJob: null,
    noResultsBy: null,
    lastJobBorrows: false,
    caveat: hiddenJobsCaveat(prow),
  };
  if (active.length === 0) return none;
  await prow.forecasts.load(active);
  for (const job of active) {
    const { noFinish } = forecastFields(prow, job);
    if (noFinish) return { ...none, lastJob: jobRef(job), noResultsBy: noFinish };
  }
  const { range, lastId } = prow.forecasts.lastFinishOf(active);
  const last = active.find(({ id }) => id === lastId) as ShownJob;
  const lastJobBorrows = forecastFields(prow, last).finish?.borrowed ?? false;
  const caveat = [leaseCaveat(prow, active), none.caveat].filter(Boolean).join(' ') || null;
  return { ...none, resultsBy: rangeFrom(prow.now, range), lastJob: jobRef(last), lastJobBorrows, caveat };
}

export async function pullView(
  prow: VisibleProw,
  { org, repo, number }: Record<'org' | 'repo' | 'number', string>,
  request: ListRequest,
): Promise<PullDetail> {
  const address = { org, repo, number: /^\d+$/.test(number) ? Number(number) : NaN };
  await recallPull(prow, repo, address.number);
  const runs = runsOfPull(prow, address);
  const pull = describePull(runs, address);
  if (!pull) throw new ApiError('not-found', `Berth knows no job of this pull request. ${whyMissing(prow)}`);
  const superseded = new Set([...earlierRuns(runs, address)].map(({ id }) => id));
  const currentFirst = runs.toSorted((a, b) => Number(superseded.has(a.id)) - Number(superseded.has(b.id)));
  const ended = withoutBatches(runs).filter((run) => isFinished(run) && !superseded.has(run.id));
  const page = await jobPage(prow, currentFirst, request);
  return {
    ...contextOf(prow),
    ...page,
    items: page.items.map((row) => ({ ...row, superseded: superseded.has(row.id) })),
    pull,
    waiting: runs.filter(isWaiting).length,
    running: runs.filter(isRunning).length,
    ...(await resultsOf(prow, runs.filter(isActive))),
    passed: ended.filter(({ state }) => state === 'success').length,
    failed: ended.filter(({ state }) => state === 'failure' || state === 'error').length,
    advice: rerunAdvice(runs.filter(isWaiting)),
  };
}
