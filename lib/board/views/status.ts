import type { Facet, QueueList, Status, WaitingList } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import { groupBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { REASONS } from '@/lib/domain/reasons';
import type { Board } from '../board';
import { contextOf } from '../context';
import { jobRow } from '../job-rows';
import { jobPage, matches, pageOf } from '../paging';
import { findQueue, queueRow } from '../queue-rows';

const MOST_FACET_VALUES = 100;

export const globalOf = ({ limits, admission }: Board): Status['global'] => ({
  limit: limits.global.value,
  running: admission.running.length,
});

/** The whole state, or only what concerns one queue. */
export function statusView(board: Board, queueName?: string): Status {
  const queues =
    queueName === undefined ? [...board.admission.queues.values()] : [findQueue(board, queueName)];
  const rows = (jobs: readonly Job[]): Status['waiting'] =>
    jobs.filter((job) => queueName === undefined || job.queue === queueName).map((job) => jobRow(board, job));
  return {
    ...contextOf(board),
    global: globalOf(board),
    queues: queues.map((queue) => queueRow(board, queue)),
    running: rows(board.admission.running.toSorted(board.privacy.byAge)),
    waiting: rows(board.waiting.map(({ job }) => job)),
  };
}

export function queueListView(board: Board, request: ListRequest): QueueList {
  const queues = [...board.admission.queues.values()];
  return { ...contextOf(board), ...pageOf(queues, request, (queue) => queueRow(board, queue)) };
}

export function countByReason(board: Board): WaitingList['reasons'] {
  const byReason = groupBy(board.waiting, ({ reason }) => reason);
  return REASONS.map((reason) => ({ reason, jobs: byReason.get(reason)?.length ?? 0 }));
}

export function waitingView(board: Board, request: ListRequest): WaitingList {
  const jobs = board.waiting.map(({ job }) => job);
  const facet = (
    name: keyof WaitingList['facets'],
    valuesOf: (job: Job) => (string | null | undefined)[],
  ): Facet => {
    const values = jobs
      .filter((job) => name === 'queue' || name === 'reason' || board.privacy.shows(job))
      .filter((job) => matches(board, job, { ...request.filters, [name]: undefined }))
      .flatMap((job) => [...new Set(valuesOf(job))].flatMap((value) => value || []));
    return [...groupBy(values, (value) => value)]
      .map(([value, all]) => ({ value, jobs: all.length }))
      .sort((a, b) => b.jobs - a.jobs || (a.value < b.value ? -1 : 1))
      .slice(0, MOST_FACET_VALUES);
  };
  const facets = {
    queue: facet('queue', ({ queue }) => [queue]),
    repo: facet('repo', ({ refs }) => refs.map(({ org, repo }) => `${org}/${repo}`)),
    type: facet('type', ({ type }) => [type]),
    author: facet('author', ({ refs }) => refs.flatMap(({ pulls }) => pulls.map(({ author }) => author))),
    cluster: facet('cluster', ({ cluster }) => [cluster]),
    reason: facet('reason', (job) => [board.verdictOf(job)?.reason]),
  };
  return { ...contextOf(board), ...jobPage(board, jobs, request), reasons: countByReason(board), facets };
}
