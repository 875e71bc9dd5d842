import { execFileSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Libsql from 'libsql';
import { chunksOf } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { rewind } from '@/lib/domain/rewind';
import { DAY, HOUR, MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import { parseLocation } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import { SeededRandom } from '@/lib/sources/demo/seeded-random';
import { NOW, pullRefs, waitingJob } from '@/lib/testing/builders';
import { type Served, eventually, serveBerth } from '../e2e/support/berth';
import { finished, inScratch, saveInstance, started } from './instance';
import { type Measure, atMost, median } from './measure';

const DAYS = 100;
const RUNS_A_DAY = 20_000;
const JOB_NAMES = 3000;
const QUEUES = Array.from({ length: 20 }, (_, at) => `queue-${at}`);
const ROUNDS = 7;
const CONFIG = `prowjob_namespace: ci
sinker: { max_prowjob_age: 24h }
deck: { hidden_repos: [acme/repo-3] }
plank: { job_queue_capacities: { ${QUEUES.map((queue) => `${queue}: 100`).join(', ')} } }`;

/** A few jobs run often and most seldom. A third wait in queues, of which the first has a tenth of all runs. */
function runsOfDay(daysAgo: number): Job[] {
  const random = new SeededRandom(daysAgo);
  const inSeconds = (ms: number): number => Math.floor(ms / SECOND) * SECOND;
  const runs = Array.from({ length: RUNS_A_DAY }, () => {
    const kind = Math.floor(JOB_NAMES * random.between(0, 1) ** 2);
    const queue = kind % 10 === 0 ? 'queue-0' : kind % 4 === 1 ? `queue-${1 + (kind % 19)}` : null;
    const job = waitingJob(random.uuid(), {
      uid: random.uuid(),
      name: `pull-ci-acme-repo-${kind % 300}-main-e2e-suite-${kind}`,
      type: 'presubmit',
      cluster: `build0${kind % 9}`,
      queue,
      maxConcurrency: kind % 15 === 7 ? 10 : 0,
      createdAt: inSeconds(NOW - daysAgo * DAY - random.between(0, DAY)),
      refs: pullRefs(`acme/repo-${kind % 300}`, 1 + random.below(5000)),
    });
    const startedAt =
      job.createdAt + inSeconds(queue ? random.between(0, 1) ** 4 * 2 * HOUR : random.below(5000));
    const run = finished(
      started(job, startedAt),
      startedAt + inSeconds(random.between(2 * MINUTE, 2 * HOUR)),
    );
    return random.chance(0.1) ? { ...run, state: 'aborted' } : run;
  });
  return rewind(runs, NOW);
}

async function fill(file: string, days: number): Promise<void> {
  const store = new SqlStore({ location: parseLocation(file), writable: true, lockWaitMs: SECOND });
  for (let day = days - 1; day >= 0; day--) {
    for (const jobs of chunksOf(runsOfDay(day), 5000))
      await store.write({ sightings: jobs.map((job) => ({ job, seenAt: NOW, last: true })) });
  }
  await store.write({ spans: [{ kind: 'watched', partial: false, from: NOW - days * DAY, to: NOW }] });
  while (await store.maintain(NOW, null));
  await store.close();
}

async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Each round asks something a little different, so that no answer comes from a cache. */
const QUESTIONS = {
  history: (round: number) => `queues/queue-0/history?hours=${90 * 24 - round}`,
  rewind: (round: number, days: number) =>
    `queues/queue-0?at=${toTimestamp(NOW - (days * DAY) / 2 - round * MINUTE)}`,
  report: (round: number) => `report?by=job&since=${toTimestamp(NOW - 30 * DAY + round * MINUTE)}`,
};

type Costs = Record<keyof typeof QUESTIONS | 'megabytes' | 'longestProbe', number>;

async function ask(berth: Served, question: string): Promise<void> {
  const { error } = await berth.json(`/api/v1/${question}`);
  if (error) throw new Error(`${question}: ${error.message}`);
}

async function costsOf(dir: string, history: string, days: number): Promise<Costs> {
  const flags = ['--prowjobs', 'jobs.json', '--config-path', 'config.yaml', '--history', history];
  const berth = await serveBerth(flags, { cwd: dir });
  try {
    await eventually(async () => (await berth.json('/api/v1/changes')).history.state !== 'unavailable');
    await (await fetch(berth.url)).text();
    // The store is first given all of the list's jobs again, as at every start.
    await sleep(20 * SECOND);
    let [longestProbe, asking] = [0, true];
    const probing = (async () => {
      for (; asking; await sleep(20))
        longestProbe = Math.max(longestProbe, await timed(() => fetch(`${berth.url}/healthz`)));
    })();
    const costs: Record<string, number> = {};
    for (const [name, question] of Object.entries(QUESTIONS)) {
      const times: number[] = [];
      for (let round = 0; round < ROUNDS; round++)
        times.push(await timed(() => ask(berth, question(round, days))));
      costs[name] = median(times);
    }
    asking = false;
    await probing;
    const megabytes = Number(execFileSync('ps', ['-o', 'rss=', '-p', String(berth.child.pid)])) / 1024;
    return { ...costs, megabytes, longestProbe } as Costs;
  } finally {
    await berth.stop();
  }
}

async function bareGroupBy(file: string): Promise<number> {
  const database = new Libsql(file);
  // The bounds on lifetime and creation let it use the index. It has no percentiles, and no period before.
  const statement = database.prepare(`
    select job, count(*), sum(started_at - created_at), max(started_at - created_at), sum(ended_at - started_at)
    from berth_runs
    where lifetime in (0, 1, 2, 3) and created_at >= ? and started_at >= ?
    group by job`);
  const times: number[] = [];
  for (let round = 0; round < 3; round++)
    times.push(await timed(() => statement.all(NOW - 31 * DAY, NOW - 30 * DAY)));
  database.close();
  return median(times);
}

export function run(): Promise<Measure[]> {
  return inScratch(async (dir) => {
    // Filling takes minutes, so the store can be kept between runs.
    const [large, small] = [process.env.BERTH_BENCH_STORE ?? join(dir, 'large.db'), join(dir, 'day.db')];
    if (!existsSync(large)) await fill(large, DAYS);
    await fill(small, 1);
    saveInstance({ jobs: runsOfDay(0), config: CONFIG }, dir);
    const [off, day, all] = [
      await costsOf(dir, 'off', 1),
      await costsOf(dir, small, 1),
      await costsOf(dir, large, DAYS),
    ];
    const bare = await bareGroupBy(large);
    const compare = (name: string, own: number, other: number, limit: number, unit = 'ms'): Measure =>
      atMost(name, own / other, limit, `${Math.round(own)} beside ${Math.round(other)} ${unit}`);
    return [
      {
        name: 'the store',
        value: `${DAYS * RUNS_A_DAY} runs in ${Math.round(statSync(large).size / 1e6)} MB`,
      },
      compare("the busiest line's 90 days, beside a day stored", all.history, day.history, 3),
      compare('a rewind, beside a day stored', all.rewind, day.rewind, 3),
      compare('a 30-day report, beside a bare GROUP BY', all.report, bare, 2),
      compare('resident memory, beside history off', all.megabytes, off.megabytes, 1.2, 'MB'),
      {
        name: 'the longest wait of a probe meanwhile',
        value: `${Math.round(all.longestProbe)} ms, beside ${Math.round(off.longestProbe)} ms with history off`,
      },
    ];
  });
}
