import { setTimeout as sleep } from 'node:timers/promises';
import type { ClusterList } from '@/lib/api/clusters';
import { type Job, isFinished, isRunning } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import { eventually } from '../e2e/support/berth';
import { type Instance, LARGE, instanceOf } from './instance';
import { type Measure, atMost, median } from './measure';
import { podOf } from './pod';
import { megabytesOf, withBerth } from './stand-in';

const PODS = 5000;
const ROUNDS = 3;
const SAMPLES = 10;

/** The resident memory of a new Berth that has loaded everything, while someone keeps the overview open. */
function residentMegabytes(instance: Instance, pods?: readonly Job[]): Promise<number> {
  // A hidden job is counted under no cluster.
  const running = instance.jobs.filter((job) => isRunning(job) && !job.hidden).length;
  return withBerth(
    instance,
    async (berth) => {
      await eventually(async () => {
        const { items } = (await berth.json('/api/v1/clusters')) as ClusterList;
        return !pods || items[0]?.pods?.testing === running;
      });
      const samples: number[] = [];
      while (samples.length < SAMPLES) {
        await Promise.all(['overview?omit=queues', 'lines'].map((path) => berth.json(`/api/v1/${path}`)));
        await sleep(2 * SECOND);
        samples.push(await megabytesOf(berth, 'process_resident_memory_bytes'));
      }
      return median(samples);
    },
    { pods },
  );
}

export async function run(): Promise<Measure[]> {
  const generated = instanceOf(LARGE, Date.now());
  const jobs = generated.jobs.map((job) => ({ ...job, cluster: 'default' }));
  const instance = { ...generated, jobs };
  // Sinker keeps the pods of finished jobs for a while.
  const pods = [...jobs.filter(isRunning), ...jobs.filter(isFinished)].slice(0, PODS);
  const [without, watching]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    without.push(await residentMegabytes(instance));
    watching.push(await residentMegabytes(instance, pods));
  }
  const size = (JSON.stringify(podOf(pods[0] as Job)).length / 1000).toFixed(1);
  const detail = `${watching.join(', ')} MB with pods of ${size} KB, and ${without.join(', ')} MB without`;
  return [
    atMost('resident memory with 5,000 pods, beside none', median(watching) / median(without), 1.1, detail),
  ];
}
