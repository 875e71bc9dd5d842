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
  readonly ratioPoints: () => number[];
  /** Evenly spaced quantiles of the run time of a job that has never been seen. */
  readonly newJob: () => number[];
  /** How alike the runs of one burst are, from 0 for not at all to nearly 1. */
  readonly burstCorrelation: number;
  /** By `burstOf`: how unusually long each finished run of the burst took, as a normal score. */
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

/** Jobs that were created in the same few minutes, for the same pull request or for none, are one burst. */
export const burstOf = ({ createdAt, refs }: Job): number =>
  mix(Math.floor(createdAt / BURST_WINDOW), refs[0]?.pulls[0]?.number ?? 0);

export const profileOf = oncePer((finished: readonly Job[]): LineProfile => {
  const runs: Run[] = [];
  for (const job of recentOf(finished)) {
    const ms = runTimeOf(job);
    if (ms !== null) runs.push({ job, ms: Math.max(SECOND, ms) });
  }
  const byName = [...groupBy(runs, ({ job }) => job.name).values()];

  // 1. Compare each run with the passing runs of its job, leaving the run itself out.
  const compared: Run[] = [];
  const ratios: number[] = [];
  const alone: Run[] = [];
  for (const ofName of byName) {
    const passed = ofName
      .filter(hasPassed)
      .map(({ ms }) => ms)
      .sort((a, b) => a - b);
    for (const run of ofName) {
      const usual = medianOf(passed, hasPassed(run) ? passed.indexOf(run.ms) : Infinity);
      (usual === null ? alone : compared).push(run);
      if (usual !== null) ratios.push(run.ms / usual);
    }
  }
  const sortedRatios = new Float64Array(ratios).sort();

  // 2. Rank each run among those like it. An abort says nothing of how the rest of its burst will go.
  const burstScores = new Map<number, number[]>();
  const addScore = ({ job }: Run, sorted: Float64Array, value: number): void => {
    if (job.state === 'aborted') return;
    const upTo = countUpTo(sorted, value);
    const below = sorted[upTo - 2] === value ? countUpTo(sorted, value * (1 - 1e-12)) : upTo - 1;
    const rank = (below + upTo) / 2;
    const burst = burstOf(job);
    const scores = burstScores.get(burst) ?? [];
    if (scores.push(normalQuantile(rank / sorted.length)) === 1) burstScores.set(burst, scores);
  };
  compared.forEach((run, at) => addScore(run, sortedRatios, ratios[at] as number));
  const aloneTimes = new Float64Array(alone.length < ENOUGH_TO_RANK ? [] : alone.map(({ ms }) => ms)).sort();
  if (aloneTimes.length > 0) for (const run of alone) addScore(run, aloneTimes, run.ms);

  return {
    ratios: ratios.length,
    ratioPoints: lazy(() => POINT_FRACTIONS.map((fraction) => quantile(sortedRatios, fraction))),
    newJob: lazy(() => quantilesOverJobs(byName)),
    burstCorrelation: correlationWithin(burstScores.values()),
    burstScores,
  };
});

const hasPassed = ({ job }: Run): boolean => job.state === 'success';

/** The median on a logarithmic scale, without the value at `skipped`. Null if no value is left. */
export function medianOf(sorted: ArrayLike<number>, skipped = Infinity): number | null {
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
