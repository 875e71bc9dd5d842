import { webUrl, withQuery } from '@/lib/api/paths';
import type { JobRef, JobRow, Pull } from '@/lib/api/rows';
import { oncePer } from '@/lib/domain/collections';
import { toTimestamp } from '@/lib/domain/time';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { forecastFields } from './forecast-fields';
import { podStatus } from './pod-status';
import { stateSentence, verdictSentence } from './sentences';
import { maybeTimestamp } from './units';

export const jobRef = (job: ShownJob): JobRef => ({
  id: job.id,
  job: job.visible ? job.name : null,
  hidden: !job.visible,
});

/** Rows for some jobs, once their forecasts are in or have been waited for long enough. */
export async function jobRows(prow: VisibleProw, jobs: readonly ShownJob[]): Promise<JobRow[]> {
  await prow.forecasts.load(jobs);
  return jobs.map((job) => jobRow(prow, job));
}

function jobRow(prow: VisibleProw, job: ShownJob): JobRow {
  const verdict = prow.verdictOf(job);
  const named = job.visible ? job : null;
  // A spread in the middle of the row would double its size.
  const { forecast, noForecast, finish, noFinish } = forecastFields(prow, job);
  return {
    id: job.id,
    job: named?.name ?? null,
    hidden: !named,
    queue: job.queue,
    state: job.state,
    position: verdict?.position ?? null,
    tied: verdict?.tied ?? false,
    reason: verdict?.reason ?? null,
    message: verdict ? verdictSentence(prow, verdict) : stateSentence(prow, job),
    blockers: verdict ? [...verdict.blockers] : [],
    forecast,
    noForecast,
    finish,
    noFinish,
    maxConcurrency: job.maxConcurrency,
    overdue: prow.overrunOf(job) !== null,
    pod: podStatus(prow, job),
    awaitedLease: prow.pools.awaitedBy(job),
    superseded: false,
    type: named?.type ?? null,
    cluster: named?.cluster ?? null,
    rehearsal: named?.rehearsal ?? false,
    repo: named && repoOf(named),
    pulls: named ? pullsOf(named) : [],
    createdAt: toTimestamp(job.createdAt),
    startedAt: maybeTimestamp(job.startedAt),
    completedAt: maybeTimestamp(job.completedAt),
    // Deck's table stops at 500 rows, so the link narrows it down.
    deckUrl: named && deckLink(prow, '/', { job: named.name, state: named.state }),
    logsUrl: webUrl(named?.url),
  };
}

export function pullsOf(job: VisibleJob): Pull[] {
  const ofEachRepo = job.refs.map(({ org, repo, pulls }) =>
    pulls.map(({ number, author, title, link, sha }) => ({
      org,
      repo,
      number,
      author,
      title,
      url: webUrl(link),
      sha,
    })),
  );
  return ofEachRepo.length === 1 ? (ofEachRepo[0] as Pull[]) : ofEachRepo.flat();
}

export const repoOf = ({ refs: [first] }: VisibleJob): string | null =>
  first ? `${first.org}/${first.repo}` : null;

const deckBase = oncePer((prow: VisibleProw) => webUrl(prow.config.deckUrl)?.replace(/\/+$/, ''));

export function deckLink(prow: VisibleProw, path: string, query: Record<string, string>): string | null {
  const base = deckBase(prow);
  return base ? base + withQuery(path, query) : null;
}
