import { type Job, byAge, isActive, isRunning } from '@/lib/domain/job';
import { jobLine } from '@/lib/domain/line';
import { endOf, heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { Periodic, QueuedRun } from './play-schedule';
import { type RunHistory, overdue, queueRuns } from './run-times';
import { runTimeBeyond, usualRunTime } from './usual-run-time';

/** A run that has just outlasted its record is given this much of its time again. */
const OVERRUN = 0.1;

/** The one run time that a schedule is drawn with. With nothing to go by, the job ends at once. */
function expectedRunMs(job: Job, history: RunHistory, now: number): number {
  const { finishedRuns, podRunningTimeoutMs } = history;
  const [own, ofQueue] = [finishedRuns(jobLine(job.name)), queueRuns(job, finishedRuns).jobs];
  const usual = usualRunTime(own, ofQueue);
  if (!isRunning(job)) return usual?.ms ?? 0;
  if (job.completedAt !== null) return Infinity;
  const elapsed = Math.max(0, now - heldSince(job));
  if (!usual) return elapsed;
  if (overdue(job, finishedRuns, now)) {
    const timeouts = [job.timeoutMs, job.podRunningTimeoutMs ?? podRunningTimeoutMs];
    return Math.min(...timeouts.map((timeout) => (timeout && timeout > elapsed ? timeout : Infinity)));
  }
  const beyond = runTimeBeyond(usual.basis === 'own' ? own : ofQueue, elapsed);
  return beyond ?? elapsed + Math.max(MINUTE, OVERRUN * elapsed);
}

/** A running or waiting job, as a schedule begins with it. */
export const asQueuedRun = (job: Job, history: RunHistory, now: number): QueuedRun => ({
  name: job.name,
  maxConcurrency: job.maxConcurrency,
  createdAt: job.createdAt,
  startedAt: isRunning(job) ? heldSince(job) : null,
  runMs: expectedRunMs(job, history, now),
  abandoned: job.completedAt !== null,
});

/** The run that Horologium goes by: the newest of the name that is a periodic. `inQueue` has the queue's active runs. */
export function lastRunAmong(
  runs: readonly Job[],
  inQueue: ReadonlyMap<Job, QueuedRun>,
  history: RunHistory,
  now: number,
): Periodic['lastRun'] {
  const last = runs
    .filter(({ type }) => type === 'periodic')
    .sort(byAge)
    .at(-1);
  if (!last) return null;
  const { createdAt, completedAt } = last;
  // Horologium goes by the completion time alone, whatever the state.
  if (completedAt !== null || !isActive(last)) return { createdAt, completedAt: completedAt ?? endOf(last) };
  const { startedAt, runMs } = asQueuedRun(last, history, now);
  return inQueue.get(last) ?? { createdAt, completedAt: (startedAt ?? now) + runMs };
}
