import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Job } from '@/lib/domain/job';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import { SeededRandom } from '@/lib/sources/demo/seeded-random';
import { pullRefs, waitingJob } from '@/lib/testing/builders';
import { prowJobOf } from './prow-job';

export const LARGE = 100_000;
const CAPACITY = 10;
const NAMES_PER_QUEUE = 8;

export interface Instance {
  readonly jobs: Job[];
  readonly queues: readonly string[];
  readonly config: string;
  /** A new waiting job. */
  readonly arrive: (queue: string, createdAt: number) => Job;
}

export const started = (job: Job, startedAt: number): Job => {
  const buildId = String(BigInt(Math.floor(startedAt)) * 1_000_003n);
  const url = `https://deck.example.org/view/gs/test-results/pr-logs/pull/${job.name}/${buildId}`;
  return { ...job, state: 'pending', startedAt, buildId, url, description: 'Job triggered.' };
};

export const finished = (job: Job, completedAt: number): Job => ({
  ...job,
  state: 'success',
  completedAt,
  description: 'Job succeeded.',
});

/** A seeded Prow: a tenth of its jobs wait, a fiftieth run, a tenth are hidden, and it has a full queue for every 500 jobs. */
export function instanceOf(size: number, now: number, { oneLine = false } = {}): Instance {
  const random = new SeededRandom(size);
  const queues = Array.from({ length: size / 500 }, (_, index) => `queue-${index}`);
  const arrive = (queue: string, createdAt: number): Job => {
    const kind = random.below(NAMES_PER_QUEUE);
    const hidden = random.below(10) === 0;
    return waitingJob(random.uuid(), {
      uid: random.uuid(),
      name: `pull-ci-acme-${queue}-${hidden ? 'private' : 'main'}-e2e-suite-${kind}`,
      hidden,
      type: 'presubmit',
      cluster: `build0${random.below(9)}`,
      queue,
      maxConcurrency: kind === 0 ? CAPACITY / 2 : 0,
      createdAt: Math.floor(createdAt / SECOND) * SECOND,
      refs: pullRefs(`acme/${queue}`, 1 + random.below(2000)),
    });
  };
  const jobs = Array.from({ length: size }, (_, index): Job => {
    const queue = queues[index % queues.length] as string;
    if (index < size / 10) return arrive(oneLine ? 'queue-0' : queue, now - random.between(0, 3 * HOUR));
    if (index < size / 10 + size / 50) {
      return started(
        arrive(queue, now - random.between(3 * HOUR, 4 * HOUR)),
        now - random.between(0, 30 * MINUTE),
      );
    }
    const job = arrive(queue, now - random.between(5 * HOUR, 2 * DAY));
    const startedAt = job.createdAt + random.below(3 * HOUR);
    return finished(started(job, startedAt), startedAt + random.between(20 * MINUTE, 100 * MINUTE));
  });
  const capacities = [...queues, 'probe'].map((queue) => `    ${queue}: ${CAPACITY}\n`).join('');
  const config = `prowjob_namespace: ci\nsinker:\n  max_prowjob_age: 48h\nplank:\n  job_queue_capacities:\n${capacities}`;
  return { jobs, queues, config, arrive };
}

export async function inScratch<Result>(work: (dir: string) => Promise<Result> | Result): Promise<Result> {
  const dir = mkdtempSync(join(tmpdir(), 'berth-bench-'));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Writes `jobs.json` and `config.yaml`. */
export function saveInstance({ jobs, config }: Pick<Instance, 'jobs' | 'config'>, dir: string): void {
  const file = openSync(join(dir, 'jobs.json'), 'w');
  writeSync(file, '{"apiVersion":"v1","items":[');
  jobs.forEach((job, index) => writeSync(file, (index > 0 ? ',' : '') + JSON.stringify(prowJobOf(job))));
  writeSync(file, '],"kind":"List"}');
  closeSync(file);
  writeFileSync(join(dir, 'config.yaml'), config);
}
