import { IncrementalAdmission } from '@/lib/admission/incremental-admission';
import { type Job, isRunning } from '@/lib/domain/job';
import { PLANK_RECHECK, heldSince } from '@/lib/domain/run-interval';
import { hashText, mix, toFraction } from './hash';
import { burstOf } from './line-profile';
import { checksFor, playForward } from './play-forward';
import { STUCK_AFTER, delayedBy, endingModel } from './pod-end';
import { runDrawerFor } from './run-draws';
import { type RunModel, runModel } from './run-model';
import { mainLineOf, overdue } from './run-times';
import { samplerFor } from './sampler';
import { type SimulationInput, elapsedOf, initialAction } from './simulation-input';
import { MAX_STARTUP, pastTimeoutBy } from './timeouts';
import { survivalOf } from './waiting-aborts';
import { widen, wideningOf } from './widening';

/** Why a job's end cannot be drawn. It then keeps its slot for ever. */
export type NoEnd = 'abandoned' | 'overdue' | 'stuck-pod' | 'unknown';

/** The outcome of a group's simulations. Jobs are named by their index in the input. */
export interface Simulations {
  readonly models: readonly (RunModel | NoEnd)[];
  /** The job's start in each simulation. Infinity where it never started. */
  startsOf(index: number): Float64Array;
  /** The same before widening, as the gates gave them. */
  rawStartsOf(index: number): Float64Array;
  /** The job's end in each simulation. Infinity where it never ended. */
  endsOf(index: number): Float64Array;
  /** True if the job had to wait for another in any simulation. */
  waited(index: number): boolean;
  /** The gate that held the job for good; null if none did, or the work bound came first. */
  heldAt(index: number): 'queue' | 'job' | null;
  /** Plays the group once more, with the caller's choices in place of random ones. */
  playOnce(tieBreak: (index: number) => number, endOf: (index: number, start: number) => number): void;
}

/** Gate checks between yields: a few milliseconds. */
const CHECKS_PER_SLICE = 10_000;
/** From this many jobs, even the set-up takes milliseconds. */
const LARGE_GROUP = 1000;
const JOBS_DRAWN_PER_SLICE = 200;
const CONFIG_SEED = hashText('config');

