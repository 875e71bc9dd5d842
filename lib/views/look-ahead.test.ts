import { describe, expect, it } from 'vitest';
import { idleRange, mayBeIdleLater } from '@/lib/api/idle-text';
import { JOBS } from '@/lib/check/fixtures/release';
import { MINUTE, toTimestamp } from '@/lib/domain/time';
import {
  NOW,
  finishedJob,
  minutesAgo,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { pastRuns, times } from '@/lib/testing/forecasts';
import { planningInstance } from '@/lib/testing/planning';
import { instanceOf } from '@/lib/testing/test-instance';

const minutes = (time) => Math.round((Date.parse(time) - NOW) / MINUTE);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

// Each run takes an hour. One has run for 20 minutes, and two wait for its slot.
describe.each([
  ['a queue', '/queues/gpu', { name: 'e2e', queue: 'gpu' }],
  ["a job's own limit", '/limits/e2e', { name: 'e2e', queue: null, maxConcurrency: 1 }],
])('%s', (_, path, fields) => {
  const pull = { ...fields, type: 'presubmit', refs: pullRefs('acme/api', 12) };
  const jobs = [
    ...pastRuns(times(20, 60), fields),
    ...pastRuns(times(20, 10), { name: 'lint', queue: null }),
    runningJob('holder', { ...fields, startedAt: minutesAgo(20) }),
    waitingJob('first', { ...fields, createdAt: minutesAgo(9) }),
    waitingJob('second', { ...pull, createdAt: minutesAgo(8) }),
    runningJob('lint', { ...pull, name: 'lint', queue: null, maxConcurrency: 0, startedAt: minutesAgo(4) }),
  ];
  const open = () => instanceOf({ jobs, config: prowConfig({ gpu: 1 }) });

  it('gives every active job a finish, in the line or not', async () => {
    const { running, waiting } = await open().get('/status');
    expect([...running, ...waiting].map(({ id, finish }) => [id, minutes(finish.p50)])).toEqual([
      ['holder', 40],
      ['lint', 6],
      ['first', 100],
      ['second', 160],
    ]);
  });

  it('says when its backlog clears, and when it would be idle', async () => {
    const line = await open().get(path);
    expect(line).toMatchObject({ capacity: 1, state: 'full', running: 1, waiting: 2, noEmptyBy: null });
    expect([line.nextStart, line.emptyBy, line.idleBy].map(({ p50 }) => minutes(p50))).toEqual([40, 100, 40]);
  });

  it('promises an idle line only after the runs that nothing holds back', async () => {
    const line = await open().get(path);
    expect(minutes(idleRange(line).p50)).toBe(fields.queue ? 40 : 160);
    expect(line.allEndedBy && minutes(line.allEndedBy.p50)).toBe(fields.queue ? null : 160);
  });

  it("says when a pull request's results are all in, and which job is last", async () => {
    const { resultsBy, lastJob } = await open().get('/pr/acme/api/12');
    expect([minutes(resultsBy.p50), lastJob.id]).toEqual([160, 'second']);
  });

  it('draws its slot as one lane across now', async () => {
    const { lanes, bars, window } = await open().get(`${path}/lanes`);
    expect(lanes).toBe(1);
    expect(bars.map(({ id, lane, from, to }) => [id, lane, minutes(from), minutes(to)])).toEqual([
      ['holder', 0, -20, 40],
      ['first', 0, 40, 100],
      ['second', 0, 100, 160],
    ]);
    expect([minutes(window.from) < -20, minutes(window.to) > 160, bars[2].label]).toEqual([
      true,
      true,
      'api#12',
    ]);
    expect((await open().get('/jobs/second/lanes')).bars).toEqual(bars);
  });

  it('says by when to pause, or that it is too late', async () => {
    const { get } = open();
    const pauseBy = minutes((await get(`${path}/pause?maintenance=10h`)).pauseBy);
    // A limit's runs come faster than they end here, and all that have been created still take their turn.
    if (fields.queue) expect(pauseBy).toBe(530);
    else expect([pauseBy > 0, pauseBy < 300]).toEqual([true, true]);
    const late = await get(`${path}/pause?maintenance=${toTimestamp(NOW + 30 * MINUTE)}`);
    expect([late.pauseBy, minutes(late.idleBy.p50)]).toEqual([null, fields.queue ? 40 : 160]);
    for (const bad of ['soon', '2020-01-01T00:00:00Z', '999d', ''])
      expect((await get(`${path}/pause?maintenance=${bad}`)).error.message).toMatch(
        /^maintenance (must be|is required)/,
      );
  });

  it('has a history and a what-if', async () => {
    const { get } = open();
    expect((await get(`${path}/history`)).started).toBe(21);
    expect(await get(`${path}/what-if?capacity=2`)).toMatchObject({
      wouldStart: [{ id: 'first' }],
      yaml: expect.stringMatching(fields.queue ? /gpu: 2\n$/ : /name: e2e\n {2}max_concurrency: 2\n$/),
    });
  });

  it('has no time at all on stale data', async () => {
    const { get, change } = open();
    await get(path);
    await change({ source: { stale: true } });
    for (const route of ['/status', path, `${path}/lanes`, `${path}/pause?maintenance=9h`, '/pr/acme/api/12'])
      expect(JSON.stringify(await get(route)), route).not.toMatch(/"p50"|"pauseBy":"/);
  });
});

it('gives a limit no idle time while a waiting run has no end', async () => {
  const own = { name: 'e2e', queue: 'off', maxConcurrency: 1 };
  const jobs = [...pastRuns(times(20, 60), own), runningJob('a', own), waitingJob('b', own)];
  const line = await instanceOf({ jobs, config: prowConfig({ off: 0 }) }).get('/limits/e2e');
  expect(line).toMatchObject({ idleBy: expect.any(Object), noAllEndedBy: { code: 'queue-paused' } });
  expect(idleRange(line)).toBeNull();
});

describe('a queue with nothing waiting may be idle later than its running jobs end', () => {
  const cronIn = (ahead) => ({ cron: `${new Date(NOW + ahead * MINUTE).getUTCMinutes()} * * * *` });
  it.each([
    ['if a cron is due before Plank loads the pause', cronIn(9), 2, 20, true],
    ['not if it is due after that', cronIn(11), 2, 20, false],
    ['if an interval is due', { interval: '1m' }, 2, 20, true],
    ['not if the interval is far off', { interval: '100h' }, 2, 20, false],
    ['not if no slot comes free in time', cronIn(5), 1, 20, false],
    ['if one does', cronIn(5), 1, 55, true],
    ['not if it is paused already', cronIn(5), 0, 55, false],
  ])('%s', async (_, schedule, capacity, ranFor, expected) => {
    const jobs = [
      ...pastRuns(times(20, 60)),
      ...pastRuns([60], { name: 'probe', type: 'periodic' }),
      runningJob('holder', { name: 'e2e', queue: 'gpu', startedAt: minutesAgo(ranFor) }),
    ];
    const files = { [JOBS]: { periodics: [{ name: 'probe', job_queue_name: 'gpu', ...schedule }] } };
    const line = await (await planningInstance({ jobs, capacity, files })).get('/queues/gpu');
    expect([line.idleBy !== null, mayBeIdleLater(line, line.now)]).toEqual([true, expected]);
  });
});

it.each([
  ['has never run', [], true],
  ['has only failed once', pastRuns([5], { name: 'new', queue: null, state: 'failure' }), true],
  ['has succeeded', pastRuns([5], { name: 'new', queue: null }), false],
])('says whether the run time is borrowed for a job that %s', async (_, own, borrowed) => {
  const fields = { name: 'new', refs: pullRefs('acme/api', 12), startedAt: minutesAgo(1) };
  const { get } = instanceOf({ jobs: [...pastRuns(times(30, 60)), ...own, runningJob('a', fields)] });
  expect((await get('/jobs/a')).finish.borrowed).toBe(borrowed);
  expect((await get('/pr/acme/api/12')).lastJobBorrows).toBe(borrowed);
});

it('gives a pull request no time while one of its jobs has none, and names that job', async () => {
  const refs = pullRefs('acme/api', 12);
  const jobs = [
    ...pastRuns(times(20, 10), { queue: null }),
    runningJob('a', { name: 'e2e', refs }),
    waitingJob('b', { queue: 'off', refs }),
  ];
  expect(await instanceOf({ jobs, config: prowConfig({ off: 0 }) }).get('/pr/acme/api/12')).toMatchObject({
    resultsBy: null,
    lastJob: { id: 'b' },
    noResultsBy: { code: 'queue-paused' },
  });
});

it("caps a finish by Plank's pod_running_timeout", async () => {
  const jobs = [
    ...pastRuns(times(20, 300), { queue: null }),
    runningJob('r', { name: 'e2e', startedAt: minutesAgo(20) }),
  ];
  const { finish } = await instanceOf({
    jobs,
    config: prowConfig({}, { podRunningTimeoutMs: 60 * MINUTE }),
  }).get('/jobs/r');
  expect([minutes(finish.p10), minutes(finish.p90)]).toEqual([40, 42]);
});

it('keeps 200 slots and a long backlog to a bounded picture, with the job in focus in it', async () => {
  const fields = { name: 'e2e', queue: 'gpu' };
  const jobs = [
    ...pastRuns(times(20, 60)),
    ...many(200, (at) => runningJob(`r${at}`, fields)),
    ...many(2000, (at) => waitingJob(`w${at}`, { ...fields, createdAt: minutesAgo(90) + at * 1000 })),
  ];
  const { lanes, bars, later } = await instanceOf({ jobs, config: prowConfig({ gpu: 200 }) }).get(
    '/jobs/w1999/lanes',
  );
  expect([lanes, bars.length, later, bars.at(-1).id]).toEqual([200, 1001, 1199, 'w1999']);
});

describe("jobs' own limits", () => {
  const jobs = [
    runningJob('old', { name: 'publish', maxConcurrency: 1, startedAt: minutesAgo(30) }),
    waitingJob('new', { name: 'publish', maxConcurrency: 2 }),
    runningJob('hidden', { name: 'embargo', maxConcurrency: 1, hidden: true }),
    runningJob('free'),
    finishedJob('done', { name: 'nightly', maxConcurrency: 3 }),
  ];

  it("are in the status with the newest run's limit, and a hidden one has no name", async () => {
    expect((await instanceOf({ jobs }).get('/status')).limits).toMatchObject([
      { job: 'publish', limit: 2, running: 1, waiting: 1, state: 'open' },
      { job: null, limit: 1, running: 1, waiting: 0, state: 'full' },
    ]);
  });

  it('keep their page after the last run, and a job with none says so', async () => {
    const { get } = instanceOf({ jobs });
    expect(await get('/limits/nightly')).toMatchObject({ job: 'nightly', maxConcurrency: 3, running: 0 });
    expect((await get('/limits/job-free')).error.message).toContain('has no max_concurrency');
    expect((await get('/limits/*publ*')).error.message).toMatch(/no wildcard.*Did you mean publish/);
  });

  it('take a limit of 0 to be none, as Prow does', async () => {
    expect(await instanceOf({ jobs }).get('/limits/publish/what-if?capacity=0')).toMatchObject({
      capacity: -1,
      yaml: expect.stringContaining('max_concurrency: 0'),
    });
  });

  it("list no hidden run under a visible job's name", async () => {
    const hidden = runningJob('h', { name: 'publish', maxConcurrency: 2, hidden: true });
    const { get } = instanceOf({ jobs: [...jobs, hidden] });
    expect((await get('/limits/publish')).running).toBe(2);
    for (const part of ['', '/lanes', '/history', '/what-if?capacity=9'])
      expect(JSON.stringify(await get(`/limits/publish${part}`)), part).not.toContain('hidden-');
  });
});

describe('the list of lines', () => {
  const limited = (name, waiting) => [
    runningJob(name, { name, maxConcurrency: 1 }),
    ...many(waiting, (at) => waitingJob(`${name}-${at}`, { name, maxConcurrency: 1 })),
  ];
  const setup = {
    jobs: [
      ...limited('few', 1),
      ...limited('lots', 3),
      ...many(2, (at) => waitingJob(`q${at}`, { queue: 'gpu' })),
    ],
    config: prowConfig({ gpu: 9, idle: 2, off: 0 }),
  };

  it.each([
    ['', 'lots gpu few idle off'],
    ['show=active', 'lots gpu few off'],
    ['show=idle', 'idle'],
    ['order=-name&limit=2&offset=1', 'lots idle'],
    ['order=capacity&kind=queue', 'gpu idle off'],
    ['line=O*S', 'lots'],
  ])('for ?%s', async (query, names) => {
    const { items, total } = await instanceOf(setup).get(`/lines?${query}`);
    expect([items.map(({ name }) => name).join(' '), total]).toEqual([names, 5]);
  });
});

describe('who holds the slots', () => {
  const on = (cluster, name, repo) => ({ cluster, name, refs: pullRefs(repo, 7) });
  const jobs = [
    ...many(3, (at) => runningJob(`a${at}`, on('build01', 'e2e', 'acme/api'))),
    runningJob('b', on('build02', 'unit', 'acme/api')),
    runningJob('c', { ...on('build02', 'embargo', 'acme/vault'), hidden: true }),
    waitingJob('d', on('build02', 'e2e', 'acme/web')),
  ];
  const open = () => instanceOf({ jobs, config: prowConfig({ e2e: 1 }, { maxConcurrency: 5 }) });
  const counts = ({ items }) => items.map(({ name, running, waiting }) => `${name} ${running}+${waiting}`);

  it('is told by job, repository and cluster, with hidden jobs apart', async () => {
    const clusters = await open().get('/clusters');
    expect(clusters.global).toMatchObject({ limit: 5, running: 5, blocked: 1 });
    expect(counts(clusters.global.byJob)).toEqual(['e2e 3+1', 'unit 1+0', 'null 1+0']);
    expect(counts(clusters.global.byRepo)).toEqual(['acme/api 4+0', 'null 1+0']);
    expect(clusters.global.byRepo.othersWaiting, 'of a repository with nothing running').toBe(1);
    expect(counts(clusters)).toEqual(['build01 3+0', 'build02 1+1', 'null 1+0']);
    expect((await open().get('/running?cluster=build02')).items).toMatchObject([{ id: 'b' }]);
    expect((await open().get('/running?sort=-job')).items.map(({ job }) => job)).toEqual([
      null,
      'unit',
      'e2e',
      'e2e',
      'e2e',
    ]);
  });

  it.each([
    ['E2', ['queue e2e', 'job e2e']],
    ['api#', ['pull acme/api#7']],
    ['acme/w', ['pull acme/web#7', 'repo acme/web']],
    ['@dev', ['author @dev-7']],
    [' ', []],
  ])('and %j suggests %j, each of which leads somewhere', async (text, expected) => {
    const { get } = open();
    const { items } = await get(`/suggestions?q=${encodeURIComponent(text)}`);
    expect(items.map(({ kind, label }) => `${kind} ${label}`)).toEqual(expected);
    for (const { path } of items) {
      const answer = await get(path.replace('/go', '/lookup'));
      expect([answer.error, answer.found ?? true], path).toEqual([undefined, true]);
    }
  });
});
