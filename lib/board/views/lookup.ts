import type { JobDetail, Lookup, PullDetail } from '@/lib/api/answers';
import { ApiError } from '@/lib/api/api-error';
import type { ListRequest } from '@/lib/api/parameters';
import { jobPath, pullPath, queuePath } from '@/lib/api/paths';
import type { JobRow } from '@/lib/api/rows';
import { isRunning, isWaiting } from '@/lib/domain/job';
import type { Board } from '../board';
import { contextOf } from '../context';
import { jobRow } from '../job-rows';
import { jobPage } from '../paging';
import { queueRow } from '../queue-rows';
import { type Matches, countMatches, findPull, resolveRef, suggestFor } from '../resolve-ref';
import { jobDetail, whyMissing } from './job';

const MOST_MATCHES = 100;

function pathTo(board: Board, { queues: [queue], pulls: [pull], jobs: [job] }: Matches): string | null {
  if (queue) return queuePath(queue.name);
  if (pull) return pullPath(pull);
  return job ? jobPath(board.privacy.idOf(job)) : null;
}

export function lookupView(board: Board, ref: string): Lookup {
  const matches = resolveRef(board, ref);
  const found = countMatches(matches) > 0;
  const { queues, pulls, jobs } = found ? matches : suggestFor(board, ref);
  return {
    ...contextOf(board),
    found,
    path: countMatches(matches) === 1 ? pathTo(board, matches) : null,
    explanation: found ? null : whyMissing(board),
    queues: queues.slice(0, MOST_MATCHES).map((queue) => queueRow(board, queue)),
    pulls: [...pulls],
    jobs: jobs.slice(0, MOST_MATCHES).map((job) => jobRow(board, job)),
    jobsTotal: jobs.length,
  };
}

/** The jobs that a REF stands for: itself, a pull request's jobs, or those waiting in a queue. */
export function whyView(board: Board, ref: string): { jobs: JobDetail[]; total: number } {
  const matches = resolveRef(board, ref);
  if (countMatches(matches) === 0) {
    const { queues, jobs } = suggestFor(board, ref);
    const near = [...new Set([...queues, ...jobs].map(({ name }) => name))].slice(0, 3);
    const hint = near.length > 0 ? `Did you mean ${near.join(', ')}?` : whyMissing(board);
    throw new ApiError('not-found', `No job, pull request or queue matches "${ref.trim()}". ${hint}`);
  }
  const jobs = new Set([
    ...matches.jobs,
    ...matches.pulls.flatMap(({ org, repo, number }) => findPull(board, org, repo, number)?.jobs ?? []),
    ...matches.queues.flatMap(({ waiting }) => waiting.toSorted(board.privacy.byAge)),
  ]);
  return { jobs: [...jobs].slice(0, MOST_MATCHES).map((job) => jobDetail(board, job)), total: jobs.size };
}

export function pullView(
  board: Board,
  [org = '', repo = '', number = '']: string[],
  request: ListRequest,
): PullDetail {
  const found = /^\d+$/.test(number) ? findPull(board, org, repo, Number(number)) : null;
  if (!found) {
    throw new ApiError(
      'not-found',
      `Berth knows no job of this pull request. If it had one: ${whyMissing(board)}`,
    );
  }
  const { pull, jobs } = found;
  const page = jobPage(board, jobs, request);
  const isSuperseded = (row: JobRow): boolean =>
    jobs.some(
      (job) => job.name === row.job && job.type === row.type && job.createdAt > Date.parse(row.createdAt),
    );
  return {
    ...contextOf(board),
    ...page,
    items: page.items.map((row) => ({ ...row, superseded: row.type === 'presubmit' && isSuperseded(row) })),
    advice: jobs.some((job) => isWaiting(job) && job.type === 'presubmit')
      ? ['/test or a push sends a waiting job to the back of the line.']
      : [],
    pull,
    waiting: jobs.filter(isWaiting).length,
    running: jobs.filter(isRunning).length,
  };
}
