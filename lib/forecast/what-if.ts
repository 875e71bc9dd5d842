import { globalGate } from '@/lib/admission/gates';
import { type Capacities, IncrementalAdmission } from '@/lib/admission/incremental-admission';
import type { Job } from '@/lib/domain/job';
import { type ForecastInput, MAX_WAITING, SIMULATIONS, clockStep, hitsGlobalLimit } from './forecast';
import { groupOfLine } from './groups';
import { queueLine } from '@/lib/domain/line';
import { type NoForecastReason, startForecastsOf, closedQueueReason } from './start-forecasts';
import { type Range, sortIntoRange } from '@/lib/domain/quantiles';
import { type SimulationInput, capacitiesOf, simulatedJobs, initialAction } from './simulation-input';
import { runToEnd, simulate } from './simulate';

export interface WhatIfInput extends ForecastInput {
  readonly queue: string;
  readonly capacity: number;
}

export interface WhatIf {
  /** The queue's waiting jobs that would start at once, oldest first. */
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

/** What the jobs that wait now would do if Plank had another capacity for their queue. */
export function whatIf({ admission, finishedRuns, queue, capacity, now }: WhatIfInput): WhatIf {
  const { limits, lines } = admission;
  const isBacklog = (job: Job): boolean => job.queue === queue && initialAction(job) === 'wait';
  const first = admission.line(queueLine(queue)).waiting.find(isBacklog);
  if (!first) return startsNothing('nothing-waiting');

  const configured = capacitiesOf(limits);
  const capacityOf: Capacities = (name) => (name === queue ? capacity : configured(name));
  const closed = closedQueueReason(first, { capacityOf });
  if (closed) return startsNothing(closed);

  const { holders, verdicts } = groupOfLine(admission, queueLine(queue));
  const jobs = simulatedJobs(holders, verdicts().slice(0, MAX_WAITING));
  const group = { ...jobs, graceUntil: new Map(), capacityOf, finishedRuns, now: clockStep(now) };
  const passing = startingAtOnce(group).filter(isBacklog);
  const wouldStart = passing.filter(
    (_, started) => globalGate(limits.global.value, lines.all.running.length + started) === null,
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
  const drain = drainOf(group, isBacklog, now);
  return typeof drain === 'string' ? noDrain(drain) : { wouldStart, drain, whyNoDrain: null, complete };
}

function startsNothing(whyNoDrain: WhatIf['whyNoDrain']): WhatIf {
  return { wouldStart: [], drain: null, whyNoDrain, complete: true };
}

function startingAtOnce({ jobs, capacityOf }: SimulationInput): Job[] {
  const gates = new IncrementalAdmission(jobs, capacityOf);
  jobs.forEach((job, index) => gates[initialAction(job)](index, index / jobs.length));
  const started = new Uint8Array(jobs.length);
  for (let index = gates.next(); index !== null; index = gates.next()) started[index] = 1;
  return jobs.filter((_, index) => started[index]);
}

function drainOf(
  group: SimulationInput,
  isBacklog: (job: Job) => boolean,
  now: number,
): Range | NoForecastReason {
  const affordable = Math.floor(MAX_WORK / group.jobs.length);
  const simulations = Math.max(MIN_SIMULATIONS, Math.min(SIMULATIONS, affordable));
  const simulated = runToEnd(simulate(group, simulations));
  const forecasts = runToEnd(startForecastsOf(group, simulated));
  const waits = new Float64Array(simulations);
  for (const [index, job] of group.jobs.entries()) {
    if (!isBacklog(job)) continue;
    const forecast = forecasts.get(job);
    if (forecast?.kind === 'none') return forecast.why;
    for (let at = 0; at < simulations; at++)
      waits[at] = Math.max(waits[at] as number, simulated.startOf(index, at) - now);
  }
  const range = sortIntoRange(waits);
  return range.p90 === Infinity ? 'stuck-behind' : range;
}
