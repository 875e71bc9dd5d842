import type { Capacities } from '@/lib/admission/incremental-admission';
import { type Job, byAge, isPlankJob } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import { type TimeWindow, endOf, startOf } from '@/lib/domain/run-interval';
import { isOfLine } from './tried-limit';

export interface TrafficInput {
  /** The line's jobs, and those of the lines that they share. Any others are passed over. */
  readonly jobs: readonly Job[];
  readonly namespace: string;
  readonly line: LineRef;
  /** For a job's line, the capacities of the queues that its runs wait in. Without it no queue holds them back. */
  readonly capacityOf?: Capacities;
  readonly window: TimeWindow;
}

export interface Traffic {
  /** The line's jobs and those that share a limit with them. Oldest first; of one second, as they started. */
  readonly jobs: readonly Job[];
  /** Whether another limit can move the job: it is of the line, or in a queue that holds the line's runs back. */
  readonly isAffected: (job: Job) => boolean;
  /** Later than asked for if the window held too many jobs. */
  readonly window: TimeWindow;
  /** False if even that window held too many. */
  readonly complete: boolean;
}

/** The window is shortened until no more than this many jobs were created in it. */
export const MAX_ARRIVALS = 5000;
/** With the jobs that were already waiting or running when it began. */
export const MAX_JOBS = 20_000;

/** The jobs that waited or ran in the window, within the bound on work. */
export function trafficOf({ jobs, namespace, line, capacityOf, window }: TrafficInput): Traffic {
  const present = (job: Job, from: number): boolean => {
    const end = endOf(job);
    return job.createdAt <= window.to && (end > from || (end === from && startOf(job) === from));
  };
  const counted = (job: Job): boolean =>
    isPlankJob(job, namespace) && present(job, window.from) && waitedOrRan(job);

  const queues = new Set<string | null>();
  if (line.kind === 'job' && capacityOf) {
    for (const job of jobs) {
      if (job.queue === null || !isOfLine(job, line) || !counted(job)) continue;
      if ((capacityOf(job.queue) ?? 0) > 0) queues.add(job.queue);
    }
  }
  const isAffected = (job: Job): boolean => isOfLine(job, line) || queues.has(job.queue);

  let chosen: Job[] = [];
  const others: Job[] = [];
  const limited = new Set<string>();
  for (const job of jobs) {
    if (!isAffected(job)) {
      others.push(job);
    } else if (counted(job)) {
      chosen.push(job);
      if (job.maxConcurrency > 0) limited.add(job.name);
    }
  }
  for (const job of others) if (limited.has(job.name) && counted(job)) chosen.push(job);
  let { from } = window;

  if (chosen.length > MAX_ARRIVALS) {
    from = Math.max(from, creationTimes(chosen).at(-MAX_ARRIVALS) as number);
    chosen = chosen.filter((job) => present(job, from));
  }
  const complete = chosen.length <= MAX_JOBS;
  if (!complete) {
    // A vast backlog. Later jobs hardly affect earlier ones, so the oldest can be played alone.
    const last = creationTimes(chosen)[MAX_JOBS] as number;
    const older = chosen.filter((job) => job.createdAt < last);
    chosen = older.concat(chosen.filter((job) => job.createdAt === last)).slice(0, MAX_JOBS);
  }
  return { jobs: chosen.sort(byAgeThenStart), isAffected, window: { from, to: window.to }, complete };
}

/** Leaves out jobs that never took a place: those still scheduling, say. */
const waitedOrRan = (job: Job): boolean => startOf(job) !== null || endOf(job) > job.createdAt;

function creationTimes(jobs: readonly Job[]): Float64Array {
  const times = new Float64Array(jobs.length);
  jobs.forEach((job, index) => (times[index] = job.createdAt));
  return times.sort();
}

function byAgeThenStart(a: Job, b: Job): number {
  return a.createdAt - b.createdAt || (startOf(a) ?? Infinity) - (startOf(b) ?? Infinity) || byAge(a, b);
}
