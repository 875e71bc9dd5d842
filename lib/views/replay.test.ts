import { describe, expect, it } from 'vitest';
import { NOW, finishedJob, minutesAgo, prowConfig } from '@/lib/testing/builders';
import { historyFile, planningInstance, readingHistory } from '@/lib/testing/planning';
import { instanceOf } from '@/lib/testing/test-instance';

const HOUR = 3600;
const hoursAgo = (hours) => minutesAgo(60 * hours);

/** A run of an hour that was created and started so many hours ago. */
const run = (created, started, fields = {}) =>
  finishedJob(`run-${created}-${started}`, {
    name: 'e2e',
    type: 'presubmit',
    queue: 'gpu',
    createdAt: hoursAgo(created),
    startedAt: hoursAgo(started),
    completedAt: hoursAgo(started - 1),
    ...fields,
  });

/** Berth has seen the queue get each capacity so many hours ago, the first as it was defined. */
async function watched(changes, runs) {
  const old = run(23, 23, { name: 'old', queue: null });
  const { get, change } = instanceOf({ jobs: [old], config: prowConfig({}), now: hoursAgo(21) });
  for (const [hours, gpu] of changes)
    await change({ now: hoursAgo(hours), config: { config: prowConfig({ gpu }) } });
  await change({ now: NOW, source: { jobs: [old, ...runs], observedAt: NOW } });
  return get;
}

const PAUSE = [
  [20, 2],
  [16, 0],
  [6, 2],
];
const aroundPause = (fields = {}) => [run(18, 18, fields), run(15, 6, fields), run(3, 3, fields)];

describe('the replay as configured', () => {
  it.each(['replay?capacity=2', 'what-if?capacity=2', 'size?p90=1m'])(
    'follows a pause in %s, where the tried capacity does not',
    async (question) => {
      const get = await watched(PAUSE, aroundPause());
      expect(await get(`/queues/gpu/${question}`)).toMatchObject({
        waitSeconds: { max: 0 },
        asConfigured: {
          jobs: 3,
          waitSeconds: { p50: 0, max: 9 * HOUR + 10 },
          utilisation: 0.15,
          neverStarted: 0,
        },
      });
      expect((await get('/queues/gpu/history')).utilisation).toBe(0.15);
    },
  );

  it('follows a capacity that grew, and sizing says what that gave', async () => {
    const get = await watched(
      [
        [20, 1],
        [10, 2],
      ],
      [run(18, 18), run(18, 17), run(5, 5), run(4.5, 4.5)],
    );
    expect(await get('/queues/gpu/size?p90=1m')).toMatchObject({
      capacity: 2,
      asConfigured: { waitSeconds: { p50: 0, max: HOUR } },
      explanation: expect.stringContaining('With the capacities that it really had, it is 1h00m.'),
      notes: [expect.stringContaining('the queue really had the capacities 1 and 2')],
    });
  });

  it('has no utilisation if there was no limit for a time', async () => {
    const get = await watched(
      [
        [20, -1],
        [10, 2],
      ],
      [run(18, 18)],
    );
    expect((await get('/queues/gpu/replay?capacity=1')).asConfigured).toMatchObject({
      jobs: 1,
      utilisation: null,
    });
  });

  it('gives each run of a job its own limit', async () => {
    const [one, two] = [{ maxConcurrency: 1 }, { maxConcurrency: 2 }];
    const get = await watched(
      [[20, 9]],
      [run(18, 18, one), run(18, 17, one), run(5, 5, two), run(4.5, 4.5, two)],
    );
    expect(await get('/limits/e2e/replay?capacity=2')).toMatchObject({
      waitSeconds: { max: 0 },
      asConfigured: { waitSeconds: { p50: 0, max: HOUR } },
      notes: [expect.stringContaining('the job really had the limits 1 and 2')],
    });
  });

  it('is null if the capacity never changed', async () => {
    const get = await watched([[20, 2]], [run(18, 18, { maxConcurrency: 1 })]);
    for (const line of ['queues/gpu', 'limits/e2e'])
      expect(await get(`/${line}/replay?capacity=1`)).toMatchObject({ asConfigured: null, notes: [] });
  });
});

