import { oncePer } from '@/lib/domain/collections';
import { type Job, isRunning } from '@/lib/domain/job';
import { type LineRef, jobLine, queueLine } from '@/lib/domain/line';
import { heldSince, runTimeOf } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import { mix } from './hash';
import { quantile } from '@/lib/domain/quantiles';

/** The finished runs of one job or one queue. Failures and aborts count: they free a slot too. */
export class Runs {
  /** Changes when the runs do, whatever their order. */
  digest = 0;
  anySucceeded = false;
  private readonly durations: number[] = [];
  private inOrder: Float64Array | null = null;
  private error: number | null = null;

  get count(): number {
    return this.durations.length;
  }

  get sorted(): Float64Array {
    return (this.inOrder ??= new Float64Array(this.durations).sort());
  }

  /** The standard error of the mean, as a share of it: how far these runs may be from the job's true ones. */
  get relativeError(): number {
    if (this.error !== null) return this.error;
    const { sorted, count } = this;
    const mean = sorted.reduce((sum, ms) => sum + ms, 0) / count;
    const variance = sorted.reduce((sum, ms) => sum + (ms - mean) ** 2, 0) / (count - 1);
    return (this.error = Math.sqrt(variance / count) / mean || 0);
  }

  add(duration: number, succeeded: boolean): void {
    this.durations.push(duration);
    this.digest = (this.digest + mix(succeeded ? 1 : 2, duration)) | 0;
    this.anySucceeded ||= succeeded;
  }
}

/** Gives Plank's finished jobs of a line. The array must stay the same object until those jobs change. */
export type FinishedRuns = (line: LineRef) => readonly Job[];

const NO_RUNS = new Runs();
/** A short job is not overdue for the time that it takes to get a node. */
const OVERDUE_MARGIN = 30 * MINUTE;

export const runsOf = oncePer((finished: readonly Job[]): Runs => {
  const runs = new Runs();
  for (const job of finished) {
    const duration = runTimeOf(job);
    if (duration !== null) runs.add(duration, job.state === 'success');
  }
  return runs;
});

export const ownRuns = ({ name }: Job, finishedRuns: FinishedRuns): Runs =>
  runsOf(finishedRuns(jobLine(name)));

export const queueRuns = ({ queue }: Job, finishedRuns: FinishedRuns): Runs =>
  queue === null ? NO_RUNS : runsOf(finishedRuns(queueLine(queue)));

/** For a running job that has run far longer than any before it, what the others took. */
export function overdue(
  job: Job,
  finishedRuns: FinishedRuns,
  now: number,
): { usualMs: number; longestMs: number } | null {
  if (!isRunning(job)) return null;
  const own = ownRuns(job, finishedRuns);
  const queue = queueRuns(job, finishedRuns);
  // Early failures say little of how long a full run takes.
  const runs = own.anySucceeded || longestOf(own) >= longestOf(queue) ? own : queue;
  if (runs.count === 0) return null;
  const longestMs = longestOf(runs);
  // The fewer the runs, the less their longest proves.
  const allowed = Math.max(longestMs * (1.5 + 3 / runs.count), longestMs + OVERDUE_MARGIN);
  return now - heldSince(job) > allowed ? { usualMs: quantile(runs.sorted, 0.5), longestMs } : null;
}

const longestOf = (runs: Runs): number => runs.sorted.at(-1) ?? -Infinity;
