import { webUrl, withQuery } from '@/lib/api/paths';
import type { JobRef, JobRow, Pull } from '@/lib/api/rows';
import { oncePer } from '@/lib/domain/collections';
import { type Job, isPlankJob, isRunning, isWaiting } from '@/lib/domain/job';
import { toTimestamp } from '@/lib/domain/time';
import { overdue } from '@/lib/forecast/run-times';
import type { Board } from './board';
import { forecastFields } from './outlooks';
import { stateSentence, verdictSentence } from './sentences';

type Identity = Pick<JobRow, 'type' | 'cluster' | 'rehearsal' | 'repo' | 'pulls' | 'deckUrl' | 'logsUrl'>;

const ANONYMOUS: Identity = {
  type: null,
  cluster: null,
  rehearsal: false,
  repo: null,
  pulls: [],
  deckUrl: null,
  logsUrl: null,
};

export function jobRef({ privacy }: Board, job: Job): JobRef {
  const shown = privacy.shows(job);
  return { id: privacy.idOf(job), job: shown ? job.name : null, hidden: !shown };
}

export function jobRow(board: Board, job: Job): JobRow {
  const verdict = isWaiting(job) ? board.verdictOf(job) : undefined;
  const { id, job: name, hidden } = jobRef(board, job);
  const { forecast = null, noForecast = null } = verdict ? forecastFields(board, verdict) : {};
  const { type, cluster, rehearsal, repo, pulls, deckUrl, logsUrl } = hidden
    ? ANONYMOUS
    : identityOf(board, job);
  return {
    id,
    job: name,
    hidden,
    queue: job.queue,
    state: job.state,
    position: verdict?.position ?? null,
    tied: verdict?.tied ?? false,
    reason: verdict?.reason ?? null,
    message: verdict ? verdictSentence(board, verdict) : stateSentence(board, job),
    blockers: verdict ? [...verdict.blockers] : [],
    forecast,
    noForecast,
    overdue: overrun(board, job) !== null,
    superseded: false,
    type,
    cluster,
    rehearsal,
    repo,
    pulls,
    createdAt: toTimestamp(job.createdAt),
    startedAt: maybeTimestamp(job.startedAt),
    completedAt: maybeTimestamp(job.completedAt),
    deckUrl,
    logsUrl,
  };
}

export const maybeTimestamp = (time: number | null): string | null =>
  time === null ? null : toTimestamp(time);

/** How long a job usually takes, if this run has taken far longer. On stale data it may well have ended. */
export function overrun(board: Board, job: Job): ReturnType<typeof overdue> {
  const holdsSlot = isRunning(job) && job.completedAt === null && isPlankJob(job, board.limits.namespace);
  return holdsSlot && !board.source.stale ? overdue(job, board.archive.runTimes(), board.now) : null;
}

export function pullsOf(job: Job): Pull[] {
  return job.refs.flatMap(({ org, repo, pulls }) =>
    pulls.map(({ number, author, title, link }) => ({
      org,
      repo,
      number,
      author,
      title,
      url: webUrl(link),
      sha: null,
    })),
  );
}

export function repoOf({ refs: [first] }: Job): string | null {
  return first ? `${first.org}/${first.repo}` : null;
}

const deckBase = oncePer((board: Board) =>
  webUrl(board.settings.deckUrl ?? board.config.deckUrl)?.replace(/\/+$/, ''),
);

export function deckLink(board: Board, path: string, query: Record<string, string>): string | null {
  const base = deckBase(board);
  return base ? base + withQuery(path, query) : null;
}

function identityOf(board: Board, job: Job): Identity {
  return {
    type: job.type,
    cluster: job.cluster,
    rehearsal: job.rehearsal,
    repo: repoOf(job),
    pulls: pullsOf(job),
    // Deck's table stops at 500 rows, so the link narrows it down.
    deckUrl: deckLink(board, '/', { job: job.name, state: job.state }),
    logsUrl: webUrl(job.url),
  };
}
