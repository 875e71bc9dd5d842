import { type Range, rangeOfSorted } from '@/lib/domain/quantiles';

let sorted = new Float64Array(0);

/** The range of one time for each simulation. The times keep their order. */
export function rangeOf(times: Float64Array): Range {
  if (sorted.length !== times.length) sorted = new Float64Array(times.length);
  sortInto(sorted, times);
  return rangeOfSorted(sorted);
}

/** An insertion sort, which for so few values is faster than the built-in one. */
function sortInto(target: Float64Array, times: Float64Array): void {
  for (let next = 0; next < times.length; next++) {
    const time = times[next] as number;
    let at = next;
    for (; at > 0 && (target[at - 1] as number) > time; at--) target[at] = target[at - 1] as number;
    target[at] = time;
  }
}

/** The latest of several jobs' times, simulation by simulation. There must be at least one job. */
export const latestOf = (jobs: readonly Float64Array[]): Float64Array => combine(jobs, 'latest');

export const earliestOf = (jobs: readonly Float64Array[]): Float64Array => combine(jobs, 'earliest');

function combine(jobs: readonly Float64Array[], pick: 'earliest' | 'latest'): Float64Array {
  const picked = (jobs[0] as Float64Array).slice();
  for (const times of jobs) {
    for (let at = 0; at < picked.length; at++) {
      const time = times[at] as number;
      const best = picked[at] as number;
      if (pick === 'latest' ? time > best : time < best) picked[at] = time;
    }
  }
  return picked;
}
