import type { JobDetail } from '@/lib/api/answers';
import { ApiError } from '@/lib/api/api-error';
import { type Job, isPlankJob, isWaiting } from '@/lib/domain/job';
import { SECOND, formatDuration } from '@/lib/domain/time';
import { holdersDuring } from '@/lib/forecast/history';
import { adviceFor } from '../advice';
import type { Board } from '../board';
import { checklistOf } from '../checklist';
import { contextOf } from '../context';
import { deckLink, jobRow } from '../job-rows';
import { obstaclesOf } from '../obstacles';
import { definitionPlace } from '../queue-rows';
import { findJob } from '../resolve-ref';
import { timings } from '../sentences';

const MOST_HOLDERS = 25;

export const inSeconds = (ms: number | null | undefined): number | null =>
  ms === null || ms === undefined ? null : Math.round(ms / SECOND);

/** The same words for a job that never was, one that is gone and one that is hidden. */
export function whyMissing({ config, source, past }: Board): string {
  const causes = [
    `Sinker may have removed it: it deletes finished jobs ${formatDuration(config.maxJobAgeMs).replace(/00[hm]$/, '')} after they were created.`,
    past && 'Or it had not been created yet at this time.',
    source.kind === 'deck' && 'A new job takes up to a minute to come through Deck.',
    source.stale && 'A new job would be missing too, because the data is stale.',
  ];
  return causes.filter(Boolean).join(' ');
}

export function jobView(board: Board, id: string): JobDetail {
  const job = findJob(board, id);
  if (!job) throw new ApiError('not-found', `Berth knows no job with this id. ${whyMissing(board)}`);
  return jobDetail(board, job);
}

export function jobDetail(board: Board, job: Job): JobDetail {
  const verdict = board.verdictOf(job);
  const shown = board.privacy.shows(job);
  const { waited, ran } = timings(job, board.now);
  const holders = isWaiting(job) || !waited ? [] : heldMeanwhile(board, job, waited);
  return {
    ...contextOf(board),
    ...jobRow(board, job),
    description: shown ? job.description : null,
    waitedSeconds: inSeconds(waited),
    ranSeconds: inSeconds(ran),
    gates: verdict ? checklistOf(board, verdict) : [],
    ...(verdict ? obstaclesOf(board, verdict) : { inTheWay: [], inTheWayTotal: 0 }),
    heldMeanwhile: holders.slice(0, MOST_HOLDERS).map((holder) => jobRow(board, holder)),
    heldMeanwhileTotal: holders.length,
    advice: verdict ? adviceFor(board, verdict) : [],
    queueDefinedAt: definitionPlace(board, job.queue),
    prowJobUrl: shown ? deckLink(board, '/prowjob', { prowjob: job.id }) : null,
    replacedBy: null,
  };
}

/** Who held the slots that a job waited for: its queue's or, outside any queue, those of its own limit. */
function heldMeanwhile({ jobs, limits, privacy }: Board, job: Job, waited: number): Job[] {
  const sharesGate = (other: Job): boolean =>
    job.queue === null
      ? job.maxConcurrency > 0 && other.name === job.name && privacy.shows(job) && privacy.shows(other)
      : other.queue === job.queue;
  if (!isPlankJob(job, limits.namespace)) return [];
  const others = jobs.filter(
    (other) => other !== job && sharesGate(other) && isPlankJob(other, limits.namespace),
  );
  return holdersDuring(others, job.createdAt, job.createdAt + waited).toSorted(privacy.byAge);
}
