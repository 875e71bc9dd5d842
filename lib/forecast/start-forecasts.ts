import { freeSlots, queueGate } from '@/lib/admission/gates';
import { type Job, isRunning } from '@/lib/domain/job';
import type { Range } from '@/lib/domain/quantiles';
import type { RunModel } from './run-model';
import { type RunHistory, type Runs, ownRuns, queueRuns, runsOf } from './run-times';
import type { SimulationInput } from './simulation-input';
import type { Simulations } from './simulate';
import { rangeOf } from './simulated-times';

export type NoForecastReason =
  | 'queue-paused'
  | 'queue-undefined'
  /** An older job that cannot start, or an abandoned one, is in the way. */
  | 'stuck-behind'
  | 'global-limit'
  | 'little-history'
  | 'overdue-holder'
  /** For a finish only: the job itself has run far longer than any run before it. */
  | 'overdue'
  /** For a finish only: the job's timeouts should have ended it already. */
  | 'past-timeout'
  /** For a finish only: Plank should have ended the job, or replaced its pod, by now. */
  | 'stuck-pod'
  /** Another agent's job, or one that is scheduling or abandoned. */
  | 'not-queued'
  /** It, or a job that it waits for, is stalled: Plank is not starting jobs. */
  | 'stalled'
  /** Plank does not renew its Lease, so no job starts or ends. */
  | 'plank-down'
  /** In a past for which its limit is not on record. */
  | 'limit-unknown'
  /** Beyond the bound on work. */
  | 'too-far';

export interface StartRange extends Range {
  readonly kind: 'forecast';
  /** How many finished runs it rests on. */
  readonly samples: number;
}

export interface NoForecast {
  readonly kind: 'none';
  readonly why: NoForecastReason;
  /** The other job that is to blame, if one is. It may be hidden. */
  readonly cause: Job | null;
}

export type StartForecast = StartRange | NoForecast;

export const noForecast = (why: NoForecastReason, cause: Job | null = null): NoForecast => ({
  kind: 'none',
  why,
  cause,
});

/** What the jobs seen so far in one queue, or among the runs of one job, mean for those behind them. */
interface JobsAhead {
  /** A job that will never get out of the way. It matters only to a job that then finds no slot. */
  blocker: NoForecast | null;
  /** A job whose start or end cannot be told. No job that has to wait behind it gets a forecast. */
  unknown: NoForecast | null;
}

/** Jobs handled between yields. */
export const JOBS_PER_SLICE = 1000;

