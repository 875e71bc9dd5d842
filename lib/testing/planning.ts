import { join } from 'node:path';
import { scratchDir } from '@/e2e/support/berth';
import { type Files, JOBS, OWNER, TESTS, capacities, check } from '@/lib/check/fixtures/release';
import type { Job } from '@/lib/domain/job';
import { DAY, MINUTE } from '@/lib/domain/time';
import { parseLocation } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import { FileTimes } from '@/lib/import/file-times';
import { NOW, finishedJob, minutesAgo, prowConfig } from './builders';
import { type Setup, type TestInstance, instanceOf } from './test-instance';

/** A run that was created so many minutes ago, started at once, and took so many. */
export function ranAt(name: string, ago: number, minutes: number, fields: Partial<Job> = {}): Job {
  const startedAt = minutesAgo(ago);
  const completedAt = startedAt + minutes * MINUTE;
  const id = `${name}-${ago}${fields.id ?? ''}`;
  return finishedJob(id, { name, startedAt, completedAt, ...fields, id });
}

/** `size` runs of 30 minutes that arrive together, every two hours for a day. */
export const bursts = (name: string, size: number, fields: Partial<Job> = {}): Job[] =>
  Array.from({ length: 12 * size }, (_, at) =>
    ranAt(name, 120 * (1 + Math.floor(at / size)), 30, { type: 'presubmit', ...fields, id: `-${at}` }),
  );

/** A SQLite history that has the last day's jobs, the same ten days earlier, and a gap between. Gives its path. */
export async function historyFile(ofLastDay: readonly Job[]): Promise<string> {
  const path = join(scratchDir(), 'history.db');
  const store = new SqlStore({ location: parseLocation(path), writable: true, lockWaitMs: 0 });
  await store.claim({ namespace: 'ci', hosts: [], uids: [] });
  for (const earlier of [0, 10 * DAY]) {
    const moved = ofLastDay.map((job) => ({
      ...job,
      id: `${job.id}-${earlier}`,
      uid: `${job.uid}-${earlier}`,
      createdAt: job.createdAt - earlier,
      startedAt: job.startedAt && job.startedAt - earlier,
      completedAt: job.completedAt && job.completedAt - earlier,
    }));
    await store.write({
      sightings: moved.map((job) => ({ job, seenAt: NOW, last: true })),
      spans: [{ from: NOW - earlier - DAY, to: NOW - earlier, kind: 'listed', partial: false }],
    });
  }
  await store.close();
  return path;
}

/** A SQLite history as an import of single files leaves it: each span lasts only while some of the jobs ran. */
export async function historyOfFiles(jobs: readonly Job[]): Promise<string> {
  const path = join(scratchDir(), 'history.db');
  const store = new SqlStore({ location: parseLocation(path), writable: true, lockWaitMs: 0 });
  await store.claim({ namespace: 'ci', hosts: [], uids: [] });
  const times = new FileTimes();
  for (const job of jobs) times.add(job);
  await store.write({
    sightings: jobs.map((job) => ({ job, seenAt: NOW, last: true })),
    spans: times.windows([]).map((window) => ({ ...window, kind: 'files', partial: false })),
  });
  await store.close();
  return path;
}

/** Three runs of two hours at once on each of the last 14 days, which keep a quarter of a slot busy. */
export const MORNINGS_ONLY = Array.from({ length: 3 * 14 }, (_, at) =>
  ranAt('e2e', 120 + 1440 * Math.floor(at / 3), 120, { type: 'presubmit', queue: 'gpu', id: `-${at}` }),
);

/** Has an instance read the history in a file. */
export const readingHistory = (path: string): Setup['history'] => ({
  openStore: () => ({
    store: new SqlStore({ location: parseLocation(path), writable: false, lockWaitMs: 0 }),
    label: path,
    keepMs: null,
    informsForecasts: true,
  }),
});

interface PlanningSetup extends Partial<Setup> {
  /** That of the queue `gpu`. */
  readonly capacity?: number;
  /** Laid over a release repository that has no jobs or tests. */
  readonly files?: Files;
}

/** An instance whose job definitions have been through the real check. */
export async function planningInstance({
  capacity = 2,
  files,
  ...setup
}: PlanningSetup): Promise<TestInstance> {
  const report = await check({
    [JOBS]: 'periodics: []',
    [TESTS]: null,
    [OWNER]: capacities(`gpu: ${capacity}`),
    ...files,
  });
  const definition = { name: 'gpu', capacity, definedAt: { file: OWNER, line: 3 }, comment: null };
  const config = { ...prowConfig(), queues: new Map([['gpu', definition]]) };
  const opened = instanceOf({ jobs: [], config, check: { report, error: null }, ...setup });
  await opened.instance.openHistory(true);
  return opened;
}
