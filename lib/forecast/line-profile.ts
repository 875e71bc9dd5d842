import { groupBy, lazy, oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { countUpTo, quantile } from '@/lib/domain/quantiles';
import { runTimeOf } from '@/lib/domain/run-interval';
import { MINUTE, SECOND } from '@/lib/domain/time';
import { mix } from './hash';
import { normalQuantile } from './normal';
import { recentOf } from './recent-runs';

/** What the runs of a line have in common, whichever job they are of. */
export interface LineProfile {
  /** How many runs could be stated as a multiple of what the other runs of their job usually took. */
  readonly ratios: number;
  /** Evenly spaced quantiles of those. */
  readonly ratioPoints: readonly number[];
  /** Evenly spaced quantiles of the run time of a job that has never been seen. */
  readonly newJob: () => number[];
  /** How alike the runs of one burst are, from 0 for not at all to nearly 1. */
  readonly burstCorrelation: number;
  /** By `burstOf`: how unusually long each finished run of the burst took, as a normal score. Empty with no correlation. */
  readonly burstScores: ReadonlyMap<number, readonly number[]>;
}

interface Run {
  readonly job: Job;
  readonly ms: number;
}

/** How many quantiles stand for a distribution that is borrowed. */
const POINTS = 48;
export const POINT_FRACTIONS = Array.from({ length: POINTS }, (_, at) => (at + 0.5) / POINTS);
const ENOUGH_TO_RANK = 10;
const BURST_WINDOW = 5 * MINUTE;
/** A correlation is estimated as if this many more runs had shown none. */
const UNCORRELATED_RUNS = 10;
/** A correlation below the first is taken for chance. */
const MIN_CORRELATION = 0.15;
const MAX_CORRELATION = 0.85;
const NO_SCORES: LineProfile['burstScores'] = new Map();

/** Jobs that were created in the same few minutes, for the same pull request or for none, are one burst. */
export const burstOf = ({ createdAt, refs }: Job): number =>
  mix(Math.floor(createdAt / BURST_WINDOW), refs[0]?.pulls[0]?.number ?? 0);

export const profileOf = oncePer((finished: readonly Job[]): LineProfile => {
  // 1. Compare each run with the passing runs of its job, leaving the run itself out.
  const compared: Run[] = [];
  const ratios: number[] = [];
  const alone: Run[] = [];
  for (const ofName of runsByName(finished)) {
    const passed = sortedCopy(ofName.filter(hasPassed).map(({ ms }) => ms));
    for (const run of ofName) {
      const usual = medianOf(passed, hasPassed(run) ? countUpTo(passed, run.ms) - 1 : Infinity);
      (usual === null ? alone : compared).push(run);
      if (usual !== null) ratios.push(run.ms / usual);
    }
  }
  const sortedRatios = sortedCopy(ratios);

  // 2. Rank each run among those like it.
  const burstScores = new Map<number, number[]>();
  addScores(burstScores, compared, ratios, sortedRatios);
  if (alone.length >= ENOUGH_TO_RANK) {
    const times = alone.map(({ ms }) => ms);
    addScores(burstScores, alone, times, sortedCopy(times));
  }

  const burstCorrelation = correlationWithin(burstScores.values());
  return {
    ratios: ratios.length,
    ratioPoints: pointsOf(sortedRatios),
    newJob: lazyNewJob(finished),
    burstCorrelation,
    burstScores: burstCorrelation > 0 ? burstScores : NO_SCORES,
  };
});

// A function made inside `profileOf` would keep all its working data alive for as long as the profile.
const lazyNewJob = (finished: readonly Job[]): (() => number[]) =>
  lazy(() => quantilesOverJobs(runsByName(finished)));

const pointsOf = (sorted: Float64Array): number[] =>
  sorted.length > 0 ? POINT_FRACTIONS.map((fraction) => quantile(sorted, fraction)) : [];

const sortedCopy = (values: readonly number[]): Float64Array => new Float64Array(values).sort();

function runsByName(finished: readonly Job[]): Run[][] {
  const runs: Run[] = [];
  for (const job of recentOf(finished)) {
    const ms = runTimeOf(job);
    if (ms !== null) runs.push({ job, ms: Math.max(SECOND, ms) });
  }
  return [...groupBy(runs, ({ job }) => job.name).values()];
}

/** Scores each run by the rank of its value. An abort says nothing of how the rest of its burst will go. */
function addScores(
  burstScores: Map<number, number[]>,
  runs: readonly Run[],
  values: readonly number[],
  sorted: Float64Array,
): void {
  // This is a loop of its own so that the processor can fetch the refs of many jobs at once.
  const bursts = runs.map(({ job }) => burstOf(job));
  for (let at = 0; at < runs.length; at++) {
    if ((runs[at] as Run).job.state === 'aborted') continue;
    const value = values[at] as number;
    const upTo = countUpTo(sorted, value);
    const tied = upTo > 1 && sorted[upTo - 2] === value;
    const below = tied ? countUpTo(sorted, value * (1 - 1e-12)) : upTo - 1;
    const score = normalQuantile((below + upTo) / 2 / sorted.length);
    const scores = burstScores.get(bursts[at] as number);
    if (scores) scores.push(score);
    else burstScores.set(bursts[at] as number, [score]);
  }
}

const hasPassed = ({ job }: Run): boolean => job.state === 'success';

/** The median on a logarithmic scale, without the value at `skipped`. Null if no value is left. */
export function medianOf(sorted: Float64Array, skipped = Infinity): number | null {
  const count = sorted.length - (skipped < sorted.length ? 1 : 0);
  const at = (rank: number): number => sorted[rank < skipped ? rank : rank + 1] as number;
  return count === 0 ? null : Math.sqrt(at((count - 1) >> 1) * at(count >> 1));
}

/** A new job is more like any other job than like any other run, since a few jobs make most of the runs. */
function quantilesOverJobs(byName: readonly (readonly Run[])[]): number[] {
  const weighted = byName.flatMap((runs) =>
    runs.map(({ ms }) => ({ ms, share: 1 / runs.length / byName.length })),
  );
  const points = Array<number>(POINTS);
  let below = 0;
  for (const { ms, share } of weighted.sort((a, b) => a.ms - b.ms)) {
    points.fill(ms, Math.round(below * POINTS), Math.round((below + share) * POINTS));
    below += share;
  }
  return points;
}

/** The mean product of two scores of one burst, with each run counting once however large its burst. */
function correlationWithin(bursts: Iterable<readonly number[]>): number {
  let products = 0;
  let runs = UNCORRELATED_RUNS;
  for (const scores of bursts) {
    if (scores.length < 2) continue;
    const sum = scores.reduce((total, score) => total + score, 0);
    for (const score of scores) products += (score * (sum - score)) / (scores.length - 1);
    runs += scores.length;
  }
  const correlation = products / runs;
  return correlation < MIN_CORRELATION ? 0 : Math.min(MAX_CORRELATION, correlation);
}
