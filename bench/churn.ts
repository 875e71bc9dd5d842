import { groupBy } from '@/lib/domain/collections';
import { type Job, byAge, isFinished, isRunning, isWaiting } from '@/lib/domain/job';
import { type Instance, finished, started } from './instance';
import type { StandIn } from './stand-in';

/**
 * Emits one ProwJob event a step, for ever. In each queue in turn a job ends, the next starts, one arrives and one is
 * swept. Pods come and go with them. `onStart` hears of each start, just before it is sent.
 */
export function* churn(
  { jobs, arrive }: Instance,
  standIn: StandIn,
  onStart?: (job: Job) => void,
): Generator<void, never> {
  const lines = [...groupBy(jobs.toSorted(byAge), (job) => job.queue)].map(([queue, own]) => ({
    queue,
    waiting: own.filter(isWaiting),
    running: own.filter(isRunning),
    done: own.filter(isFinished),
  }));
  for (;;) {
    for (const { queue, waiting, running, done } of lines) {
      done.push(finished(running.shift() as Job, Date.now()));
      yield standIn.emit('MODIFIED', done.at(-1) as Job);
      standIn.pods?.emit('DELETED', done.at(-1) as Job);
      waiting.push(arrive(queue, Date.now()));
      yield standIn.emit('ADDED', waiting.at(-1) as Job);
      running.push(started(waiting.shift() as Job, Date.now()));
      standIn.pods?.emit('ADDED', running.at(-1) as Job);
      onStart?.(running.at(-1) as Job);
      yield standIn.emit('MODIFIED', running.at(-1) as Job);
      yield standIn.emit('DELETED', done.shift() as Job);
    }
  }
}

/** Keeps up a steady rate of events until the returned function is called. */
export function churnAt(
  perSecond: number,
  instance: Instance,
  standIn: StandIn,
  onStart?: (job: Job) => void,
): () => void {
  const events = churn(instance, standIn, onStart);
  const began = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    for (; sent < ((performance.now() - began) * perSecond) / 1000; sent++) events.next();
  }, 10);
  return () => clearInterval(timer);
}
