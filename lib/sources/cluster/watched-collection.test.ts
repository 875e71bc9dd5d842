import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished, vi } from 'vitest';
import { StatusError } from '../http/errors';
import type { Cluster } from './connect';
import { WatchedCollection } from './watched-collection';
import { DEFAULT_WATCH_SETTINGS } from './settings';

// Orders of events that a real API server cannot be made to produce on demand.

type Answer = (query: URLSearchParams) => Promise<object[]>;

const object = (version: number) => ({
  metadata: { name: `job-${version}`, resourceVersion: String(version) },
});
const list =
  (version: number): Answer =>
  async () => [{ metadata: { resourceVersion: String(version) }, items: [object(version)] }];
const watch =
  (...versions: number[]): Answer =>
  (query) =>
    sleep(
      Number(query.get('timeoutSeconds')) * 600,
      versions.map((version) => ({ type: 'ADDED', object: object(version) })),
    );
const fail =
  (failure = new Error('connection reset')): Answer =>
  () =>
    Promise.reject(failure);

/** Plays the answers in turn, and gives what the collection held as it made each request. */
async function play(answers: Answer[], graceMs = 20) {
  const seen: { names: string; stale: boolean; error: string | null }[] = [];
  const cluster: Cluster = {
    host: 'prow.invalid',
    defaultNamespace: 'ci',
    async get(path, _, read) {
      const answer = answers[seen.length] ?? (() => new Promise<never>(() => {}));
      seen.push({ names: [...(collection.items?.keys() ?? [])].join(' '), ...collection.health() });
      const lines = await answer(new URLSearchParams(path.split('?')[1]));
      return read(Readable.from(lines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`))));
    },
  };
  const options = {
    path: '/jobs',
    namespace: 'ci',
    what: 'jobs',
    resource: 'jobs',
    notFound: '',
    trim: () => true,
  };
  const collection: WatchedCollection<boolean> = new WatchedCollection(cluster, options, {
    ...DEFAULT_WATCH_SETTINGS,
    graceMs,
    firstRetryMs: 50,
  });
  collection.start(() => {});
  onTestFinished(() => collection.stop());
  await vi.waitUntil(() => seen.length > answers.length, 10_000);
  return seen;
}

it('stays stale while a backlog lasts, although the server answers', async () => {
  const seen = await play([list(1), fail(), list(4), watch(2), watch(3), watch(4)]);
  expect(seen.slice(2).map(({ stale }) => stale)).toEqual([true, true, true, true, false]);
  expect(seen.at(-1)?.names).toBe('job-1 job-2 job-3 job-4');
});

it('has caught up when a watch brings nothing, as other resources raise the version too', async () => {
  const seen = await play([list(1), fail(), list(90), watch(2), watch()]);
  expect(seen.slice(-2).map(({ stale }) => stale)).toEqual([true, false]);
});

it('lists again when the cluster has been restored to an earlier version', async () => {
  const seen = await play([list(50), fail(), list(7), list(7)]);
  expect(seen.at(-1)).toMatchObject({ names: 'job-7', stale: false });
});

it.each([
  [500, expect.stringContaining('namespace "ci" of cluster prow.invalid: the server answered HTTP 500')],
  [429, null],
  [410, null],
])('before the first view, tells of a %i at once unless it invites a retry', async (status, error) => {
  const seen = await play([fail(new StatusError(status))], 60_000);
  expect(seen.at(-1)).toMatchObject({ stale: false, error });
});
