import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { DAY, MINUTE } from '@/lib/domain/time';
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
const config = prowConfig({ gpu: 1 });
const old = waitingJob('old', { queue, name: 'e2e', createdAt: minutesAgo(60) });
const holder = runningJob('holder', { queue, name: 'e2e' });

describe('a slot freed with no timestamp', () => {
  const abandoned = waitingJob('abandoned', {
    queue,
    createdAt: minutesAgo(90),
    completedAt: minutesAgo(80),
  });
  it.each([
    ['its holder is deleted', [holder, old], [old]],
    [
      'its holder is recreated under the same name',
      [holder, old],
      [{ ...holder, uid: 'new', state: 'triggered', createdAt: NOW }, old],
    ],
    ['an abandoned job ahead is aborted', [abandoned, old], [{ ...abandoned, state: 'aborted' }, old]],
    [
      'its holder is aborted and given no completion time',
      [holder, old],
      [{ ...holder, state: 'aborted' }, old],
    ],
    ['the job leaves scheduling', [{ ...old, state: 'scheduling' }], [old]],
  ])('is no stall for two minutes after %s', async (_, before, after) => {
    const { get, change } = instanceOf({ jobs: before, config });
    await change({ source: { jobs: after } });
    expect((await get('/jobs/old')).reason).toBe('ready');
    await change({ now: NOW + 3 * MINUTE });
    expect((await get('/jobs/old')).reason).toBe('stalled');
  });

  it('is dated by the abort, and not by the completion time that Plank adds later', async () => {
    const aborted = { ...holder, state: 'aborted' };
    const { get, change } = instanceOf({ jobs: [holder, old], config });
    await change({ source: { jobs: [aborted, old] } });
    const now = NOW + 3 * MINUTE;
    await change({ now, source: { jobs: [{ ...aborted, completedAt: now }, old] } });
    expect((await get('/jobs/old')).reason).toBe('stalled');
  });
});

it('answers after single changes as it does from one whole list', async () => {
  const anyJob = fc.record({
    name: fc.constantFrom('a', 'b'),
    namespace: fc.constantFrom('ci', 'ci', 'ci', 'other'),
    queue: fc.constantFrom(null, queue),
    maxConcurrency: fc.nat(1),
    hidden: fc.boolean(),
    refs: fc.nat(2).map((number) => pullRefs('acme/api', number)),
    make: fc.constantFrom(waitingJob, runningJob, finishedJob),
  });
  const routes = ['/status', '/pr/acme/api/1', '/lookup?q=a', '/jobs/pj-1', '/queues/gpu/history'];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(7), fc.option(anyJob)), { minLength: 20 }), async (changes) => {
      const jobs = new Map([[old.id, old]]);
      const [followed, listed] = [instanceOf({ jobs: [old], config }), instanceOf({ jobs: null, config })];
      // Asking first builds the indexes, so that they have to follow the changes.
      await Promise.all(routes.map(followed.get));
      const events = changes.map(([index, fields]) => {
        const id = `pj-${index}`;
        const { make, ...rest } = fields ?? {};
        const type = jobs.has(id) ? 'updated' : 'added';
        if (make) jobs.set(id, make(id, rest));
        else jobs.delete(id);
        return make ? { type, job: jobs.get(id) } : { type: 'removed', id };
      });
      await followed.change({ events: events.slice(0, 10) });
      await followed.change({ events: events.slice(10) });
      const now = NOW + 10 * MINUTE;
      await Promise.all([
        followed.change({ now }),
        listed.change({ now, source: { jobs: [...jobs.values()] } }),
      ]);
      for (const route of routes) expect(await followed.get(route), route).toEqual(await listed.get(route));
    }),
    { seed: 1, numRuns: 6 },
  );
});

describe('doubtful data', () => {
  it('keeps stale jobs, but calls none stalled and forecasts none', async () => {
    const { get, change } = instanceOf({ jobs: [...pastRuns('e2e', 30, { queue }), old], config });
    await change({ source: { stale: true, error: 'Cannot reach the cluster.' } });
    expect(await get('/jobs/old')).toMatchObject({
      reason: 'ready',
      noForecast: { code: 'stale' },
      source: { stale: true, error: 'Cannot reach the cluster.' },
    });
  });

  it.each([
    ['whole and current data', {}, {}, true],
    ['stale data', {}, { stale: true }, false],
    ["Deck's partial view", { kind: 'deck' }, {}, false],
    ['the global limit', { config: prowConfig({ gpu: 1 }, { maxConcurrency: 1 }) }, {}, false],
  ])('promises a free slot on %s: %#', async (_, setup, source, admitsNow) => {
    const { get, change } = instanceOf({ jobs: [runningJob('elsewhere')], config, ...setup });
    await change({ source });
    expect(await get('/queues/gpu')).toMatchObject({ state: 'open', admitsNow });
  });

  it('reports one outage once, but a config that alone is out of reach too', async () => {
    const { get, change } = instanceOf({ jobs: [old], config });
    await change({
      config: { error: { message: 'Cannot read the ConfigMap.', files: [] }, unreachable: true },
    });
    expect((await get('/status')).config.error).toBe('Cannot read the ConfigMap.');
    await change({ source: { stale: true, error: 'Cannot read ProwJobs.' } });
    expect((await get('/status')).config.error).toBeNull();
  });

  it('warns when every job lies outside the namespace', async () => {
    const status = await instanceOf({ jobs: [{ ...old, namespace: 'prow' }], config }).get('/status');
    expect(status.waiting).toEqual([]);
    expect(status.warnings).toEqual([expect.stringMatching(/prowjob_namespace "ci".*in: prow/)]);
  });

  it('keeps its namespace until a restart, as Plank does', async () => {
    const { get, change } = instanceOf({ jobs: [old], config });
    await change({ config: { config: prowConfig({ gpu: 1 }, { namespace: 'moved' }) } });
    expect(await get('/status')).toMatchObject({
      waiting: [{ id: 'old' }],
      warnings: [expect.stringContaining('restart')],
    });
  });
});

