import { groupBy, oncePer } from '@/lib/domain/collections';
import { type Job, isRunning } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import { countUpTo } from '@/lib/domain/quantiles';
import { hashText, mix } from './hash';
import { burstOf, profileOf } from './line-profile';
import { normalCdf, normalQuantile } from './normal';
import { type RunModel, runModel } from './run-model';
import { mainLineOf, runsOf } from './run-times';
import { samplerFor } from './sampler';
import { type SimulationInput, elapsedOf } from './simulation-input';
import { capOf } from './timeouts';
import { widen, wideningOf } from './widening';

/** Fills `runTimes` with one whole run time for each simulation. */
type RunDrawer = (job: Job, model: RunModel, runTimes: Float64Array) => void;

/** How alike the runs of a job with no record are taken to be. */
const NEW_JOB_CORRELATION = 0.6;
/** A line's record is worth about one independent run for every so many. */
const RUNS_PER_BURST = 4;
/** The normal scores at which a burst's likelihood is worked out. */
const GRID = { from: -3.5, step: 0.25, points: 28 };

/** The oldest few running jobs of a burst are evidence enough. */
const MAX_RUNNING_EVIDENCE = 20;

const byBurst = oncePer((running: readonly Job[]) => groupBy(running, burstOf));

/**
 * Draws run times that go together as real ones do, by a Gaussian copula. A run's normal score is the sum of parts
 * that it shares with its burst, its job and its line, and a part of its own. Taken alone, each run still follows its
 * model. A job's draws depend on its main line only, never on the group that is being simulated.
 */
export function runDrawerFor(input: SimulationInput, simulations: number): RunDrawer {
  const { finishedRuns, now } = input;
  const sample = samplerFor(simulations);
  const fractions = new Float64Array(simulations);
  const burstDraws = new Map<string, Float64Array>();
  const sharedScores = new Map<number, Float64Array>();
  const scoresOf = (seed: number): Float64Array => {
    let scores = sharedScores.get(seed);
    if (!scores) sharedScores.set(seed, (scores = normalScores(seed, simulations)));
    return scores;
  };

  return (job, model, runTimes) => {
    // A job that goes by its pod is out of step with its burst, and with a timeout counted from its start.
    if (input.podEndOf?.(job))
      return runTimes.forEach((_, at) => (runTimes[at] = model.draw(sample(hashText(job.id), at))));
    const line = mainLineOf(job);
    const { burstCorrelation } = profileOf(finishedRuns(line));
    let shared: Float64Array | undefined;
    if (burstCorrelation > 0) {
      const key = `${line.kind} ${burstOf(job)} ${line.name}`;
      shared = burstDraws.get(key) ?? drawBurst(input, line, burstOf(job), simulations);
      burstDraws.set(key, shared);
    }
    const rest = Math.sqrt(1 - burstCorrelation);
    const seed = hashText(job.id);
    const elapsed = elapsedOf(job, now);

    if (isRunning(job)) {
      const reached = reachedScore(model);
      const below = normalCdf(reached);
      for (let at = 0; at < simulations; at++) {
        fractions[at] = sample(seed, at);
        if (!shared) continue;
        const mean = shared[at] as number;
        const ruledOut = normalCdf((reached - mean) / rest);
        const score = mean + rest * normalQuantile(ruledOut + (1 - ruledOut) * sample(seed, at));
        fractions[at] = Math.max(0, (normalCdf(score) - below) / (1 - below));
      }
    } else {
      // In a long line chance errors cancel out, but the error of a small sample adds up. It is shared by the runs
      // of one job, and by all the jobs that borrow from one record.
      const jobCorrelation = Math.min(NEW_JOB_CORRELATION, 1 / (model.own.count + 1));
      const lineCorrelation = RUNS_PER_BURST / (runsOf(finishedRuns(line)).count + 4 * RUNS_PER_BURST);
      const ofLine = rest * Math.sqrt(lineCorrelation);
      const ofJob = rest * Math.sqrt((1 - lineCorrelation) * jobCorrelation);
      const ofRun = rest * Math.sqrt((1 - lineCorrelation) * (1 - jobCorrelation));
      const lineScores = scoresOf(mix(hashText(line.name), 3));
      const nameScores = scoresOf(mix(hashText(job.name), 0));
      for (let at = 0; at < simulations; at++) {
        const score = ofJob * (nameScores[at] as number) + ofRun * normalQuantile(sample(seed, at));
        fractions[at] = normalCdf(
          (shared ? (shared[at] as number) : 0) + ofLine * (lineScores[at] as number) + score,
        );
      }
    }

    for (let at = 0; at < simulations; at++) runTimes[at] = model.draw(fractions[at] as number);
    if (isRunning(job)) widen(runTimes, elapsed, wideningOf(input, job).ends);
    const cap = capOf(job, input, elapsed);
    for (let at = 0; at < simulations; at++)
      runTimes[at] = cap(runTimes[at] as number, fractions[at] as number);
  };
}

function normalScores(seed: number, simulations: number): Float64Array {
  const sample = samplerFor(simulations);
  const scores = new Float64Array(simulations);
  for (let at = 0; at < simulations; at++) scores[at] = normalQuantile(sample(seed, at));
  return scores;
}

/** The normal score that a running job is known to exceed. */
const reachedScore = ({ outlasted }: RunModel): number => normalQuantile(Math.min(0.98, outlasted));

/** A burst's part of the score in each simulation, given how its finished runs went and how long others have run. */
function drawBurst(input: SimulationInput, line: LineRef, burst: number, simulations: number): Float64Array {
  const { burstCorrelation, burstScores } = profileOf(input.finishedRuns(line));
  const sample = samplerFor(simulations);
  const seed = mix(burst, 1);
  const weight = Math.sqrt(burstCorrelation);
  const rest = Math.sqrt(1 - burstCorrelation);
  const finished = burstScores.get(burst) ?? [];
  const running = byBurst(input.lines[line.kind].get(line.name)?.running ?? []).get(burst) ?? [];
  const reached = running.slice(0, MAX_RUNNING_EVIDENCE).flatMap((job) => {
    const model = runModel(job, input, elapsedOf(job, input.now));
    return model ? reachedScore(model) : [];
  });
  const draws = new Float64Array(simulations);
  if (finished.length + reached.length === 0)
    return draws.map((_, at) => weight * normalQuantile(sample(seed, at)));

  const logLikelihoods = new Float64Array(GRID.points).map((_, point) => {
    const value = GRID.from + (point + 0.5) * GRID.step;
    let log = -(value ** 2) / 2;
    for (const score of finished) log -= ((score - weight * value) / rest) ** 2 / 2;
    for (const score of reached) log += Math.log(normalCdf((weight * value - score) / rest));
    return log;
  });
  const likeliest = Math.max(...logLikelihoods);
  let total = 0;
  const upTo = logLikelihoods.map((log) => (total += Math.exp(log - likeliest)));
  return draws.map(
    (_, at) => weight * (GRID.from + (countUpTo(upTo, total * sample(seed, at)) + 0.5) * GRID.step),
  );
}
