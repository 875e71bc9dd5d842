import type { Job } from '@/lib/domain/job';
import type { Range } from '@/lib/domain/quantiles';
import type { RunModel } from './run-model';
import { overdue } from './run-times';
import type { NoEnd, Simulations } from './simulate';
import { latestOf, rangeOf } from './simulated-times';
import { type SimulationInput, elapsedOf } from './simulation-input';
import { type NoForecast, type NoForecastReason, noForecast } from './start-forecasts';
import { pastTimeoutBy } from './timeouts';

export interface FinishRange extends Range {
  readonly kind: 'forecast';
  /** How many finished runs it rests on. */
  readonly samples: number;
  /** The job has never succeeded, and its run time is drawn mostly from the runs of other jobs. */
  readonly borrowed: boolean;
  /** The job's start in each simulation. */
  readonly starts: Float64Array;
  /** Its end in each simulation. They are all finite, and line up with those of any other job. */
  readonly ends: Float64Array;
}

export type FinishForecast = FinishRange | NoForecast;

const WHY_NO_END: Record<NoEnd, NoForecastReason> = {
  abandoned: 'not-queued',
  overdue: 'overdue',
  'stuck-pod': 'stuck-pod',
  unknown: 'little-history',
};

/** The finish of a running job, or of a waiting one whose start has a forecast that rests on `startSamples` runs. */
export function finishForecastOf(
  input: SimulationInput,
  simulated: Simulations,
  index: number,
  startSamples: number,
): FinishForecast {
  const job = input.jobs[index] as Job;
  const model = simulated.models[index] as RunModel | NoEnd;
  const goesByRuns = model !== 'abandoned' && !input.podEndOf?.(job);
  if (goesByRuns && pastTimeoutBy(job, input, elapsedOf(job, input.now)) >= 0) {
    return noForecast('past-timeout');
  }
  if (typeof model === 'string') return noForecast(WHY_NO_END[model]);
  if (goesByRuns && overdue(job, input.finishedRuns, input.now)) return noForecast('overdue');
  const ends = withoutInfinity(simulated.endsOf(index));
  const { p10, p50, p90 } = rangeOf(ends);
  const samples = Math.max(startSamples, model.own.count, model.borrowed?.count ?? 0);
  const borrowed = model.own.passed.length === 0 && model.borrowed !== null && model.borrowed !== model.own;
  return { kind: 'forecast', p10, p50, p90, samples, borrowed, starts: simulated.startsOf(index), ends };
}

/** A job with a forecast may still never start in a few simulations. Those count as its latest end. */
function withoutInfinity(ends: Float64Array): Float64Array {
  if (!ends.includes(Infinity)) return ends;
  const latest = Math.max(...ends.filter(Number.isFinite));
  return ends.map((end) => Math.min(end, latest));
}

/** When the last of one or more jobs ends, and which of them is most often the last. */
export function lastFinishOf(finishes: readonly { id: string; finish: FinishRange }[]): {
  range: Range;
  lastId: string;
} {
  const latest = latestOf(finishes.map(({ finish }) => finish.ends));
  const last = finishes
    .map(({ id, finish }) => ({ id, times: finish.ends.filter((end, at) => end === latest[at]).length }))
    .reduce((a, b) => (b.times > a.times || (b.times === a.times && b.id < a.id) ? b : a));
  return { range: rangeOf(latest), lastId: last.id };
}
