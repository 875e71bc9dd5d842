import { IncrementalAdmission } from '@/lib/admission/incremental-admission';
import { type Job, isRunning } from '@/lib/domain/job';
import { samplerFor } from './sampler';
import { hashText, mix, toFraction } from './hash';
import { PLANK_RECHECK, heldSince } from '@/lib/domain/run-interval';
import { checksFor, playForward } from './play-forward';
import { type Range, sortIntoRange } from '@/lib/domain/quantiles';
import { type RunModel, meanErrorFactor, runModel } from './run-model';
import { overdue } from './run-times';
import { type SimulationInput, initialAction } from './simulation-input';

/** Why a job's end cannot be drawn. It then keeps its slot for ever. */
export type NoEnd = 'abandoned' | 'overdue' | 'unknown';

/** The outcome of a group's simulations. Jobs are named by their index in the group. */
export interface SimulatedStarts {
  readonly models: readonly (RunModel | NoEnd)[];
  /** Infinity if the job never started. */
  startOf(index: number, simulation: number): number;
  rangeOf(index: number): Range;
  /** True if the job had to wait for another in any simulation. */
  waited(index: number): boolean;
  /** The gate that held the job for good; null if none did, or the work bound came first. */
  heldAt(index: number): 'queue' | 'job' | null;
}

/** Gate checks between yields: a few milliseconds. */
const CHECKS_PER_SLICE = 10_000;
/** From this many jobs, even the set-up takes milliseconds. */
const LARGE_GROUP = 1000;
const CONFIG_SEED = hashText('config');

export function* simulate(group: SimulationInput, simulations: number): Generator<void, SimulatedStarts> {
  const { jobs, now } = group;
  const large = jobs.length > LARGE_GROUP;
  if (large) yield;
  const gates = new IncrementalAdmission(jobs, group.capacityOf);
  if (large) yield;
  const events = jobs.map((job, index) => ({ time: now, action: initialAction(job), index }));
  const models = modelsOf(group);
  // Flat arrays, since reaching into each job took half of a simulation's time.
  const seeds = new Int32Array(jobs.map((job) => hashText(job.id)));
  const nameSeeds = new Int32Array(jobs.map((job) => mix(hashText(job.name), 0)));
  const running = new Uint8Array(jobs.map((job) => Number(isRunning(job))));
  const since = new Float64Array(jobs.map((job) => (isRunning(job) ? heldSince(job) : job.createdAt)));
  const graces = new Float64Array(jobs.map((job) => (group.graceUntil.get(job) ?? now) - now));
  const sample = samplerFor(simulations);
  const starts = new Float64Array(jobs.length * simulations).fill(Infinity);
  const waited = new Uint8Array(jobs.length);
  const heldAt = new Map<number, 'queue' | 'job'>();

  let simulation = 0;
  let graceUsed = 0;
  const tieBreak = (index: number): number => toFraction(mix(seeds[index] as number, simulation));
  const begin = (index: number, time: number): number => {
    let start = since[index] as number;
    if (!running[index]) {
      start = Math.max(
        Math.max(start, time) + PLANK_RECHECK / 2,
        now + (graces[index] as number) * graceUsed,
      );
    }
    starts[simulation * jobs.length + index] = start;
    if (time > now) waited[index] = 1;
    const model = models[index] as RunModel | NoEnd;
    if (typeof model === 'string') return Infinity;
    const runMs = model.draw(sample(seeds[index] as number, simulation));
    // A holder that is due this instant still has to be waited for.
    if (running[index]) return Math.max(now + 1, start + runMs);
    return start + runMs * meanErrorFactor(model, sample(nameSeeds[index] as number, simulation));
  };
  const startOf: SimulatedStarts['startOf'] = (index, of) => starts[of * jobs.length + index] as number;

  for (let work = large ? CHECKS_PER_SLICE : 0; simulation < simulations; simulation++) {
    if (work >= CHECKS_PER_SLICE) {
      yield;
      work = 0;
    }
    // Squared, since Plank mostly has a new config soon. All jobs share the draw, as they share one Plank.
    graceUsed = sample(CONFIG_SEED, simulation) ** 2;
    const finished = playForward(gates, { events, tieBreak, begin, maxChecks: checksFor(jobs.length) });
    for (let index = 0; index < jobs.length; index++) {
      if (startOf(index, simulation) !== Infinity) continue;
      waited[index] = 1;
      if (finished) heldAt.set(index, gates.stoppedAt(index));
    }
    work += gates.checks + jobs.length;
  }

  const scratch = new Float64Array(simulations);
  return {
    models,
    startOf,
    rangeOf(index) {
      for (let of = 0; of < simulations; of++) scratch[of] = startOf(index, of);
      return sortIntoRange(scratch);
    },
    waited: (index) => waited[index] === 1,
    heldAt: (index) => heldAt.get(index) ?? null,
  };
}

function modelsOf({ jobs, finishedRuns, now }: SimulationInput): (RunModel | NoEnd)[] {
  const unstarted = new Map<string, { queue: Job['queue']; model: RunModel | NoEnd }>();
  return jobs.map((job) => {
    if (job.completedAt !== null) return 'abandoned';
    if (overdue(job, finishedRuns, now)) return 'overdue';
    if (isRunning(job)) return runModel(job, finishedRuns, Math.max(0, now - heldSince(job))) ?? 'unknown';
    let known = unstarted.get(job.name);
    if (!known || known.queue !== job.queue) {
      known = { queue: job.queue, model: runModel(job, finishedRuns, 0) ?? 'unknown' };
      unstarted.set(job.name, known);
    }
    return known.model;
  });
}

/** Runs a generator to its end without pausing. */
export function runToEnd<Result>(work: Generator<void, Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}