/** Turns simulated starts into a forecast, or the reason for none, for each waiting job of the group. */
export function* startForecastsOf(
  input: SimulationInput,
  simulated: Simulations,
): Generator<void, Map<Job, StartForecast>> {
  const { jobs } = input;
  const lines = { queue: new Map<string | null, JobsAhead>(), job: new Map<string | null, JobsAhead>() };
  const sampleCount = new SampleCount();
  const note = (job: Job, field: keyof JobsAhead, reason: NoForecast): void => {
    const sharesSlots = job.queue !== null && freeSlots(input.capacityOf(job.queue), 0) !== null;
    if (sharesSlots) aheadIn(lines.queue, job.queue)[field] ??= reason;
    aheadIn(lines.job, job.name)[field] ??= reason;
  };
  const noteEnd = (job: Job, index: number): void => {
    const model = simulated.models[index] as Simulations['models'][number];
    if (model === 'abandoned' || model === 'stuck-pod') note(job, 'blocker', noForecast('stuck-behind', job));
    else if (model === 'overdue') note(job, 'blocker', noForecast('overdue-holder', job));
    else if (model === 'unknown') note(job, 'unknown', noForecast('little-history', job));
    else sampleCount.add(model);
  };

  /** Any job of the same second may go first. */
  const noteTied = (first: number): void => {
    for (let index = first + 1; jobs[index]?.createdAt === jobs[first]?.createdAt; index++) {
      if (simulated.models[index] !== 'abandoned') noteEnd(jobs[index] as Job, index);
    }
  };

  const forecastFor = (job: Job, index: number): StartForecast => {
    if (job.completedAt !== null) return noForecast('not-queued');
    const closed = closedQueueReason(job, input);
    if (closed) return noForecast(closed);
    if (input.stalled.has(job)) return noForecast('stalled');

    const range = rangeOf(simulated.startsOf(index));
    const never = range.p90 === Infinity;
    const ahead = { queue: aheadIn(lines.queue, job.queue), job: aheadIn(lines.job, job.name) };
    const gate = never ? simulated.heldAt(index) : null;
    const unknown = ahead.queue.unknown ?? (job.maxConcurrency > 0 ? ahead.job.unknown : null);
    const reason = (gate && ahead[gate].blocker) ?? (simulated.waited(index) ? unknown : null);
    if (reason) return reason;
    if (never) return noForecast(gate ? 'stuck-behind' : 'too-far');
    const samples = simulated.waited(index) ? sampleCount.count : runsBehindStart(job, input);
    return { kind: 'forecast', p10: range.p10, p50: range.p50, p90: range.p90, samples };
  };

  jobs.forEach((job, index) => isRunning(job) && noteEnd(job, index));
  const forecasts = new Map<Job, StartForecast>();
  for (const [index, job] of jobs.entries()) {
    if (index % JOBS_PER_SLICE === JOBS_PER_SLICE - 1) yield;
    if (jobs[index - 1]?.createdAt !== job.createdAt) noteTied(index);
    if (isRunning(job)) continue;
    const forecast = forecastFor(job, index);
    forecasts.set(job, forecast);
    if (forecast.kind === 'forecast') {
      noteEnd(job, index);
    } else if (forecast.why === 'stalled' || forecast.why === 'little-history') {
      note(job, 'unknown', noForecast(forecast.why, forecast.cause ?? job));
    } else if (forecast.why !== 'too-far') {
      note(job, 'blocker', forecast.cause ? forecast : noForecast('stuck-behind', job));
    }
  }
  return forecasts;
}

/** The finished runs that a start which waits for no other job rests on. */
function runsBehindStart(job: Job, history: RunHistory): number {
  return ownRuns(job, history.finishedRuns).count || runsShowingStarts(job, history);
}

/** Until a run has finished in the job's queue, or for a job in none anywhere, nothing shows that jobs start at all. */
export function runsShowingStarts(job: Job, { finishedRuns, otherRuns }: RunHistory): number {
  if (job.queue !== null) return queueRuns(job, finishedRuns).count;
  return ownRuns(job, finishedRuns).count || (otherRuns ? runsOf(otherRuns()).count : 0);
}

/** Whether the job's queue would refuse it even if it were empty. */
export function closedQueueReason(
  { queue }: Job,
  { capacityOf }: Pick<SimulationInput, 'capacityOf'>,
): 'queue-paused' | 'queue-undefined' | null {
  const reason = queue === null ? null : queueGate(capacityOf(queue), { running: 0, older: 0 });
  return reason === 'queue-paused' || reason === 'queue-undefined' ? reason : null;
}

function aheadIn(lines: Map<string | null, JobsAhead>, key: string | null): JobsAhead {
  let ahead = lines.get(key);
  if (!ahead) lines.set(key, (ahead = { blocker: null, unknown: null }));
  return ahead;
}

/** Counts the finished runs behind the jobs seen so far. */
class SampleCount {
  private readonly seen = new Set<Runs>();
  private readonly totals = { own: 0, borrowed: 0 };

  /** Borrowed runs mostly include the jobs' own, so the two are not added up. */
  get count(): number {
    return Math.max(this.totals.own, this.totals.borrowed);
  }

  add(model: RunModel): void {
    for (const kind of ['own', 'borrowed'] as const) {
      const runs = model[kind];
      if (!runs || this.seen.has(runs)) continue;
      this.seen.add(runs);
      this.totals[kind] += runs.count;
    }
  }
}
