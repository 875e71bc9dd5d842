import { admit } from '@/lib/admission/admit';
import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import type { LineRef } from '@/lib/domain/line';
import type { Range } from '@/lib/domain/quantiles';
import { MINUTE } from '@/lib/domain/time';
import {
  type ForecastInput,
  type ForecastTask,
  type GroupForecast,
  forecastTask,
} from '@/lib/forecast/forecast';
import { groupOfJob, groupOfLine } from '@/lib/forecast/groups';
import type { FinishedRuns } from '@/lib/forecast/run-times';
import type { StartForecast } from '@/lib/forecast/start-forecasts';
import { JobIndex } from '@/lib/domain/job-index';
import { finishedRunsIn } from '@/lib/history/finished-runs';
import { runToEnd } from '@/lib/forecast/simulate';
import { NOW, finishedJob, minutesAgo, runningJob, waitingJob } from './builders';

/** Unless told otherwise, the jobs built here are runs of `e2e` in the queue `gpu`. */
const GPU = { name: 'e2e', queue: 'gpu' };

export const waiter = (id: string, minutes: number, fields: Partial<Job> = {}): Job =>
  waitingJob(id, { ...GPU, createdAt: minutesAgo(minutes), ...fields });

export const holder = (id: string, minutes: number, fields: Partial<Job> = {}): Job =>
  runningJob(id, { ...GPU, startedAt: minutesAgo(minutes), ...fields });

/** Finished runs that took the minutes given. */
export function pastRuns(minutes: readonly number[], fields: Partial<Job> = {}): Job[] {
  const completedAt = minutesAgo(600);
  return minutes.map((taken, index) =>
    finishedJob(`past-${fields.name}-${fields.queue}-${index}`, {
      ...GPU,
      startedAt: completedAt - taken * MINUTE,
      completedAt,
      ...fields,
    }),
  );
}

export const times = (count: number, minutes: number): number[] => Array<number>(count).fill(minutes);

export function finishedRunsAmong(jobs: readonly Job[], namespace = 'ci'): FinishedRuns {
  // Past runs that are built in several calls can share an id, which would make them one job.
  const seen = new Map<string, number>();
  const distinct = (job: Job): Job => {
    const copies = seen.get(job.id) ?? 0;
    seen.set(job.id, copies + 1);
    return copies === 0 ? job : { ...job, id: `${job.id}-copy-${copies}` };
  };
  const index = new JobIndex();
  jobs.forEach((job, at) => job.namespace === namespace && index.set(String(at), distinct(job)));
  return finishedRunsIn(index);
}

export function forecastInput(jobs: readonly Job[], limits: Limits, now = NOW): ForecastInput {
  const finishedRuns = finishedRunsAmong(jobs, limits.namespace);
  return { admission: admit(jobs, limits, now).admission, finishedRuns, now };
}

/** A task for each group that has a waiting job. */
export function forecastTasks(input: ForecastInput): ForecastTask[] {
  const { admission } = input;
  const groups = new Set(admission.lines.all.waiting.map((job) => groupOfJob(admission, job)));
  return [...groups].map((group) => forecastTask(input, group));
}

export function forecastsFor(input: ForecastInput): Map<string, StartForecast> {
  return new Map(forecastTasks(input).flatMap((task) => [...runToEnd(task.run()).starts]));
}

export const forecastOfJob = (input: ForecastInput, job: Job): GroupForecast =>
  runToEnd(forecastTask(input, groupOfJob(input.admission, job)).run());

export const forecastOfLine = (input: ForecastInput, line: LineRef): GroupForecast =>
  runToEnd(forecastTask(input, groupOfLine(input.admission, line)).run());

/** A range as its p10, p50 and p90 in whole minutes from now. */
export const inMinutes = ({ p10, p50, p90 }: Range): number[] =>
  [p10, p50, p90].map((time) => Math.round((time - NOW) / MINUTE));