export function* simulate(input: SimulationInput, simulations: number): Generator<void, Simulations> {
  const { jobs, finishedRuns, now } = input;
  const large = jobs.length > LARGE_GROUP;
  if (large) yield;
  const gates = new IncrementalAdmission(jobs, input.capacityOf);
  if (large) yield;
  const events = jobs.map((job, index) => ({ time: now, action: initialAction(job), index }));
  const maxChecks = checksFor(jobs.length);
  const ofJob = (times: Float64Array, index: number): Float64Array =>
    times.subarray(index * simulations, (index + 1) * simulations);

  const runTimes = new Float64Array(jobs.length * simulations).fill(Infinity);
  const drawRuns = runDrawerFor(input, simulations);
  const models: (RunModel | NoEnd)[] = [];
  for (const [index, job] of jobs.entries()) {
    if (index % JOBS_DRAWN_PER_SLICE === JOBS_DRAWN_PER_SLICE - 1) yield;
    const model = modelOf(job, input);
    models.push(model);
    if (typeof model !== 'string') drawRuns(job, model, ofJob(runTimes, index));
  }
  const survivals = jobs.map((job) => (isRunning(job) ? null : survivalOf(finishedRuns(mainLineOf(job)))));
  const survivedSoFar = new Float64Array(
    jobs.map((job, index) => survivals[index]?.(now - job.createdAt) ?? 1),
  );
  // Flat arrays, since reaching into each job took half of a simulation's time.
  const seeds = new Int32Array(jobs.map((job) => hashText(job.id)));
  // A push aborts all the jobs of its pull request together.
  const abortSeeds = seeds.map((seed, index) => {
    const job = jobs[index] as Job;
    return mix(job.refs[0]?.pulls.length ? burstOf(job) : seed, 2);
  });
  const running = new Uint8Array(jobs.map((job) => Number(isRunning(job))));
  const since = new Float64Array(jobs.map((job) => (isRunning(job) ? heldSince(job) : job.createdAt)));
  const graceLeft = new Float64Array(jobs.map((job) => (input.graceUntil.get(job) ?? now) - now));
  const sample = samplerFor(simulations);
  const starts = new Float64Array(jobs.length * simulations).fill(Infinity);
  const waited = new Uint8Array(jobs.length);
  const heldAt = new Map<number, 'queue' | 'job'>();

  /** `configDelay` is the quantile of how long Plank takes to load a changed limit. */
  const startAt = (index: number, freeAt: number, configDelay: number): number => {
    if (running[index]) return since[index] as number;
    // Squared, since Plank mostly has a new config soon.
    const configAt = now + (graceLeft[index] as number) * configDelay * configDelay;
    return Math.max(Math.max(since[index] as number, freeAt) + PLANK_RECHECK / 2, configAt);
  };

  // A holder that is due this instant still has to be waited for.
  const endAfter = (start: number, runMs: number): number => Math.max(now + 1, start + runMs);

  let simulation = 0;
  let configDelay = 0;
  const tieBreak = (index: number): number => toFraction(mix(seeds[index] as number, simulation));
  const begin = (index: number, time: number): number => {
    const start = startAt(index, time, configDelay);
    starts[index * simulations + simulation] = start;
    if (time > now) waited[index] = 1;
    // A job that is aborted before its turn passes its slot on. Its own forecast is for the case that it is not.
    const survival = survivals[index];
    if (survival && time > now) {
      const draw = sample(abortSeeds[index] as number, simulation) * (survivedSoFar[index] as number);
      if (draw > survival(time - (since[index] as number))) return time;
    }
    return endAfter(start, runTimes[index * simulations + simulation] as number);
  };

  const anyWaits = running.includes(0);
  for (let work = large ? CHECKS_PER_SLICE : 0; simulation < simulations; simulation++) {
    if (work >= CHECKS_PER_SLICE) {
      yield;
      work = 0;
    }
    work += jobs.length;
    if (!anyWaits) {
      for (let index = 0; index < jobs.length; index++) begin(index, now);
      continue;
    }
    // All jobs share this draw, as they share one Plank.
    configDelay = sample(CONFIG_SEED, simulation);
    const finished = playForward(gates, { events, tieBreak, begin, maxChecks });
    for (let index = 0; index < jobs.length; index++) {
      if (starts[index * simulations + simulation] !== Infinity) continue;
      waited[index] = 1;
      if (finished) heldAt.set(index, gates.stoppedAt(index));
    }
    work += gates.checks;
  }

  const widened = starts.slice();
  for (const [index, job] of jobs.entries()) {
    if (index % JOBS_DRAWN_PER_SLICE === JOBS_DRAWN_PER_SLICE - 1) yield;
    if (waited[index] && !running[index]) widen(ofJob(widened, index), now, wideningOf(input, job).starts);
  }
  const ends = runTimes;
  for (let at = 0; at < ends.length; at++) ends[at] = endAfter(widened[at] as number, runTimes[at] as number);

  return {
    models,
    startsOf: (index) => ofJob(widened, index),
    rawStartsOf: (index) => ofJob(starts, index),
    endsOf: (index) => ofJob(ends, index),
    waited: (index) => waited[index] === 1,
    heldAt: (index) => heldAt.get(index) ?? null,
    playOnce(order, endOf) {
      const beginAt = (index: number, time: number): number => endOf(index, startAt(index, time, 0.5));
      playForward(gates, { events, tieBreak: order, begin: beginAt, maxChecks });
    },
  };
}

function modelOf(job: Job, input: SimulationInput): RunModel | NoEnd {
  const { now } = input;
  if (job.completedAt !== null) return 'abandoned';
  const podEnd = input.podEndOf?.(job);
  if (!podEnd) return modelFromRuns(job, input);
  if (now - podEnd.at >= STUCK_AFTER[podEnd.kind]) return 'stuck-pod';
  if (podEnd.kind !== 'lost' && podEnd.kind !== 'restarted') return endingModel(job, podEnd, now);
  // A new pod runs the job from its beginning.
  const startedAt = podEnd.kind === 'lost' ? now : podEnd.at;
  const model = modelFromRuns({ ...job, startedAt }, input);
  return typeof model === 'string' ? model : delayedBy(model, startedAt - heldSince(job));
}

function modelFromRuns(job: Job, input: SimulationInput): RunModel | NoEnd {
  const { finishedRuns, now } = input;
  const elapsed = elapsedOf(job, now);
  if (isRunning(job) && pastTimeoutBy(job, input, elapsed) >= MAX_STARTUP) return 'overdue';
  const model = runModel(job, input, elapsed);
  // Where other jobs have overrun as far and then ended, this one is expected to free its slot too.
  const stuck = (!model || model.beyondRecord) && overdue(job, finishedRuns, now);
  return stuck ? 'overdue' : (model ?? 'unknown');
}

/** Runs a generator to its end without pausing. */
export function runToEnd<Result>(work: Generator<void, Result>): Result {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}