describe('sizing after a time with fewer slots', () => {
  const SKIPS = 'Prow skips a periodic';

  it.each([
    ['/queues/gpu/size?', PAUSE, 'queue gpu was paused for 10h00m'],
    ['/size?jobs=e2e&', PAUSE, 'queue gpu was paused for 10h00m'],
    [
      '/queues/gpu/size?',
      [
        [20, 1],
        [6, 2],
      ],
      'queue gpu had fewer slots for 14h00m',
    ],
  ])('warns in %s that periodics were skipped', async (route, changes, words) => {
    const get = await watched(changes, aroundPause({ type: 'periodic' }));
    expect((await get(`${route}p90=1m`)).caveats).toContainEqual(
      expect.stringContaining(`${words}. ${SKIPS}`),
    );
  });

  it.each([
    ['no periodic waited', PAUSE, aroundPause()],
    [
      'the queue had more slots then',
      [
        [20, 3],
        [6, 2],
      ],
      aroundPause({ type: 'periodic' }),
    ],
  ])('does not warn if %s', async (_, changes, runs) => {
    const get = await watched(changes, runs);
    expect((await get('/queues/gpu/size?p90=1m')).caveats.join(' ')).not.toContain(SKIPS);
  });

  it("does not blame a queue's size for a job's waits in a pause", async () => {
    const get = await watched(PAUSE, aroundPause({ maxConcurrency: 1 }));
    expect(await get('/limits/e2e/size?p90=1m')).toMatchObject({
      obstacle: 'queue',
      headline: expect.stringContaining('The record cannot size it'),
      explanation: expect.stringContaining('was paused for 10h00m, which held back 1 run of this job'),
    });
    expect(await get('/limits/e2e/size?p90=10h')).toMatchObject({
      capacity: 1,
      caveats: expect.arrayContaining([expect.stringContaining('Those waits count at every limit')]),
    });
  });
});

it('a standing backlog outlasts a gap in the record, for a queue, a limit and a planned queue', async () => {
  // A run of an hour arrives every hour and waits for three, from before each recorded day begins.
  const runs = Array.from({ length: 24 }, (_, at) => run(27.5 - at, 24.5 - at, { maxConcurrency: 1 })).slice(
    0,
    -1,
  );
  const { get } = await planningInstance({
    capacity: 1,
    jobs: runs.slice(-1),
    history: readingHistory(await historyFile(runs)),
  });
  for (const question of [
    '/queues/gpu/replay?capacity=1',
    '/limits/e2e/replay?capacity=1',
    '/size?jobs=e2e&p90=4h',
  ]) {
    const { waitSeconds, caveats } = await get(question);
    expect([question, waitSeconds.p50]).toEqual([question, 3 * HOUR]);
    expect(caveats.join(' ')).not.toContain('does not match');
  }
});

describe('a replay that is far from the record', () => {
  const QUESTIONS = [
    '/queues/gpu/replay?capacity=3',
    '/queues/gpu/what-if?capacity=3',
    '/queues/gpu/size?p90=1m',
    '/limits/e2e/size?p90=1m',
    '/size?jobs=e2e&as=gpu&p90=1m',
  ];

  it.each(QUESTIONS)('says so in %s', async (question) => {
    const get = await watched([[20, 2]], [run(18, 16), run(10, 8)]);
    expect((await get(question)).caveats).toContainEqual(
      expect.stringMatching(/does not match the record.* p90 wait of 0s, where the jobs really had 2h00m/),
    );
  });

  it.each(QUESTIONS)('is not one that a pause explains, in %s', async (question) => {
    const get = await watched(PAUSE, aroundPause());
    expect((await get(question)).caveats.join(' ')).not.toContain('does not match');
  });
});

describe('the p90 in the words of a size', () => {
  const gaveUp = run(17.9, 0, { state: 'aborted', startedAt: null, completedAt: hoursAgo(17.4) });

  it.each([
    ['1h', 'The p90 wait is then 0s,'],
    ['1m', 'At the configured 1 it is 0s, but 1 job waits up to 30m without starting.'],
  ])('is that of the curve, for a target of %s', async (target, words) => {
    const get = await watched([[20, 1]], [run(18, 18), gaveUp]);
    const { explanation, curve } = await get(`/queues/gpu/size?p90=${target}`);
    expect(curve[0]).toMatchObject({ capacity: 1, waitSeconds: { p90: 0 }, neverStarted: 1 });
    expect(explanation).toContain(words);
  });
});
