import { groupBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { DAY, HOUR, MINUTE, formatDuration } from '@/lib/domain/time';

// A Deck that cannot reach its cluster keeps serving its old list with a 200. Only the list's age gives that away.

/** No shorter silence counts, however busy the Prow. */
const MIN_SILENCE_MS = 30 * MINUTE;
/** Fewer gaps than this do not show what is usual. */
const MIN_GAPS = 8;
const USUAL_GAP_QUANTILE = 0.9;
const USUAL_GAP_FACTOR = 5;
const QUIET_PERIOD_FACTOR = 1.5;
/** How much earlier than on other days a quiet period may begin. */
const EARLY_START_MS = 3 * HOUR;
const WEEK = 7 * DAY;

/** A time in which no job was created, started or ended. */
interface Gap {
  readonly start: number;
  readonly length: number;
}

export interface Freeze {
  /** When the list was last known to be current. */
  readonly since: number;
  readonly error: string;
}

/**
 * Says whether Deck's list has stood still for far longer than is usual for this Prow.
 * `changedAt` is when Berth last saw the list change, if it has.
 */
export function detectFreeze(jobs: readonly Job[], changedAt: number | null, now: number): Freeze | null {
  if (changedAt !== null && now - changedAt < MIN_SILENCE_MS) return null;
  const times = activityTimes(jobs, now);
  const gaps = gapsBetween(times);
  if (gaps.length < MIN_GAPS) return null;

  const since = Math.max(times.at(-1) ?? 0, changedAt ?? 0);
  const lengths = Float64Array.from(gaps, ({ length }) => length).sort();
  const usualGap = lengths[Math.floor((lengths.length - 1) * USUAL_GAP_QUANTILE)] ?? 0;
  const quietPeriod = longestRecurringGap(gaps, since);
  const allowed = Math.max(MIN_SILENCE_MS, USUAL_GAP_FACTOR * usualGap, QUIET_PERIOD_FACTOR * quietPeriod);
  if (now - since <= allowed) return null;

  const quiet = quietPeriod > 2 * usualGap ? `, or ${formatDuration(quietPeriod)} in its quiet hours` : '';
  return {
    since,
    error:
      `Deck's list has not changed for ${formatDuration(now - since)}, ` +
      `though this Prow usually creates, starts or ends a job within ${formatDuration(usualGap)}${quiet}. ` +
      "Deck keeps serving its old list when it cannot reach its cluster. Check Deck's log, and that Prow still creates jobs.",
  };
}

/** Every creation, start and end in the period that the list covers in full, oldest first. */
function activityTimes(jobs: readonly Job[], now: number): Float64Array {
  const from = completeSince(jobs);
  const times: number[] = [];
  for (const { createdAt, startedAt, completedAt } of jobs) {
    for (const time of [createdAt, startedAt, completedAt]) {
      if (time !== null && time >= from && time <= now) times.push(time);
    }
  }
  return Float64Array.from(times).sort();
}

/** Sinker spares unfinished jobs and each periodic's latest run, so the gaps between those were not silences. */
function completeSince(jobs: readonly Job[]): number {
  let oldest = Infinity;
  for (const runs of groupBy(jobs, (job) => job.name).values()) {
    for (const { type, createdAt, completedAt } of runs) {
      const spared = completedAt === null || (type === 'periodic' && runs.length === 1);
      if (!spared) oldest = Math.min(oldest, createdAt);
    }
  }
  return oldest === Infinity ? -Infinity : oldest;
}

/** One push creates many jobs at once, so times in the same minute count as one. */
function gapsBetween(times: Float64Array): Gap[] {
  const gaps: Gap[] = [];
  let start = times[0] ?? 0;
  for (const time of times) {
    if (time - start < MINUTE) continue;
    gaps.push({ start, length: time - start });
    start = time;
  }
  return gaps;
}

/** The longest gap at the same time of day as `time`, like a night, or of the week if it is longer than a day. */
function longestRecurringGap(gaps: readonly Gap[], time: number): number {
  let longest = 0;
  for (const { start, length } of gaps) {
    const period = length > DAY ? WEEK : DAY;
    const sinceOpening = time - (start - EARLY_START_MS);
    if (sinceOpening >= period && sinceOpening % period < EARLY_START_MS + length)
      longest = Math.max(longest, length);
  }
  return longest;
}
