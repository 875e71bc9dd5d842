import { groupBy } from '@/lib/domain/collections';
import { type Job, isRunning } from '@/lib/domain/job';
import { lineKey } from '@/lib/domain/line';
import { PLANK_RECHECK, type TimeWindow } from '@/lib/domain/run-interval';
import { HOUR } from '@/lib/domain/time';
import type { FinishForecast } from './finish-forecasts';
import type { RunModel } from './run-model';
import { mainLineOf } from './run-times';
import type { Simulations } from './simulate';
import { rangeOf } from './simulated-times';
import type { SimulationInput } from './simulation-input';

/** How far a run may be stretched or shrunk so that it ends at its p50. */
const MAX_STRETCH = 1.5;

/**
 * The p50s of different jobs come from different simulations, so together they can break a limit. This plays the
 * gates once more, and ends each job as near to its p50 as its start allows.
 */
export function typicalFuture(
  { jobs, now }: SimulationInput,
  simulated: Simulations,
  finishes: ReadonlyMap<string, FinishForecast>,
): Map<string, TimeWindow> {
  const isTied = (index: number): boolean =>
    [index - 1, index + 1].some((other) => {
      const job = jobs[other];
      return job !== undefined && job.createdAt === jobs[index]?.createdAt && !isRunning(job);
    });
  const likeliestFirst = (index: number): number => {
    const wait = isTied(index) ? mean(simulated.startsOf(index)) - now : 0;
    return wait < Infinity ? wait / (wait + HOUR) : 1 - 1e-6;
  };

  const holderEnds = holderEndsOf(jobs, finishes);
  const typical = new Map<string, TimeWindow>();
  simulated.playOnce(likeliestFirst, (index, from) => {
    const job = jobs[index] as Job;
    const finish = finishes.get(job.id);
    const known = finish?.kind === 'forecast' ? finish : null;
    let to = holderEnds.get(job) ?? known?.p50 ?? rangeOf(simulated.endsOf(index)).p50;
    if (to < Infinity && !isRunning(job)) {
      const runMs = meanRunTime(simulated.startsOf(index), simulated.endsOf(index));
      const shortest = Math.min(runMs, (simulated.models[index] as RunModel).draw(0.5)) / MAX_STRETCH;
      // Tied jobs all have a p50 in the middle of the tie, where they cannot all end.
      to = from + (isTied(index) ? runMs : Math.max(shortest, Math.min(runMs * MAX_STRETCH, to - from)));
    }
    if (known) typical.set(job.id, { from, to });
    return to;
  });
  return typical;
}

/**
 * The first of several slots frees sooner than any one holder's p50. So where jobs wait, a holder ends halfway
 * between its own p50 and that of the start which its slot makes room for.
 */
function holderEndsOf(jobs: readonly Job[], finishes: ReadonlyMap<string, FinishForecast>): Map<Job, number> {
  const ends = new Map<Job, number>();
  const forecast = jobs.flatMap((job) => {
    const finish = finishes.get(job.id);
    return finish?.kind === 'forecast' ? { job, finish } : [];
  });
  for (const line of groupBy(forecast, ({ job }) => lineKey(mainLineOf(job))).values()) {
    const holders = line.filter(({ job }) => isRunning(job)).sort((a, b) => a.finish.p50 - b.finish.p50);
    const next = line.filter(({ job }) => !isRunning(job));
    holders.slice(0, next.length).forEach(({ job, finish }, rank) => {
      const start = rangeOf((next[rank] as (typeof next)[number]).finish.starts).p50 - PLANK_RECHECK / 2;
      ends.set(job, (finish.p50 + Math.max(finish.p10, Math.min(finish.p50, start))) / 2);
    });
  }
  return ends;
}

const mean = (times: Float64Array): number => times.reduce((sum, time) => sum + time, 0) / times.length;

/** Over the simulations in which the job started. */
function meanRunTime(starts: Float64Array, ends: Float64Array): number {
  let sum = 0;
  let count = 0;
  for (let at = 0; at < ends.length; at++) {
    if (ends[at] === Infinity) continue;
    sum += (ends[at] as number) - (starts[at] as number);
    count++;
  }
  return sum / count;
}
