import type { Spread } from './quantiles';
import type { TimeWindow } from './run-interval';
import { DAY, MINUTE, formatDuration, toTimestamp } from './time';
import { count, listOf } from './words';

/** Recorded traffic, played again under other limits. */
export interface Replay {
  /** The line's jobs that waited for a slot in the window, however briefly. */
  readonly jobs: number;
  readonly utilisation: number | null;
  /** How many of the line's jobs run at once, on average. With no limit, this is the work that arrives. */
  readonly meanRunning: number;
  /** Of the jobs that start in the replay, and of those that really started but would be aborted first. */
  readonly waitMs: Spread | null;
  /** The waits that the replayed jobs really had. */
  readonly recordedWaitMs: Spread | null;
  /** The p90 if every job that never starts counts too, with the time that it waits. */
  readonly p90WithUnstartedMs: number | null;
  /** Aborted before their turn, still waiting, or closed out. */
  readonly neverStarted: number;
  /** The longest that one of those waits. */
  readonly neverStartedWaitMs: number | null;
  /** Jobs that were already waiting when the window began or a gap ended. No capacity can undo that part of their wait. */
  readonly inherited: number;
  /** Jobs that start in the replay but never ran to their end, so that their run time is a guess. */
  readonly guessedRuns: number;
  /** Runs of periodics that Prow would not have created, because the job's last run had yet to end in the replay. */
  readonly piledUp: number;
  /** Where the replay begins: later than the window's start if that held too many jobs. */
  readonly from: number;
  /** False if the bound on work left some of the window's jobs out. The figures are then of the oldest. */
  readonly complete: boolean;
}

/** What is known about the record that a replay was made from. */
export interface TrafficRecord {
  readonly window: TimeWindow;
  /** The spans in which runs may have gone unrecorded. */
  readonly gaps: readonly TimeWindow[];
  /** Whether some of it comes from a source that leaves out jobs, or from single imported files. */
  readonly partial: boolean;
  readonly fromFiles: boolean;
}

/** How long a queue was paused, or had fewer slots than it last had, in the window of a record. */
export interface Shortfall {
  readonly queue: string;
  readonly pausedMs: number;
  readonly smallerMs: number;
  /** The runs that waited in that time. */
  readonly heldRuns: number;
  /** Whether periodics waited, and it lasted long enough for their skipped runs to matter. */
  readonly skipsPeriodics: boolean;
}

export function shortfallText({ queue, pausedMs, smallerMs }: Shortfall): string {
  const parts = [
    pausedMs > 0 && `was paused for ${formatDuration(pausedMs)}`,
    smallerMs > 0 && `had fewer slots for ${formatDuration(smallerMs)}`,
  ];
  return `In the replayed time, queue ${queue} ${listOf(parts.filter((part) => part !== false))}`;
}

/** Runs that were never created are in no replay, whatever capacity it tries. */
export const doubtsAboutDemand = (shortfalls: readonly Shortfall[]): string[] =>
  shortfalls
    .filter(({ skipsPeriodics }) => skipsPeriodics)
    .map(
      (shortfall) =>
        `${shortfallText(shortfall)}. Prow skips a periodic while its last run waits, so the real load may be higher than the record shows.`,
    );

/** A replay keeps every recorded run, so at too small a capacity it shows a backlog that periodics never build. */
export const doubtsAboutPeriodics = ({ piledUp, jobs }: Replay, capacity: number): string[] =>
  capacity > 0 && piledUp > jobs / 10
    ? [
        `At ${capacity}, the replay overstates the waits. ${count(piledUp, 'periodic run arrives', 'periodic runs arrive')} in it before the job's last run has ended, and Prow would skip or put off such runs. berth schedule shows what would happen.`,
      ]
    : [];

/** A replayed wait is far from the recorded one if it differs by both this factor and this time. */
const FAR_FACTOR = 1.5;
const FAR_MS = 5 * MINUTE;

/** Given a replay of the limits that really held, says so if it does not give the waits on record. */
export function doubtsAboutFit(real: Replay | null): string[] {
  const { waitMs, recordedWaitMs } = real ?? {};
  if (!waitMs || !recordedWaitMs) return [];
  const field = (['p90', 'p50'] as const).find((one) => {
    const [less, more] = [
      Math.min(waitMs[one], recordedWaitMs[one]),
      Math.max(waitMs[one], recordedWaitMs[one]),
    ];
    return more > FAR_FACTOR * less && more - less > FAR_MS;
  });
  if (!field) return [];
  const [replayed, recorded] = [waitMs[field], recordedWaitMs[field]];
  const reason =
    replayed < recorded
      ? 'Real waits may be longer than these, as when the global limit, a stalled Plank or a lower limit that is not on record held jobs back.'
      : 'The limit may have been higher than Berth knows, or not enforced.';
  return [
    `The replay does not match the record: as configured, it gives a ${field} wait of ${formatDuration(replayed)}, where the jobs really had ${formatDuration(recorded)}. ${reason}`,
  ];
}

/** With fewer runs than this, the p90 is one of the two longest waits. */
const FEW_RUNS = 20;

const utcMinute = (time: number): string => toTimestamp(time).slice(0, 16).replace('T', ' ');

/** `212 runs in the 24h00m to 2026-12-01 12:00 UTC` */
export const runsInWindow = ({ jobs, from }: Replay, { window }: TrafficRecord): string =>
  `${count(jobs, 'run')} in the ${formatDuration(window.to - from)} to ${utcMinute(window.to)} UTC`;

/** How much of the record is missing from `from` on. */
export const missingSince = (from: number, { window, gaps }: TrafficRecord): number =>
  gaps.reduce((sum, gap) => sum + Math.max(0, Math.min(gap.to, window.to) - Math.max(gap.from, from)), 0);

export const SKIPPED_PERIODICS =
  'A replay understates periodics that were skipped because their last run had not ended, and keeps those that longer waits would skip.';

/** Why the figures of a replay may mislead, as sentences. */
export function doubtsAbout(replay: Replay, record: TrafficRecord): string[] {
  const { window, partial, fromFiles } = record;
  const { jobs, from, inherited, guessedRuns, complete } = replay;
  const missing = missingSince(from, record);
  return [
    jobs < FEW_RUNS && `With only ${count(jobs, 'run')}, one busy hour could change the answer.`,
    window.to - from - missing < DAY / 2 &&
      'The record covers less than half a day, so it may miss the daily peak.',
    missing >= MINUTE &&
      `The record has gaps of ${formatDuration(missing)} in all. Whatever ran in them is missing.`,
    partial && 'The source leaves out some jobs, as Deck does hidden ones, so waits may be longer.',
    fromFiles &&
      'Some runs come from imported files, among which jobs that were aborted while they waited are missing. Up to four days with no file are taken to have been quiet.',
    inherited > jobs / 50 &&
      `${count(inherited, 'job was', 'jobs were')} already waiting when the window began${missing > 0 ? ' or a gap ended' : ''}. That wait counts at every capacity.`,
    guessedRuns > jobs / 4 &&
      `Run times are estimated for ${guessedRuns} of ${count(jobs, 'run')}, which have no full run on record.`,
    !complete && 'There were too many runs to play, so the figures are those of the oldest.',
  ].filter((doubt) => doubt !== false);
}
