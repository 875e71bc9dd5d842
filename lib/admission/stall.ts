import { groupBy, lazy } from '@/lib/domain/collections';
import { type Job, isFinished, isPlankJob } from '@/lib/domain/job';
import { type Limits, NO_LIMIT } from '@/lib/domain/limits';
import { type TimeWindow, heldSince, peakOverlaps, startOf } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import { type Load, globalGate, jobGate, queueGate } from './gates';
import { type Lines, type Members, NO_MEMBERS, loadOn } from './lines';

/** Plank looks at a waiting job every 10 s or so, so this long without a start is no accident. */
export const STALL_AFTER = 2 * MINUTE;
/** Plank reloads config every 10 minutes, and retries an undefined queue after up to 1000 s. */
const CONFIG_DELAY = 20 * MINUTE;

/** What is known beyond the active jobs. */
export interface Evidence {
  /** False for stale or partial data, on which no job is called stalled. */
  readonly complete: boolean;
  /** Jobs that stopped counting within `STALL_AFTER`, and aborted ones whose end nothing dates. */
  readonly ended: readonly Job[];
  /** Ids of jobs seen to leave `scheduling` within `STALL_AFTER`. */
  readonly justTriggered?: ReadonlySet<string>;
  /** When Berth first saw the jobs. An abort that it did not see happen came before that. */
  readonly watchedSince?: number;
}

/** Why a job that nothing blocks is not called stalled. */
export type Grace = 'limit-changed' | 'incomplete-data' | 'just-freed' | 'abort-unfinished';

/** Plank gives an aborted job its completion time only once it has stopped the pod. */
export const isUnfinishedAbort = (job: Job): boolean => job.state === 'aborted' && job.completedAt === null;

/** Whether a job may have ended too recently to rule out that it was in the way. */
export const endedRecently = (job: Job, now: number): boolean =>
  job.completedAt === null ? isUnfinishedAbort(job) : now - job.completedAt < STALL_AFTER && isFinished(job);

/** Until when Plank may still enforce an earlier value of one of the job's limits. */
export function configDeadline({ queue }: Job, { queues, global }: Limits, lines: Lines): number {
  const queueChange = queue === null ? null : queues.get(queue)?.changedAt;
  // While nothing runs, no global limit could block the job, whatever it was.
  const globalChange = lines.all.running.length > 0 ? global.changedAt : null;
  return Math.max(queueChange ?? -Infinity, globalChange ?? -Infinity) + CONFIG_DELAY;
}

/**
 * Whether Plank may still start the jobs of a closed queue in which nothing runs, because it has another config. A job
 * that has sat out `STALL_AFTER` in the empty queue shows that it does not.
 */
export const mayStillAdmit = (
  { changedAt, inDoubt, emptySince }: { changedAt: number | null; inDoubt: boolean; emptySince: number },
  now: number,
): boolean => (inDoubt || now - (changedAt ?? -Infinity) < CONFIG_DELAY) && now - emptySince < STALL_AFTER;

const pullsOf = ({ type, refs: [own] }: Job): string | null =>
  type === 'presubmit' && own?.pulls[0]
    ? `${own.org}/${own.repo} ${own.pulls.map(({ number }) => number)}`
    : null;

/** The newest active run of the same presubmit for the same pull request, if it came after the aborted one. */
function replacementOf(aborted: Job, lines: Lines): Job | undefined {
  const pulls = pullsOf(aborted);
  if (pulls === null) return undefined;
  const { running, waiting } = lines.job.get(aborted.name) ?? NO_MEMBERS;
  const replaces = (job: Job): boolean => job.createdAt >= aborted.createdAt && pullsOf(job) === pulls;
  return waiting.findLast(replaces) ?? running.findLast(replaces);
}

/** One gate, with the jobs that count at it now and those that lately did. */
interface Gate {
  readonly members: Members;
  readonly ended: readonly Job[];
  readonly blocks: (load: Load) => unknown;
}

/** Judges jobs that pass every gate. One is stalled if it has passed them all throughout `STALL_AFTER`. */
export function stallCheck(
  lines: Lines,
  limits: Limits,
  now: number,
  evidence: Evidence,
): (job: Job) => Grace | null {
  const ended = lazy(() => evidence.ended.filter((job) => isPlankJob(job, lines.namespace)));
  const endedByQueue = lazy(() => groupBy(ended(), (job) => job.queue));
  const endedByName = lazy(() => groupBy(ended(), (job) => job.name));
  const window = { from: now - STALL_AFTER, to: now };

  /** Whether the gate blocked the job at some moment of the window. The global gate has no job, as it keeps no order. */
  function recentBlock({ members, ended: gone, blocks }: Gate, job: Job | null): Grace | null {
    const older = job ? loadOn(job, members).older : 0;
    if (gone.length === 0 || !blocks({ running: members.running.length + gone.length, older })) return null;
    // A newer run is the usual cause of an abort, so that, or else the line's newest job, dates one that Berth did not see.
    const newest = [...members.running, ...members.waiting.slice(-1), ...gone].reduce(
      (latest, other) => Math.max(latest, other.createdAt),
      -Infinity,
    );
    const undatedEnd = (aborted: Job): number =>
      Math.min(replacementOf(aborted, lines)?.createdAt ?? newest, evidence.watchedSince ?? Infinity);
    const countedDuring = (other: Job, to: number): TimeWindow[] => {
      const from = job && other.createdAt < job.createdAt ? other.createdAt : startOf(other);
      return from !== null && from < to ? [{ from, to }] : [];
    };
    const blockedWith = (some: readonly Job[]): boolean => {
      const intervals = [
        ...members.running.flatMap((other) => countedDuring(other, Infinity)),
        ...some.flatMap((other) =>
          countedDuring(other, other.completedAt ?? Math.max(undatedEnd(other), heldSince(other) + 1)),
        ),
      ];
      const [running = 0] = peakOverlaps(intervals, [window.from], window.to);
      return Boolean(blocks({ running, older }));
    };
    if (!blockedWith(gone)) return null;
    return blockedWith(gone.filter((other) => !isUnfinishedAbort(other))) ? 'just-freed' : 'abort-unfinished';
  }

  const recentGlobalBlock = lazy(() =>
    recentBlock(
      {
        members: lines.all,
        ended: ended(),
        blocks: ({ running }) => globalGate(limits.global.value, running),
      },
      null,
    ),
  );

  return (job) => {
    if (now < configDeadline(job, limits, lines)) return 'limit-changed';
    if (!evidence.complete) return 'incomplete-data';
    if (now - job.createdAt < STALL_AFTER || evidence.justTriggered?.has(job.id)) return 'just-freed';
    const { queue, name, maxConcurrency } = job;
    const capacity = (queue === null ? null : limits.queues.get(queue)?.value) ?? NO_LIMIT;
    const inQueue: Gate = {
      members: lines.queue.get(queue ?? '') ?? NO_MEMBERS,
      ended: endedByQueue().get(queue ?? '') ?? [],
      blocks: (load) => queueGate(capacity, load),
    };
    const amongRuns: Gate = {
      members: lines.job.get(name) ?? NO_MEMBERS,
      ended: endedByName().get(name) ?? [],
      blocks: (load) => jobGate(maxConcurrency, load),
    };
    return recentBlock(inQueue, job) ?? recentBlock(amongRuns, job) ?? recentGlobalBlock();
  };
}
