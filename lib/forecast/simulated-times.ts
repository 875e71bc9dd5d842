import { type Range, sortIntoRange } from '@/lib/domain/quantiles';

let scratch = new Float64Array(0);

/** The range of one time for each simulation. The times keep their order. */
export function rangeOf(times: Float64Array): Range {
  if (scratch.length !== times.length) scratch = new Float64Array(times.length);
  scratch.set(times);
  return sortIntoRange(scratch);
}

/** The latest of several jobs' times, simulation by simulation. There must be at least one job. */
export const latestOf = (jobs: readonly Float64Array[]): Float64Array => combine(jobs, Math.max);

export const earliestOf = (jobs: readonly Float64Array[]): Float64Array => combine(jobs, Math.min);

function combine(jobs: readonly Float64Array[], pick: (a: number, b: number) => number): Float64Array {
  const picked = (jobs[0] as Float64Array).slice();
  for (const times of jobs) {
    for (let at = 0; at < picked.length; at++) picked[at] = pick(picked[at] as number, times[at] as number);
  }
  return picked;
}
