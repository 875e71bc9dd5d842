import { type Job, isFinished } from '@/lib/domain/job';
import { PLANK_RECHECK, type TimeWindow, runTimeOf } from '@/lib/domain/run-interval';
import { HOUR } from '@/lib/domain/time';
import { LONGEST_QUIET } from './spans';

/** The time that the record of jobs covers. */
export interface Coverage extends TimeWindow {
  /** Finished jobs created before this are gone. Null if nothing suggests that sinker has removed any. */
  readonly sweptBefore: number | null;
}

/** Sinker runs every hour, so it has had its chance at a job that ended this long ago. */
const SINKER_DELAY = 2 * HOUR;

/**
 * How far back the jobs go: to sinker's limit, to the first job if that is later, or further if sinker has
 * evidently left older jobs alone. Only jobs created before the limit, and the first after it, matter.
 */
export function historyWindow(jobs: readonly Job[], now: number, maxJobAgeMs: number): Coverage {
  const limit = now - maxJobAgeMs;
  const old = jobs.filter((job) => job.createdAt < limit).sort((a, b) => b.createdAt - a.createdAt);
  // Sinker keeps each periodic's latest run for ever, so an old one says nothing of the rest.
  const periodics = new Set<string>();
  const sweepable = old.filter(
    (job) => job.type !== 'periodic' || !isFinished(job) || periodics.size === periodics.add(job.name).size,
  );
  let from = limit;
  for (const { createdAt, completedAt } of sweepable.filter(isFinished)) {
    // A long silence parts a leftover job from the rest of the record.
    if (from - createdAt > LONGEST_QUIET) break;
    if (completedAt !== null && completedAt < now - SINKER_DELAY) from = createdAt;
  }
  if (from < limit - SINKER_DELAY) return { from, to: now, sweptBefore: null };
  if (sweepable.length > 0) return { from: limit, to: now, sweptBefore: from };

  const first = jobs.reduce(
    (time, job) => (job.createdAt < limit ? time : Math.min(time, job.createdAt)),
    now,
  );
  return { from: first, to: now, sweptBefore: first > limit + maxJobAgeMs / 10 ? null : limit };
}

/**
 * The time for which one line's record is whole. Sinker goes by creation time, so the first jobs that it spared
 * waited behind jobs that are gone. A replay without that backlog would show a busy line as an idle one.
 */
export function lineWindow(runs: readonly Job[], { from, to, sweptBefore }: Coverage): TimeWindow {
  if (sweptBefore === null) return { from, to };
  const spared = runs.filter((job) => job.createdAt >= sweptBefore && job.startedAt !== null);
  const longestRun = spared.reduce((longest, job) => Math.max(longest, runTimeOf(job) ?? 0), 0);
  // An early job that had to wait shows when the last of the removed jobs had started.
  const firstSpared = spared.reduce((first, job) => Math.min(first, job.createdAt), Infinity);
  // One that started at once shows that none of them still waited, so later waits were behind jobs that are listed.
  const firstPrompt = spared.reduce(
    (first, { createdAt, startedAt }) =>
      (startedAt as number) - createdAt <= PLANK_RECHECK ? Math.min(first, createdAt) : first,
    Infinity,
  );
  let lastStart = sweptBefore;
  for (const { createdAt, startedAt } of spared) {
    const early = createdAt === firstSpared || createdAt <= sweptBefore + longestRun;
    if (early && createdAt < firstPrompt) lastStart = Math.max(lastStart, startedAt as number);
  }
  const whole = lastStart + longestRun;
  // One very long wait or run must not leave nothing to show.
  return { from: Math.max(from, Math.min(whole, (from + to) / 2)), to };
}
