import { describe, expect, it } from 'vitest';
import { toTimestamp } from '@/lib/domain/time';
import {
  NOW,
  finishedJob,
  minutesAgo,
  pastRuns,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

const queue = 'gpu';
const waiter = (id, minutes, fields = {}) =>
  waitingJob(id, { queue, createdAt: minutesAgo(minutes), ...fields });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const attentionOf = async (jobs, config = prowConfig({ gpu: 2 })) =>
  (await instanceOf({ jobs, config }).get('/overview')).attention;

it('raises the alarm for a tie that has led a free queue for hours, with its harm and its start', async () => {
  const jobs = [...many(3, (index) => waiter(`tied-${index}`, 240)), waiter('later', 60)];
  expect(await attentionOf(jobs)).toMatchObject([
    {
      kind: 'stalled',
      severity: 'error',
      title: expect.stringContaining('3 stalled'),
      harm: { jobs: 4, waitedSeconds: 13 * 3600 },
      since: toTimestamp(minutesAgo(240)),
    },
  ]);
});

it('keeps the key of a problem while it lasts', async () => {
  const { get, change } = instanceOf({ jobs: [waiter('a', 50)], config: prowConfig({ gpu: 0 }) });
  const [before] = (await get('/overview')).attention;
  await change({
    events: [
      { type: 'removed', id: 'a' },
      { type: 'added', job: waiter('b', 0) },
    ],
  });
  expect((await get('/overview')).attention).toMatchObject([{ key: before.key }]);
});

it('ranks paused queues by the waiting in them, and not by name', async () => {
  const backlogs = { a: [10], b: [200], c: [20, 20], d: [], e: [5], f: [90, 90, 90] };
  const jobs = Object.entries(backlogs).flatMap(([name, ages]) =>
    ages.map((age, index) => waiter(`${name}${index}`, age, { queue: name })),
  );
  const config = prowConfig(Object.fromEntries(Object.keys(backlogs).map((name) => [name, 0])));
  expect((await attentionOf(jobs, config)).map((item) => item.queue).join('')).toBe('fbcaed');
});

describe('a run that takes far too long outside any line', () => {
  const running = (type) => [
    ...pastRuns('e2e', 50, { type }),
    runningJob('long', { name: 'e2e', type, refs: pullRefs('acme/api'), startedAt: minutesAgo(1200) }),
  ];

  it.each([
    ['periodic', 'No new run of this periodic is scheduled'],
    ['batch', 'merges into acme/api'],
  ])('is overdue if it is a %s, with the usual time and the harm', async (type, harm) => {
    const { get } = instanceOf({ jobs: running(type) });
    const words = expect.stringMatching(new RegExp(`20h00m, where 49m is usual.*${harm}`));
    expect((await get('/status')).attention).toMatchObject([{ kind: 'overdue', cause: words }]);
    expect(await get('/jobs/long')).toMatchObject({ overdue: true, message: words });
  });

  it('needs no attention if it holds up nobody', async () => {
    expect(await attentionOf(running('presubmit'))).toEqual([]);
  });
});

it.each([
  [1200, [{ kind: 'overdue', cause: expect.stringContaining('should time out after 2h00m') }]],
  [130, []],
])('judges a first run of %i minutes by its timeout', async (minutes, expected) => {
  const holder = runningJob('h', { queue, timeoutMs: 120 * 60_000, startedAt: minutesAgo(minutes) });
  expect(await attentionOf([holder])).toMatchObject(expected);
});

it("says when an overdue job is measured against other jobs' runs", async () => {
  const [{ cause, fix }] = await attentionOf([
    ...pastRuns('short', 10, { queue }),
    runningJob('h', { queue, startedAt: minutesAgo(65) }),
  ]);
  expect(`${cause} ${fix}`).toMatch(/usual in its queue.*may just be a longer job.*Check in its log/);
});

it('raises the alarm for jobs that the scheduler leaves in scheduling, on their queue too', async () => {
  const jobs = [300, 60, 1].map((age) => waiter(`w${age}`, age, { state: 'scheduling' }));
  const { get, change } = instanceOf({ jobs, config: prowConfig({ gpu: 2 }) });
  const expected = [{ kind: 'not-scheduled', harm: { jobs: 2 }, since: toTimestamp(minutesAgo(300)) }];
  for (const path of ['/overview', '/queues/gpu'])
    expect((await get(path)).attention).toMatchObject(expected);
  await change({ source: { stale: true } });
  expect((await get('/overview')).attention).toEqual([]);
});

it("tells of a job's own limit that is over capacity, as of a queue", async () => {
  const jobs = many(3, (index) => runningJob(`r${index}`, { name: 'e2e', maxConcurrency: 1 }));
  const expected = [{ kind: 'over-capacity', job: 'e2e', title: 'e2e is over capacity: 3 running of 1' }];
  for (const path of ['/overview', '/limits/e2e'])
    expect((await instanceOf({ jobs }).get(path)).attention).toMatchObject(expected);
  const ofHidden = await attentionOf(jobs.map((job) => ({ ...job, hidden: true })));
  expect(ofHidden).toMatchObject([{ kind: 'over-capacity', job: null }]);
  expect(JSON.stringify(ofHidden)).not.toContain('e2e');
});

it("shows a pause's comment in a past of that pause, and not before it", async () => {
  const paused = prowConfig({ gpu: 0 });
  const config = {
    ...paused,
    queues: new Map([['gpu', { ...paused.queues.get('gpu'), comment: 'Rewiring.' }]]),
  };
  const { get, change } = instanceOf({
    jobs: pastRuns('e2e', 10, { queue }),
    config: prowConfig({ gpu: 2 }),
  });
  await change({ now: NOW + 600_000, config: { config } });
  await change({ now: NOW + 1_200_000 });
  const comments = ['5m', '15m'].map(async (at) => (await get(`/queues/gpu?at=${at}`)).comment);
  expect(await Promise.all(comments)).toEqual(['Rewiring.', null]);
});

describe('the global limit', () => {
  const config = prowConfig({}, { maxConcurrency: 50 });
  const flood = many(1450, (index) => waitingJob(`w${index}`, { name: 'flood' }));

  it('names the job that holds its slots, advises a limit for that one, and groups like rows', async () => {
    const jobs = [
      ...many(50, (index) => runningJob(`r${index}`, { name: 'flood' })),
      ...flood,
      waitingJob('mine'),
    ];
    const { get } = instanceOf({ jobs, config });
    const { attention, groups } = await get('/overview');
    const fix = expect.stringContaining('Give flood a max_concurrency');
    expect(attention).toMatchObject([
      { cause: expect.stringContaining('flood (50)'), fix, harm: { jobs: 1451 } },
    ]);
    expect(groups.items.map(({ job, alike }) => [job, alike])).toEqual([
      ['job-mine', 1],
      ['flood', 1450],
    ]);
    expect((await get('/jobs/mine')).advice).toEqual([fix]);
  });

  it.each([
    ['one hidden job', () => 'secret', 'Give the hidden job with the most runs a max_concurrency'],
    ['many hidden jobs', (index) => `secret-${index}`, 'raise plank.max_concurrency'],
  ])('gives the advice that fits, and no name, where the holders are %s', async (_, nameOf, fix) => {
    const holders = many(50, (index) => runningJob(`r${index}`, { name: nameOf(index), hidden: true }));
    const { get } = instanceOf({ jobs: [...holders, waitingJob('mine')], config });
    const answers = [(await get('/overview')).attention, (await get('/jobs/mine')).advice];
    expect(answers).toMatchObject([[{ fix: expect.stringContaining(fix) }], [expect.any(String)]]);
    expect(JSON.stringify(answers)).not.toMatch(/secret|null holds/);
  });

  it('blames no one job where many share the slots', async () => {
    const [{ fix }] = await attentionOf([...many(50, (index) => runningJob(`r${index}`)), ...flood], config);
    expect(fix).toContain('raise plank.max_concurrency');
  });
});

describe('a long wait', () => {
  const own = { name: 'e2e', queue: null, maxConcurrency: 1 };
  const usualWaits = (minutes) =>
    pastRuns('e2e', 60, { queue }).map((job) => ({ ...job, createdAt: job.startedAt - minutes * 60_000 }));
  const full = many(2, (index) => runningJob(`h${index}`, { queue }));

  it.each([
    [
      "14 h under a job's own limit",
      [runningJob('h', own), waiter('w', 840, own)],
      [{ job: 'e2e', queue: null }],
    ],
    ["20 minutes under a job's own limit", [runningJob('h', own), waiter('w', 20, own)], []],
    ['5 h in a full queue', [...full, waiter('w', 300)], [{ queue, job: null }]],
    ['2 h where 5 minutes are usual', [...usualWaits(5), ...full, waiter('w', 120)], [{ queue }]],
    ['2 h where 90 minutes are usual', [...usualWaits(90), ...full, waiter('w', 120)], []],
  ])('of %s', async (_, jobs, expected) => {
    expect(await attentionOf(jobs)).toMatchObject(expected.map((item) => ({ ...item, kind: 'long-wait' })));
  });
});

it.each([
  ['stalled', [waiter('w', 30)]],
  [
    'overdue',
    [...pastRuns('e2e', 30, { queue }), runningJob('h', { queue, name: 'e2e', startedAt: minutesAgo(900) })],
  ],
  ['abandoned', [waiter('w', 30, { completedAt: NOW })]],
])("tells of a %s job in its queue's answer as on the overview", async (kind, jobs) => {
  const { get } = instanceOf({
    jobs: [...jobs, finishedJob('other')],
    config: prowConfig({ gpu: 2, idle: 1 }),
  });
  const { attention } = await get('/overview');
  expect(attention).toMatchObject([{ kind }]);
  expect([(await get('/queues/gpu')).attention, (await get('/queues/idle')).attention]).toEqual([
    attention,
    [],
  ]);
});

it("shows a pause's comment wherever the pause is", async () => {
  const comment = 'Rewiring the lab.';
  const config = {
    ...prowConfig(),
    queues: new Map([[queue, { name: queue, capacity: 0, definedAt: null, comment }]]),
  };
  const { get } = instanceOf({ jobs: [waiter('w', 5)], config });
  expect((await get('/status')).attention).toMatchObject([{ comment }]);
  expect((await get('/jobs/w')).queueComment).toBe(comment);
});

it("tells a line's page of that line's share of a fault alone", async () => {
  const jobs = [waiter('a', 60), waiter('b', 30, { queue: 'metal' }), waiter('c', 30, { queue: 'metal' })];
  const { get } = instanceOf({ jobs, config: prowConfig({ gpu: 2, metal: 2 }) });
  expect((await get('/overview')).attention).toMatchObject([{ harm: { jobs: 3 } }]);
  expect((await get('/queues/gpu')).attention).toMatchObject([{ harm: { jobs: 1 }, jobs: [{ id: 'a' }] }]);
});

it('raises the long wait of a hidden run behind a visible one, without its name', async () => {
  const runs = { name: 'shared', maxConcurrency: 1 };
  const hidden = waitingJob('h', { ...runs, hidden: true, createdAt: minutesAgo(14 * 60) });
  const attention = await attentionOf([runningJob('r', runs), hidden]);
  expect(attention).toMatchObject([{ kind: 'long-wait', job: null }]);
  expect(JSON.stringify(attention)).not.toContain('shared');
});

it('advises a lower max_concurrency for a job that fills the global limit despite having one', async () => {
  const runs = many(4, (index) => runningJob(`r${index}`, { name: 'e2e', maxConcurrency: 50 }));
  const attention = await attentionOf([...runs, waitingJob('w')], prowConfig({}, { maxConcurrency: 4 }));
  expect(attention).toMatchObject([{ fix: expect.stringContaining('Lower the max_concurrency of e2e') }]);
});
