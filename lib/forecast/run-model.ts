import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { countUpTo, quantile } from '@/lib/domain/quantiles';
import { SECOND } from '@/lib/domain/time';
import { type LineProfile, POINT_FRACTIONS, medianOf, profileOf } from './line-profile';
import { normalQuantile } from './normal';
import {
  ENOUGH_OWN_RUNS,
  ENOUGH_QUEUE_RUNS,
  type RunHistory,
  type Runs,
  needsOtherRuns,
  ownRuns,
  queueRuns,
  runsOf,
} from './run-times';

/** How long a job may run, given that it has lasted as long as it has. */
export interface RunModel {
  /** The whole run time at a quantile from 0 to 1. Never less than the time already run. */
  draw(fraction: number): number;
  /** The share of all the job's runs that would have ended by now. */
  readonly outlasted: number;
  /** Whether it has outlasted every run that it is drawn from, the borrowed ones too. */
  readonly beyondRecord: boolean;
  readonly own: Runs;
  /** The runs of other jobs that it mainly rests on, if its own are too few. */
  readonly borrowed: Runs | null;
}

/** Run times with weights, in order. The rest of `total` is for a run longer than them all. */
interface Distribution {
  readonly times: Float64Array;
  /** The weight of each time and all before it. */
  readonly upTo: Float64Array;
  readonly total: number;
}

const ENOUGH_OTHER_RUNS = 20;
const ENOUGH_RATIOS = 10;
/** What is borrowed weighs as much as this many of the job's own runs. */
const RATIOS_WEIGHT = 12;
const NEW_JOB_WEIGHT = 3;
/** One borrowed run in so many outlasts all the others. It is one in as many as are on record, within these bounds. */
const TAIL_ODDS = { least: 20, most: 100 };
/** The deviation of the logarithm of a run time, where one run is all there is to go by. */
const USUAL_DEVIATION = 0.3;
/** The mean logarithm of the factor by which a run outlasts the longest one on record. */
const TAIL = { pastLongest: 0.3, heaviest: 0.5 };

const distributions = oncePer<LineProfile, WeakMap<Runs, Distribution>>(() => new WeakMap());

/** The model for a job that has run for `elapsed` so far, or null with too little history. */
export function runModel(job: Job, history: RunHistory, elapsed: number): RunModel | null {
  const own = ownRuns(job, history.finishedRuns);
  const source = runsToBorrow(job, own, history);
  if (!source) return null;
  const profile = profileOf(source);
  const known = distributions(profile);
  const distribution = known.get(own) ?? distributionOf(own, profile);
  known.set(own, distribution);

  const { times, upTo, total } = distribution;
  const longest = quantile(times, 1);
  // Nothing shows how long a job of unknown kind goes on once it has outlasted all the others.
  if (own.count === 0 && elapsed > longest && needsOtherRuns(job, history.finishedRuns)) return null;
  const listed = upTo.at(-1) as number;
  const passed = elapsed > 0 ? (upTo[countUpTo(times, elapsed) - 1] ?? 0) : 0;
  const tail = Math.max(
    tailOf(times[countUpTo(upTo, listed / 2)] as number, longest),
    elapsed > longest ? TAIL.pastLongest : 0,
  );
  const draw = (fraction: number): number => {
    const place = passed + fraction * (total - passed);
    if (place < listed) return times[countUpTo(upTo, place)] as number;
    return paretoTail(Math.max(longest, elapsed), tail, (total - place) / (total - listed));
  };
  const enough =
    own.count >= ENOUGH_OWN_RUNS && (own.passed.length > 0 || elapsed <= quantile(own.sorted, 1));
  return {
    draw,
    outlasted: passed / total,
    beyondRecord: elapsed > longest,
    own,
    borrowed: enough ? null : runsOf(source),
  };
}

/** The run time, at a quantile from 0 to 1, of a line's next run, whichever job that is of. */
export function anyRunTime({ sorted, count }: Runs, fraction: number): number {
  const place = fraction * (count + 1);
  if (place < count) return sorted[Math.floor(place)] as number;
  const longest = quantile(sorted, 1);
  return paretoTail(longest, tailOf(quantile(sorted, 0.5), longest), count + 1 - place);
}

/** The further the longest run lies from the median, the further the next record may lie from it. */
const tailOf = (median: number, longest: number): number =>
  Math.min(TAIL.heaviest, Math.log(Math.max(1, longest / Math.max(SECOND, median))) / 2);

/** Among the runs that outlast `from`, the time that a share of them still outlasts. */
const paretoTail = (from: number, tail: number, share: number): number =>
  from * Math.max(share, 0.01) ** -tail;

/** The first of these that has enough runs: the job's queue, the job itself, and the whole Prow. */
function runsToBorrow(job: Job, own: Runs, { finishedRuns, otherRuns }: RunHistory): readonly Job[] | null {
  const queue = queueRuns(job, finishedRuns);
  if (queue.count >= ENOUGH_QUEUE_RUNS) return queue.jobs;
  if (own.count >= ENOUGH_OWN_RUNS) return own.jobs;
  const others = otherRuns?.();
  return others && runsOf(others).count >= ENOUGH_OTHER_RUNS ? others : null;
}

/**
 * A job's own runs, mixed with borrowed ones that matter less the more it has. Once it has passed, its usual run
 * time is known, and it borrows only how much runs vary around that. Until then it could be like any job.
 */
function distributionOf(own: Runs, profile: LineProfile): Distribution {
  const usual = medianOf(own.passed);
  const borrowed = usual === null ? profile.newJob() : ratiosFor(own, profile).map((ratio) => ratio * usual);
  const weight = usual === null ? NEW_JOB_WEIGHT : RATIOS_WEIGHT;
  const { sorted } = own;
  const length = sorted.length + borrowed.length;
  const both = new Float64Array(2 * length);
  const times = both.subarray(0, length);
  const upTo = both.subarray(length);
  for (let at = 0, taken = 0; at < times.length; at++) {
    const isOwn =
      at - taken === borrowed.length ||
      (taken < sorted.length && (sorted[taken] as number) <= (borrowed[at - taken] as number));
    times[at] = (isOwn ? sorted[taken++] : borrowed[at - taken]) as number;
    upTo[at] = taken + ((at + 1 - taken) * weight) / borrowed.length;
  }
  const tailWeight = weight / Math.max(TAIL_ODDS.least, Math.min(TAIL_ODDS.most, profile.ratios));
  return { times, upTo, total: sorted.length + weight + tailWeight };
}

/** Evenly spaced quantiles of the line's ratios. With few on record, a log-normal spread stands in for them. */
function ratiosFor({ passed }: Runs, profile: LineProfile): readonly number[] {
  if (profile.ratios >= ENOUGH_RATIOS) return profile.ratioPoints;
  const logs = passed.map((ms) => Math.log(Math.max(SECOND, ms)));
  const mean = logs.reduce((sum, log) => sum + log, 0) / logs.length;
  const squares = logs.reduce((sum, log) => sum + (log - mean) ** 2, 0);
  // Widened as Student's t is, since so few runs understate the spread as often as not.
  const deviation =
    logs.length < 2 ? USUAL_DEVIATION : Math.sqrt(squares / (logs.length - 1)) * (1 + 2 / logs.length);
  return POINT_FRACTIONS.map((fraction) => Math.exp(deviation * normalQuantile(fraction)));
}
