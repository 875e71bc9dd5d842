import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import { NOW, pullRefs, waitingJob } from '@/lib/testing/builders';
import type { Arrival } from '@/lib/testing/reference-plank';
import {
  JOBS,
  LOAD,
  QUEUE,
  type Random,
  nextBurst,
  normal,
  pick,
  seededRandom,
  wholeSeconds,
} from './backtest-traffic';

/** The ways in which a real cluster's traffic is harder to forecast than steady jobs are. */
export interface Irregularities {
  /** Run times vary by a factor of two or so, and a few runs take many times as long or hang. */
  readonly heavyTails?: boolean;
  /** Most names are rare, and a fifth of the runs have a name that never comes again. */
  readonly rareNames?: boolean;
  /** The runs of one push may all fail fast, or all run long. */
  readonly correlatedBursts?: boolean;
  /** All runs are of one job, and wait under its `max_concurrency` instead of in a queue. */
  readonly oneJob?: boolean;
}

const MEAN_BURST = 4;
const SUPERSEDED = 0.1;
const ONE_OFF_NAMES = 0.2;
const BURSTS_THAT_FAIL = 0.15;
const BURSTS_THAT_RUN_LONG = 0.12;
const RUNS_THAT_OVERRUN = 0.05;

/** One `spec.job`. */
interface Definition {
  readonly name: string;
  readonly weight: number;
  readonly usualMs: number;
  /** Of the logarithm of its run time. */
  readonly deviation: number;
  readonly earlyFailures: number;
  readonly timeoutMs: number;
}

/** What the runs of one push have in common. */
interface Burst {
  readonly pull: number;
  /** When they all fail, as on a change that does not compile. Null if they do not. */
  readonly failAfterMs: number | null;
  readonly slowdown: number;
}

/** Pushes that each start a few jobs, come more often by day, and nearly fill the line. */
export function simulateIrregularTraffic(traits: Irregularities, capacity: number, seed: number): Arrival[] {
  const random = seededRandom(seed);
  const names = traits.oneJob ? 1 : traits.rareNames ? 300 : 8;
  const definitions = Array.from({ length: names }, (_, rank) =>
    definitionOf(`job-${rank}`, rank, traits, random),
  );
  let burst = burstOf(1, traits, random);
  const runs = Array.from({ length: JOBS }, (_, index) => {
    if (random() < 1 / MEAN_BURST) burst = burstOf(burst.pull + 1, traits, random);
    const oneOff = traits.rareNames && random() < ONE_OFF_NAMES;
    const definition = oneOff ? definitionOf(`once-${index}`, 0, traits, random) : pick(definitions, random);
    return { definition, pull: burst.pull, ...runOf(definition, burst, traits, random) };
  });
  const meanRunMs = runs.reduce((sum, { runMs }) => sum + runMs, 0) / runs.length;
  const meanGap = (MEAN_BURST * meanRunMs) / (LOAD * capacity);
  const line = traits.oneJob ? { maxConcurrency: capacity } : { queue: QUEUE };

  let burstAt = NOW;
  let abortAt: number | null = null;
  return runs.map(({ definition: { name, timeoutMs }, pull, runMs, outcome }, index) => {
    if (pull !== runs[index - 1]?.pull) {
      burstAt = nextBurst(burstAt, meanGap, random);
      // The next push aborts whatever is left of this one.
      abortAt = random() < SUPERSEDED ? wholeSeconds(burstAt + MINUTE + 3 * meanRunMs * random()) : null;
    }
    const createdAt = wholeSeconds(burstAt + 20 * SECOND * random());
    const fields = {
      name,
      createdAt,
      timeoutMs,
      type: 'presubmit',
      refs: pullRefs('acme/api', pull),
      ...line,
    };
    return { job: waitingJob(`${seed}-${index}`, fields), runMs, outcome, abortAt };
  });
}

function definitionOf(
  name: string,
  rank: number,
  { heavyTails }: Irregularities,
  random: Random,
): Definition {
  const usualMs = 3 * MINUTE * 40 ** random();
  return {
    name,
    weight: 1 / (rank + 1),
    usualMs,
    deviation: heavyTails ? 0.3 + 0.6 * random() : 0.1 + 0.2 * random(),
    earlyFailures: 0.05 + 0.1 * random(),
    // Prow's default, or whole hours with room to spare.
    timeoutMs: Math.max(2, Math.ceil((6 * usualMs) / HOUR)) * HOUR,
  };
}

function burstOf(pull: number, { correlatedBursts }: Irregularities, random: Random): Burst {
  const draw = correlatedBursts ? random() : 1;
  if (draw < BURSTS_THAT_FAIL) return { pull, failAfterMs: MINUTE / 2 + 3 * MINUTE * random(), slowdown: 1 };
  const long = draw < BURSTS_THAT_FAIL + BURSTS_THAT_RUN_LONG;
  return { pull, failAfterMs: null, slowdown: long ? 2 + 2 * random() : 1 };
}

function runOf(
  { usualMs, deviation, earlyFailures, timeoutMs }: Definition,
  { failAfterMs, slowdown }: Burst,
  { heavyTails }: Irregularities,
  random: Random,
): Pick<Arrival, 'runMs' | 'outcome'> {
  const startupMs = 20 * SECOND * Math.exp(0.8 * normal(random));
  const ended = (testMs: number, outcome: Arrival['outcome']): Pick<Arrival, 'runMs' | 'outcome'> => ({
    runMs: wholeSeconds(startupMs + Math.min(testMs, timeoutMs)),
    outcome: testMs < timeoutMs ? outcome : 'failure',
  });
  if (failAfterMs !== null) return ended(failAfterMs * (0.8 + 0.4 * random()), 'failure');
  // A Pareto tail with no variance, which only the timeout cuts off.
  const overrun = heavyTails && random() < RUNS_THAT_OVERRUN ? 2 * (1 - random()) ** (-1 / 1.2) : 1;
  const fullMs = usualMs * slowdown * overrun * Math.exp(deviation * normal(random));
  return random() < earlyFailures ? ended(0.3 * fullMs * random(), 'failure') : ended(fullMs, 'success');
}
