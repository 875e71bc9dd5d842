import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '@/lib/domain/time';
import { churnAt } from './churn';
import { coresUsed, withFullBerth } from './full-berth';
import { LARGE } from './instance';
import { type Measure, atMost } from './measure';

const EVENTS_PER_SECOND = 5;

/** Each reading of the CPU is a scrape of the metrics, so this has one a minute, as a real Berth would. */
const coresWithNoViewer = (size: number): Promise<number> =>
  withFullBerth(size, async ({ berth, standIn, instance }) => {
    // Someone has looked before, so the indexes exist and are kept up to date.
    await Promise.all(['overview', 'lines', 'queues/queue-0'].map((path) => berth.json(`/api/v1/${path}`)));
    const stop = churnAt(EVENTS_PER_SECOND, instance, standIn);
    await sleep(20 * SECOND);
    return coresUsed(berth, 60 * SECOND).finally(stop);
  });

export async function run(): Promise<Measure[]> {
  const [large, small] = [await coresWithNoViewer(LARGE), await coresWithNoViewer(LARGE / 10)];
  const detail = `${large.toFixed(3)} beside ${small.toFixed(3)} cores`;
  return [atMost('CPU with no viewer, beside the same with a tenth of the jobs', large / small, 2, detail)];
}
