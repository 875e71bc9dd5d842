import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { DAY, MINUTE, SECOND } from '@/lib/domain/time';
import { NOW, waitingJob } from '@/lib/testing/builders';
import type { Arrival } from '@/lib/testing/reference-plank';

export interface Workload {
  readonly capacity: number;
  /** Each job's usual run time lies between these, evenly on a logarithmic scale. */
  readonly shortestMs: number;
  readonly longestMs: number;
}

export const QUEUE = 'backtest';
/** Offered work as a share of the queue's slots. */
export const LOAD = 0.9;
export const JOBS = 600;
const KINDS_OF_JOB = 8;
const MEAN_BURST = 4;
const SUPERSEDED = 0.05;

export type Random = () => number;

/** One `spec.job`. */
interface Kind {
  readonly name: string;
  readonly weight: number;
  readonly usualMs: number;
  /** Of the logarithm of its run time. */
  readonly deviation: number;
  readonly earlyFailures: number;
  readonly maxConcurrency: number;
}

export function seededRandom(seed: number): Random {
  const generator = xoroshiro128plus(seed);
  // Small seeds begin alike.
  generator.jump();
  return () => uniformFloat64(generator);
}

export const normal = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** Bursts of jobs that come at random, more often by day, and nearly fill the queue. */
export function simulateTraffic(workload: Workload, seed: number): Arrival[] {
  const random = seededRandom(seed);
  const kinds = Array.from({ length: KINDS_OF_JOB }, (_, rank) => kindOf(rank, workload, random));
  const runs = Array.from({ length: JOBS }, () => runOf(pick(kinds, random), random));
  const meanRunMs = runs.reduce((sum, { runMs }) => sum + runMs, 0) / runs.length;
  const meanGap = (MEAN_BURST * meanRunMs) / (LOAD * workload.capacity);

  let burstAt = NOW;
  return runs.map(({ kind, runMs, outcome }, index) => {
    if (random() < 1 / MEAN_BURST) burstAt = nextBurst(burstAt, meanGap, random);
    const createdAt = wholeSeconds(burstAt + 20 * SECOND * random());
    const { name, maxConcurrency } = kind;
    const job = waitingJob(`${seed}-${index}`, { name, maxConcurrency, createdAt, queue: QUEUE });
    const abortAt = random() < SUPERSEDED ? createdAt + wholeSeconds(3 * meanRunMs * random()) : null;
    return { job, runMs, outcome, abortAt };
  });
}

function kindOf(rank: number, { capacity, shortestMs, longestMs }: Workload, random: Random): Kind {
  return {
    name: `job-${rank}`,
    weight: 1 / (rank + 1),
    usualMs: shortestMs * (longestMs / shortestMs) ** random(),
    deviation: 0.1 + 0.2 * random(),
    earlyFailures: 0.05 + 0.15 * random(),
    // Two of the rarer jobs limit themselves.
    maxConcurrency: rank % 3 === 2 ? Math.ceil(capacity / 3) : 0,
  };
}

function runOf(kind: Kind, random: Random): Pick<Arrival, 'runMs' | 'outcome'> & { kind: Kind } {
  const fullMs = kind.usualMs * Math.exp(kind.deviation * normal(random));
  if (random() >= kind.earlyFailures) return { kind, runMs: wholeSeconds(fullMs), outcome: 'success' };
  return { kind, runMs: wholeSeconds(MINUTE / 2 + 0.3 * fullMs * random()), outcome: 'failure' };
}

export function pick<Item extends { weight: number }>(kinds: readonly Item[], random: Random): Item {
  let left = random() * kinds.reduce((sum, { weight }) => sum + weight, 0);
  return kinds.find(({ weight }) => (left -= weight) < 0) ?? (kinds[0] as Item);
}

/** A Poisson process, thinned so that its rate swings by 30% over the day. */
export function nextBurst(after: number, meanGap: number, random: Random): number {
  const swing = 0.3;
  let time = after;
  do time -= (meanGap / (1 + swing)) * Math.log(1 - random());
  while (random() * (1 + swing) > 1 + swing * Math.sin((2 * Math.PI * time) / DAY));
  return time;
}

export const wholeSeconds = (ms: number): number => Math.ceil(ms / SECOND) * SECOND;
