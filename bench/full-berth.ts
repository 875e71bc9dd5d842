import { setTimeout as sleep } from 'node:timers/promises';
import { type Job, isFinished, isRunning } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import type { Served } from '../e2e/support/berth';
import { type Instance, instanceOf } from './instance';
import { type StandIn, metricOf, withBerth } from './stand-in';

export const DECK_REFRESH_MS = 30 * SECOND;
export const BUSY_EVENTS_PER_SECOND = 50;

export interface FullBerth {
  readonly berth: Served;
  readonly standIn: StandIn;
  readonly instance: Instance;
}

const onOwnCluster = (job: Job): Job => ({ ...job, cluster: 'default' });

/** The share of a core that Berth uses over a time. */
export async function coresUsed(berth: Served, ms: number): Promise<number> {
  const read = async (): Promise<[number, number]> => [
    await metricOf(berth, 'process_cpu_seconds_total'),
    performance.now(),
  ];
  const before = await read();
  await sleep(ms);
  const after = await read();
  return (after[0] - before[0]) / ((after[1] - before[1]) / SECOND);
}

/** Runs Berth with history and pods on, once it has stored its first list. One job in twenty has a pod. */
export function withFullBerth<Result>(
  size: number,
  work: (full: FullBerth) => Promise<Result>,
  options?: { oneLine: boolean },
): Promise<Result> {
  const generated = instanceOf(size, Date.now(), options);
  const jobs = generated.jobs.map(onOwnCluster);
  const instance: Instance = {
    ...generated,
    jobs,
    arrive: (...given) => onOwnCluster(generated.arrive(...given)),
  };
  // Sinker keeps the pods of finished jobs for a while.
  const pods = [...jobs.filter(isRunning), ...jobs.filter(isFinished)].slice(0, size / 20);
  const settleAndWork = async (berth: Served, standIn: StandIn): Promise<Result> => {
    while ((await coresUsed(berth, 3 * SECOND)) > 0.2);
    return work({ berth, standIn, instance });
  };
  return withBerth(instance, settleAndWork, { pods });
}