describe('forecasts', () => {
  const jobs = [...pastRuns('e2e', 30, { queue }), holder, old];

  it('put the next start at the end of the run in progress', async () => {
    const { forecast } = await instanceOf({ jobs, config }).get('/jobs/old');
    expect(forecast.samples).toBe(20);
    expect((Date.parse(forecast.p50) - NOW) / MINUTE).toBeCloseTo(20, -0.7);
  });

  it('are the same on two replicas, and unmoved by another queue', async () => {
    const [one, two] = [instanceOf({ jobs, config }), instanceOf({ jobs: jobs.toReversed(), config })];
    await two.change({ source: { jobs: [...jobs, waitingJob('other', { queue: 'lab' })] } });
    expect((await two.get('/jobs/old')).forecast).toEqual((await one.get('/jobs/old')).forecast);
  });

  it('are made only for the lines that someone asks about, and kept until those change', async () => {
    const lab = [runningJob('x', { queue: 'lab' }), waitingJob('y', { queue: 'lab' })];
    const { instance, get, change } = instanceOf({
      jobs: [...jobs, ...lab],
      config: prowConfig({ gpu: 1, lab: 1 }),
    });
    const made = async () => (await instance.snapshot()).forecasts.version;
    expect(await made()).toBe(0);
    await get('/jobs/old');
    await change({ events: [{ type: 'removed', id: 'x' }] });
    await get('/queues/gpu');
    expect(await made()).toBe(1);
    await change({ events: [{ type: 'added', job: waitingJob('new', { queue }) }] });
    await get('/queues/gpu');
    expect(await made()).toBe(2);
  });

  it('go as soon as the queue is paused', async () => {
    const { get, change } = instanceOf({ jobs, config });
    await change({ config: { config: prowConfig({ gpu: 0 }) } });
    expect(await get('/jobs/old')).toMatchObject({ forecast: null, noForecast: { code: 'queue-paused' } });
  });
});

describe('rewinding', () => {
  const first = finishedJob('first', { queue, startedAt: minutesAgo(100), completedAt: minutesAgo(70) });
  const second = finishedJob('second', {
    queue,
    createdAt: minutesAgo(90),
    startedAt: minutesAgo(70),
    completedAt: minutesAgo(65),
    url: 'https://deck.example.org/view/1',
  });
  const setup = { jobs: [first, second, old], config };

  it.each(['2026-12-01T10:40:00Z', '2026-12-01T11:40+01:00', '2026-12-01 10:40 UTC', '80m', '1h20m'])(
    'rebuilds the queue at %s',
    async (at) => {
      expect(await instanceOf(setup).get(`/status?at=${at}`)).toMatchObject({
        now: '2026-12-01T10:40:00Z',
        past: true,
        running: [{ id: 'first', completedAt: null }],
        waiting: [{ id: 'second', reason: 'queue-full', logsUrl: null }],
      });
    },
  );

  it.each(['yesterday', '2026-12-01T10:40:00', '2026-02-30T10:00:00Z', '2027-01-01T00:00:00Z'])(
    'refuses %s',
    async (at) => {
      expect((await instanceOf(setup).get(`/status?at=${at}`)).error).toMatchObject({
        code: 'bad-request',
        message: expect.stringMatching(/^at must be|\?at= is in the future/),
      });
    },
  );

  it('does not blame Plank for a wait behind a job that sinker has removed', async () => {
    const spared = finishedJob('spared', {
      queue,
      createdAt: minutesAgo(1435),
      startedAt: minutesAgo(1380),
      completedAt: minutesAgo(1350),
    });
    const { get } = instanceOf({ jobs: [spared], config: { ...config, maxJobAgeMs: DAY } });
    expect(await get('/jobs/spared?at=23h30m')).toMatchObject({ reason: 'ready', source: { partial: true } });
    expect((await get('/status?at=20h')).source.partial).toBe(false);
  });

  it('takes a success with no pending time to have been running', async () => {
    const { get } = instanceOf({ jobs: [{ ...first, startedAt: null }], config });
    expect((await get('/jobs/first')).message).toBe('Succeeded.');
    expect((await get('/jobs/first?at=80m')).state).toBe('pending');
  });

  it('takes a time just ahead of the clock for the present', async () => {
    const { get } = instanceOf({ jobs: [waitingJob('new', { createdAt: minutesAgo(1.5) })] });
    expect(await get('/jobs/new?at=2026-12-01T12:00:59Z')).toMatchObject({
      now: '2026-12-01T12:00:00Z',
      reason: 'ready',
    });
  });

  it('wakes no other viewer', async () => {
    const { instance, get } = instanceOf(setup);
    await get('/status');
    const listener = vi.fn();
    instance.subscribe(listener);
    for (const minutes of [75, 76, 77, 78, 79, 80])
      expect((await get(`/status?at=${minutes}m`)).waiting).toHaveLength(1);
    expect(listener).not.toHaveBeenCalled();
  });

  it('says that jobs are missing before what sinker keeps', async () => {
    const status = await instanceOf({ ...setup, config: { ...config, maxJobAgeMs: DAY } }).get(
      '/status?at=2d',
    );
    expect(status).toMatchObject({
      source: { partial: true },
      warnings: [expect.stringContaining('Sinker')],
    });
  });
});
