import type { Facet, RunningList, WaitingList } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import { countBy } from '@/lib/domain/collections';
import { REASONS } from '@/lib/domain/reasons';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { filtered } from './parts/filters';
import { jobPage } from './parts/paging';

const MOST_FACET_VALUES = 100;

type Values = (string | null | undefined)[];

export function countByReason(prow: VisibleProw): WaitingList['reasons'] {
  const counts = countBy(prow.waiting(), (job) => [prow.verdictOf(job)?.reason]);
  return REASONS.map((reason) => ({ reason, jobs: counts.get(reason) ?? 0 }));
}

async function listOf(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
  request: ListRequest,
): Promise<RunningList> {
  const facet = (name: keyof WaitingList['facets'], valuesOf: (job: ShownJob) => Values): Facet =>
    [...countBy(filtered(prow, jobs, { ...request.filters, [name]: undefined }), valuesOf)]
      .map(([value, count]) => ({ value, jobs: count }))
      .sort((a, b) => b.jobs - a.jobs || (a.value < b.value ? -1 : 1))
      .slice(0, MOST_FACET_VALUES);
  const ofVisible = (valuesOf: (job: VisibleJob) => Values) => (job: ShownJob) =>
    job.visible ? valuesOf(job) : [];
  return {
    ...contextOf(prow),
    ...(await jobPage(prow, jobs, request)),
    facets: {
      queue: facet('queue', ({ queue }) => [queue]),
      repo: facet(
        'repo',
        ofVisible(({ refs }) => refs.map(({ org, repo }) => `${org}/${repo}`)),
      ),
      type: facet(
        'type',
        ofVisible(({ type }) => [type]),
      ),
      author: facet(
        'author',
        ofVisible(({ refs }) => refs.flatMap(({ pulls }) => pulls.map(({ author }) => author))),
      ),
      cluster: facet(
        'cluster',
        ofVisible(({ cluster }) => [cluster]),
      ),
      reason: facet('reason', (job) => [prow.verdictOf(job)?.reason]),
    },
  };
}

export async function waitingView(prow: VisibleProw, request: ListRequest): Promise<WaitingList> {
  return { ...(await listOf(prow, prow.waiting(), request)), reasons: countByReason(prow) };
}

export const runningView = (prow: VisibleProw, request: ListRequest): Promise<RunningList> =>
  listOf(prow, prow.running(), request);
