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
import { JOBS_PER_SLICE } from './start-forecasts';

/** A job ends at `endAt`, or as near to that as these bounds on its run time allow. */
interface Plan {
  /** Its place among the jobs of its second, from 0 to below 1. */
  readonly order: number;
  readonly endAt: number;
  readonly shortestMs: number;
  readonly longestMs: number;
}

/** How far a run may be stretched or shrunk so that it ends at its p50. */
const MAX_STRETCH = 1.5;

/**
 * The p50s of different jobs come from different simulations, so together they can break a limit. This plays the
 * gates once more, and ends each job as near to its p50 as its start allows.
 */
export function* typicalFuture(
  { jobs, now }: SimulationInput,
  simulated: Simulations,
  finishes: ReadonlyMap<string, FinishForecast>,
): Generator<void, Map<string, TimeWindow>> {
  const holderEnds = holderEndsOf(jobs, finishes);
  const planOf = (job: Job, index: number): Plan => {
    const finish = finishes.get(job.id);
    const p50 = finish?.kind === 'forecast' ? finish.p50 : rangeOf(simulated.endsOf(index)).p50;
    const free = { order: 0, endAt: holderEnds.get(job) ?? p50, shortestMs: 0, longestMs: Infinity };
    if (isRunning(job) || p50 === Infinity) return free;
    const starts = simulated.startsOf(index);
    const runMs = meanRunTime(starts, simulated.endsOf(index));
    const tied = [jobs[index - 1], jobs[index + 1]].some(
      (other) => other?.createdAt === job.createdAt && !isRunning(other),
    );
    if (tied) {
      // Tied jobs all have a p50 in the middle of the tie, where they cannot all end. The likeliest goes first.
      const waitMs = Math.min(mean(starts) - now, 1e6 * HOUR);
      return { ...free, order: waitMs / (waitMs + HOUR), shortestMs: runMs, longestMs: runMs };
    }
    const usualMs = (simulated.models[index] as RunModel).draw(0.5);
    return { ...free, shortestMs: Math.min(runMs, usualMs) / MAX_STRETCH, longestMs: runMs * MAX_STRETCH };
  };
  const plans: Plan[] = [];
  for (const [index, job] of jobs.entries()) {
    if (plans.push(planOf(job, index)) % JOBS_PER_SLICE === 0) yield;
  }

  const typical = new Map<string, TimeWindow>();
  simulated.playOnce(
    (index) => (plans[index] as Plan).order,
    (index, from) => {
      const { id } = jobs[index] as Job;
      const { endAt, shortestMs, longestMs } = plans[index] as Plan;
      const to = Math.max(from + shortestMs, Math.min(from + longestMs, endAt));
      if (finishes.get(id)?.kind === 'forecast') typical.set(id, { from, to });
      return to;
    },
  );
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
