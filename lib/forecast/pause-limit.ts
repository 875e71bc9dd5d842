import type { LineStatus } from '@/lib/admission/line-status';
import { Heap } from '@/lib/domain/heap';
import type { Job } from '@/lib/domain/job';
import { quantile } from '@/lib/domain/quantiles';
import { type TimeWindow, endOf, runTimeOf } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { FinishRange } from './finish-forecasts';
import { SIMULATIONS } from './forecast';
import { mix, toFraction } from './hash';
import { anyRunTime } from './run-model';
import { runsOf } from './run-times';

// A job's limit cannot be paused. Its trigger can be stopped, and every run that exists by then still takes its turn.

/** Before a distant maintenance, this many runs are played to build up a backlog. Earlier ones count as their mean. */
const WARM_UP_RUNS = 200;

/** The p90 of the time from a run's creation to its end. It shows bursts, and waits for a queue as well. */
export function usualTurnaround(finished: readonly Job[]): number {
  const ran = finished.filter((job) => runTimeOf(job) !== null);
  return quantile(Float64Array.from(ran, (job) => endOf(job) - job.createdAt).sort(), 0.9);
}

/**
 * For one round, when the first run is created that would end after the window. Runs come as a Poisson process, and
 * wait behind the active ones. It is -Infinity if an active run ends too late, and Infinity if none does by then.
 */
export function firstLateRunOf(
  { capacity }: LineStatus,
  finished: readonly Job[],
  active: readonly FinishRange[],
  window: TimeWindow,
  longestMs: number,
): (round: number) => number {
  const runs = runsOf(finished);
  // With no active run to take the limit from, new runs are taken to have that of the last one.
  const limit = active.length > 0 ? capacity : finished.at(-1)?.maxConcurrency;
  const slots = limit && limit > 0 ? limit : Infinity;
  const meanMs = Math.max(MINUTE, runs.sorted.reduce((sum, ms) => sum + ms, 0) / runs.count);
  const since = finished.reduce((first, job) => Math.min(first, job.createdAt), window.from - meanMs);
  const rate = (runs.count + active.length) / (window.from - since);
  const load = (rate * meanMs) / slots;

  return (round) => {
    const at = round % SIMULATIONS;
    const ends = Float64Array.from(active, ({ ends }) => ends[at] as number).sort();
    const lastEnd = ends.at(-1) ?? window.from;
    if (lastEnd > window.to) return -Infinity;
    const lastStart = active.reduce((last, { starts }) => Math.max(last, starts[at] as number), window.from);

    // If more work arrives than the slots can do, the backlog reaches the maintenance long before the clock does.
    const reach = (window.to - lastEnd) / Math.max(1, load);
    const skipped = Math.max(0, reach - longestMs - WARM_UP_RUNS / rate);
    const freeAt = new Heap();
    for (const end of ends.slice(-slots)) freeAt.push(end + skipped * load, 0);
    while (load > 1 && freeAt.size < slots) freeAt.push(window.from + skipped * load, 0);

    for (let created = window.from + skipped, draw = 0; ; draw += 2) {
      created -= Math.log(1 - toFraction(mix(round + 1, draw))) / rate;
      if (created >= window.to) return Infinity;
      const isFull = freeAt.size >= slots;
      const start = Math.max(created, lastStart, isFull ? freeAt.firstKey : created);
      const end = start + Math.min(longestMs, anyRunTime(runs, toFraction(mix(round + 1, draw + 1))));
      if (end > window.to) return created;
      if (isFull) freeAt.pop();
      freeAt.push(end, 0);
    }
  };
}
