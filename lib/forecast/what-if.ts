import { globalGate } from '@/lib/admission/gates';
import { IncrementalAdmission } from '@/lib/admission/incremental-admission';
import type { Job } from '@/lib/domain/job';
import { wideningsFor } from './calibration';
import { type ForecastInput, MAX_WAITING, SIMULATIONS, clockStep, hitsGlobalLimit } from './forecast';
import { groupOfLine } from './groups';
import type { LineRef } from '@/lib/domain/line';
import { type NoForecastReason, startForecastsOf, closedQueueReason } from './start-forecasts';
import type { Range } from '@/lib/domain/quantiles';
import { latestOf, rangeOf } from './simulated-times';
import { type SimulationInput, capacitiesOf, simulatedJobs, initialAction } from './simulation-input';
import { runToEnd, simulate } from './simulate';
import { isOfLine, triedLimit } from './tried-limit';
import { widen, wideningOf } from './widening';

export interface WhatIfInput extends ForecastInput {
  readonly line: LineRef;
  /** -1 is no limit. For a job's line it takes the place of every run's `max_concurrency`. */
  readonly capacity: number;
}

export interface WhatIf {
  /** The line's waiting jobs that would start at once, oldest first. */
  readonly wouldStart: Job[];
  /** Milliseconds from now until the last waiting job has started. */
  readonly drain: Range | null;
  readonly whyNoDrain: NoForecastReason | 'nothing-waiting' | null;
  /** False if the backlog is beyond the bound on work. `wouldStart` is then of its oldest jobs only. */
  readonly complete: boolean;
}

/** Jobs times simulations, so a long backlog gets fewer simulations. Its sum varies less, too. */
const MAX_WORK = 25_000;
const MIN_SIMULATIONS = 5;

/** What the jobs that wait now would do if their line had another limit. */
export function whatIf(given: WhatIfInput): WhatIf {
  const { admission, line, capacity, now, ...history } = given;
  const { limits, lines } = admission;
  const isBacklog = (job: Job): boolean => isOfLine(job, line) && initialAction(job) === 'wait';
  const first = admission.line(line).waiting.find(isBacklog);
  if (!first) return startsNothing('nothing-waiting');

  const tried = triedLimit(line, capacity, capacitiesOf(limits));
  const closed = line.kind === 'queue' && closedQueueReason(first, tried);
  if (closed) return startsNothing(closed);

  const { holders, verdicts } = groupOfLine(admission, line);
  const real = simulatedJobs(holders, verdicts().slice(0, MAX_WAITING));
  const jobs = real.jobs.map(tried.applyTo);
  const input: SimulationInput = {
    ...history,
    jobs,
    stalled: new Set(jobs.filter((_, index) => real.stalled.has(real.jobs[index] as Job))),
    graceUntil: new Map(),
    capacityOf: tried.capacityOf,
    lines,
    widenings: runToEnd(wideningsFor(given, jobs)),
    now: clockStep(now),
  };
  const started = startingAtOnce(input);
  const passing = real.jobs.filter((job, index) => started[index] && isBacklog(job));
  const wouldStart = passing.filter(
    (_, before) => globalGate(limits.global.value, lines.all.running.length + before) === null,
  );
  const complete = verdicts().length <= MAX_WAITING;
  const noDrain = (whyNoDrain: NoForecastReason): WhatIf => ({
    wouldStart,
    drain: null,
    whyNoDrain,
    complete,
  });
  if (hitsGlobalLimit(admission, passing.length)) return noDrain('global-limit');
  if (!complete) return noDrain('too-far');
  const drain = drainOf(input, isBacklog, now);
  return typeof drain === 'string' ? noDrain(drain) : { wouldStart, drain, whyNoDrain: null, complete };
}

function startsNothing(whyNoDrain: WhatIf['whyNoDrain']): WhatIf {
  return { wouldStart: [], drain: null, whyNoDrain, complete: true };
}

/** Holds 1 at the index of each job that passes its gates now. */
function startingAtOnce({ jobs, capacityOf }: SimulationInput): Uint8Array {
  const gates = new IncrementalAdmission(jobs, capacityOf);
  jobs.forEach((job, index) => gates[initialAction(job)](index, index / jobs.length));
  const started = new Uint8Array(jobs.length);
  for (let index = gates.next(); index !== null; index = gates.next()) started[index] = 1;
  return started;
}

function drainOf(
  input: SimulationInput,
  isBacklog: (job: Job) => boolean,
  now: number,
): Range | NoForecastReason {
  const affordable = Math.floor(MAX_WORK / input.jobs.length);
  const simulations = Math.max(MIN_SIMULATIONS, Math.min(SIMULATIONS, affordable));
  const simulated = runToEnd(simulate(input, simulations));
  const forecasts = runToEnd(startForecastsOf(input, simulated));
  const starts: Float64Array[] = [];
  for (const [index, job] of input.jobs.entries()) {
    if (!isBacklog(job)) continue;
    const forecast = forecasts.get(job);
    if (forecast?.kind === 'none') return forecast.why;
    starts.push(simulated.rawStartsOf(index));
  }
  const lastStarts = widen(
    latestOf(starts),
    input.now,
    wideningOf(input, input.jobs.findLast(isBacklog) as Job).starts,
  );
  const range = rangeOf(lastStarts.map((start) => Math.max(0, start - now)));
  return range.p90 === Infinity ? 'stuck-behind' : range;
}
