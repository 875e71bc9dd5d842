import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { replayText, wouldStartText } from '@/lib/api/format';
import { applyTextWithPlace, starterName } from '@/lib/api/what-if-text';
import { E2E_JOB, TESTS, check } from '@/lib/check/fixtures/release';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import { loadConfig } from '@/lib/config/load';
import { toTimestamp } from '@/lib/domain/time';
import { demoSource } from '@/lib/sources/demo';
import { collectJobs } from '@/lib/testing/collect-jobs';
import {
  NOW,
  finishedJob,
  minutesAgo,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

const config = loadConfig(releaseRepoInputs(join(import.meta.dirname, '../../demo')));
const demo = demoSource(config, () => NOW);
const jobs = collectJobs(demo)();
demo.stop();

it.each(['gpu', 'perf-rig', 'aws-quota'])(
  'replays %s at its true capacity as recorded, though sinker has removed the first backlog',
  async (name) => {
    const { get } = instanceOf({ jobs, config });
    const history = await get(`/queues/${name}/history`);
    const replay = await get(`/queues/${name}/replay?capacity=${history.capacity}`);
    const mostAhead = Math.max(...history.series.map(({ running, waiting }) => running + waiting));
    expect(replay.window).toEqual(history.window);
    expect(replay.utilisation).toBeCloseTo(history.utilisation, 1);
    for (const figure of ['p50', 'p90', 'max']) {
      expect(Math.abs(replay.waitSeconds[figure] - history.waitSeconds[figure]), figure).toBeLessThanOrEqual(
        10 * mostAhead,
      );
    }
  },
);

it('does not show a capacity that starves jobs as one with no waits', async () => {
  const times = (started, ended) => ({
    queue: 'gpu',
    startedAt: minutesAgo(started),
    completedAt: minutesAgo(ended),
  });
  const traffic = [
    finishedJob('long', times(200, 10)),
    finishedJob('cut', { ...times(199, 100), state: 'aborted' }),
    waitingJob('late', {
      queue: 'gpu',
      createdAt: minutesAgo(150),
      state: 'aborted',
      completedAt: minutesAgo(30),
    }),
  ];
  const replay = await instanceOf({ jobs: traffic, config: prowConfig({ gpu: 2 }) }).get(
    '/queues/gpu/replay?capacity=1',
  );
  expect(replay).toMatchObject({
    waitSeconds: { max: 99 * 60 },
    neverStarted: 2,
    neverStartedWaitSeconds: 120 * 60,
  });
});

it('says so when it looked at only the oldest jobs, and when it estimated run times', async () => {
  const backlog = Array.from({ length: 10_050 }, (_, index) =>
    waitingJob(`n${index}`, { queue: 'gpu', createdAt: minutesAgo(200) + index * 1000 }),
  );
  const answer = await instanceOf({ jobs: backlog, config: prowConfig({ gpu: 0 }) }).get(
    '/queues/gpu/what-if?capacity=-1',
  );
  expect(wouldStartText(answer)).toBe('At least 10,000 of 10,050 waiting jobs would start at once.');
  expect(replayText(answer)).toContain('Run times are estimated for 10050');
});

it('has jobs wait until now at capacity 0, and not only until they really ended', async () => {
  const first = finishedJob('first', {
    queue: 'gpu',
    startedAt: minutesAgo(720),
    completedAt: minutesAgo(600),
  });
  const replay = await instanceOf({ jobs: [first], config: prowConfig({ gpu: 1 }) }).get(
    '/queues/gpu/replay?capacity=0',
  );
  expect(replay).toMatchObject({ neverStarted: 1, neverStartedWaitSeconds: 12 * 3600 });
});

it.each([
  [2, []],
  [11, [expect.stringMatching(/^The pool is the limit: gpu-hosts has 2 leases, so up to 9 pods would/)]],
  [-1, [expect.stringContaining('any more pods')]],
])('says at capacity %i whether a pool of 2 leases is the real limit', async (capacity, caveats) => {
  const { get } = instanceOf({
    jobs: [],
    config: prowConfig({ gpu: 2 }),
    check: { report: await check(), error: null },
  });
  expect((await get(`/queues/gpu/what-if?capacity=${capacity}`)).caveats).toEqual(caveats);
});

describe("another limit for a job's runs", () => {
  const { name } = E2E_JOB;
  const own = { name, maxConcurrency: 1 };
  const runs = [
    runningJob('holder', own),
    waitingJob('first', { ...own, createdAt: minutesAgo(9), refs: pullRefs('acme/app', 7) }),
    waitingJob('second', { ...own, createdAt: minutesAgo(8) }),
  ];
  const tried = (capacity, setup = {}) =>
    instanceOf({ jobs: runs, ...setup }).get(`/limits/${name}/what-if?capacity=${capacity}`);

  it('starts waiting runs only if they are retriggered, and tells them apart', async () => {
    const answer = await tried(3);
    expect(wouldStartText(answer)).toBe('If all were retriggered, 2 of 2 waiting jobs would start at once.');
    expect(answer.caveats).toContainEqual(expect.stringMatching(/^Only new or retriggered runs/));
    expect(answer.wouldStart.map((run) => starterName(run, answer))).toEqual(['acme/app#7', 'run second']);
  });

  it('needs no retriggering at the limit that they have', async () => {
    expect(await tried(1)).toMatchObject({ onlyIfRetriggered: false, caveats: [] });
  });

  it('is set in the test that a generated job is made from', async () => {
    const answer = await tried(3, { check: { report: await check(), error: null } });
    expect(answer).toMatchObject({ yaml: '- as: e2e\n  max_concurrency: 3\n', definedAt: { file: TESTS } });
    expect(applyTextWithPlace(answer.edits[0], answer)).toContain(`run make update (${TESTS}:`);
  });
});

describe('a queue that was not always defined', () => {
  const hoursAgo = (hours) => minutesAgo(60 * hours);
  const run = (from, to) =>
    finishedJob(`run-${from}`, {
      name: 'canary',
      queue: 'new',
      createdAt: hoursAgo(from),
      startedAt: hoursAgo(from),
      completedAt: hoursAgo(to),
    });

  /** Berth has watched for 20 hours, and seen the queue get each capacity so many hours ago. */
  async function watched(changes, runs) {
    const old = finishedJob('old', {
      createdAt: hoursAgo(22),
      startedAt: hoursAgo(22),
      completedAt: hoursAgo(21),
    });
    const { get, change } = instanceOf({ jobs: [old], config: prowConfig({}), now: hoursAgo(20) });
    for (const [hours, capacities] of changes)
      await change({ now: hoursAgo(hours), config: { config: prowConfig(capacities) } });
    await change({ now: NOW, source: { jobs: [old, ...runs], observedAt: NOW } });
    return get;
  }

  it.each([['replay?capacity=1'], ['what-if?capacity=1'], ['size?p90=1m'], ['size?p90=1m&jobs=canary']])(
    'counts from its definition in %s',
    async (question) => {
      const get = await watched([[4, { new: 1 }]], [run(3, 2), run(2, 1)]);
      expect(await get(`/queues/new/${question}`)).toMatchObject({
        utilisation: 0.5,
        window: { from: toTimestamp(hoursAgo(4)) },
      });
      expect((await get('/queues/new/history')).utilisation).toBe(0.5);
    },
  );

  it('counts from its first job, if that came before its definition', async () => {
    const get = await watched([[4, { new: 1 }]], [{ ...run(4, 2), createdAt: hoursAgo(5) }]);
    const replay = await get('/queues/new/what-if?capacity=1');
    expect(replay).toMatchObject({ utilisation: 0.4, window: { from: toTimestamp(hoursAgo(5)) } });
    expect(replayText(replay)).toBe('A replay of 1 run from the last 5h00m.');
  });

  it('leaves out the time between its removal and its return', async () => {
    const get = await watched(
      [
        [12, { new: 1 }],
        [10, {}],
        [2, { new: 1 }],
      ],
      [run(12, 11), run(2, 1)],
    );
    expect((await get('/queues/new/replay?capacity=1')).utilisation).toBe(0.5);
    expect((await get('/queues/new/history')).utilisation).toBe(0.5);
  });
});
