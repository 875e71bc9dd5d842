import { groupBy } from '@/lib/domain/collections';
import { byAge, isWaiting } from '@/lib/domain/job';
import { heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { Overrun, VisibleProw } from '@/lib/visibility/visible-prow';
import { type Problem, harmTo } from './problem';
import { globalHolders } from './slot-holders';

/** What a run that does not end holds up besides a line: a periodic's next run, or the merges of a batch's branch. */
export function heldUpBy(job: ShownJob): 'next-run' | 'merges' | null {
  if (!job.visible) return null;
  return job.type === 'periodic' ? 'next-run' : job.type === 'batch' ? 'merges' : null;
}

export const hasOwnLine = (job: ShownJob): boolean => job.queue !== null || job.maxConcurrency > 0;

/** The lines that some jobs hold up, with the harm to those who wait there and to any of the jobs that wait elsewhere. */
export function effectOf(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
): Pick<Problem, 'lines' | 'harm' | 'jobs'> {
  const distinct = (lines: (ShownLine | undefined)[]): ShownLine[] => [
    ...new Map(lines.flatMap((line) => (line ? [[line.key, line] as const] : []))).values(),
  ];
  const limitOf = (job: ShownJob): ShownLine | undefined =>
    job.maxConcurrency > 0 ? prow.runsOf(job) : undefined;
  // A job in a queue is counted there, and not again among its own runs.
  const harmed = distinct(jobs.map((job) => prow.queueOf(job) ?? limitOf(job)));
  const alone = jobs.filter((job) => isWaiting(job) && !hasOwnLine(job));
  return { lines: distinct([...harmed, ...jobs.map(limitOf)]), harm: harmTo(harmed, alone, prow.now), jobs };
}

function byCluster(
  jobs: readonly ShownJob[],
): { cluster: string | null; group: ShownJob[]; first: ShownJob }[] {
  const groups = groupBy(jobs.toSorted(byAge), (job) => (job.visible ? ` on ${job.cluster}` : ''));
  return [...groups.values()].map((group) => {
    const first = group[0] as ShownJob;
    return { cluster: first.visible ? first.cluster : null, group, first };
  });
}

/** The spaces in a key are part of what clients have stored, so they stay. */
const keyOn = (kind: string, cluster: string | null): string =>
  `${kind} ${cluster === null ? '' : ` on ${cluster}`}`;

/** Which jobs to look at. */
export interface Scope {
  readonly has: (job: ShownJob) => boolean;
  /** Those of them that run, oldest first. */
  readonly running: readonly ShownJob[];
}

export function stalledJobs(prow: VisibleProw, scope: Scope): Problem[] {
  const stalled = prow.frontVerdicts().flatMap(({ job, reason }) => (reason === 'stalled' ? [job] : []));
  return byCluster(stalled.filter(scope.has)).map(({ cluster, group, first }) => ({
    ...effectOf(prow, group),
    kind: 'stalled',
    key: keyOn('stalled', cluster),
    severity: 'error',
    since: first.createdAt,
    cluster,
  }));
}

/** The scheduler answers within seconds. */
const SCHEDULING_TAKES_AT_MOST = 10 * MINUTE;

export function unscheduledJobs(prow: VisibleProw, scope: Scope): Problem[] {
  if (prow.source.stale) return [];
  const jobs = prow
    .scheduling()
    .filter((job) => prow.knownUntil - job.createdAt > SCHEDULING_TAKES_AT_MOST && scope.has(job));
  if (!jobs[0]) return [];
  return [
    {
      ...effectOf(prow, jobs),
      // They have no place in a line yet, and so hold up nobody else.
      harm: harmTo([], jobs, prow.now),
      kind: 'not-scheduled',
      key: 'not-scheduled',
      severity: 'error',
      since: jobs[0].createdAt,
    },
  ];
}

export function overdueJobs(prow: VisibleProw, scope: Scope): Problem[] {
  // A run that holds up nobody is Deck's business.
  const overdue = scope.running.filter((job) => (hasOwnLine(job) || heldUpBy(job)) && prow.overrunOf(job));
  return byCluster(overdue).map(({ cluster, group, first }) => {
    const overrun = prow.overrunOf(first) as Overrun;
    const since = heldSince(first) + overrun.longestMs;
    const key = keyOn('overdue', cluster);
    return { ...effectOf(prow, group), kind: 'overdue', key, severity: 'warning', since, cluster, overrun };
  });
}

export function abandonedJobs(prow: VisibleProw, scope: Scope): Problem[] {
  const jobs = prow.abandoned().filter(hasOwnLine).filter(scope.has);
  if (jobs.length === 0) return [];
  const since = jobs.reduce((first, { completedAt }) => Math.min(first, completedAt ?? Infinity), Infinity);
  return [{ ...effectOf(prow, jobs), kind: 'abandoned', key: 'abandoned ', severity: 'warning', since }];
}

export function globalLimit(prow: VisibleProw): Problem[] {
  const blocked = prow.frontVerdicts().flatMap(({ job, reason }) => (reason === 'global-limit' ? [job] : []));
  if (blocked.length === 0) return [];
  const { holders, dominant } = globalHolders(prow);
  return [
    {
      kind: 'global-limit',
      key: 'global-limit ',
      severity: 'warning',
      harm: harmTo([], blocked, prow.now),
      since: blocked.reduce((first, { createdAt }) => Math.min(first, createdAt), Infinity),
      lines: effectOf(prow, blocked.filter(hasOwnLine)).lines,
      jobs: holders.flatMap(({ jobs }) => jobs.slice(0, 1)),
      holders,
      dominant,
    },
  ];
}
