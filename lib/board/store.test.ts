import { describe, expect, it, vi } from 'vitest';
import { DAY, MINUTE } from '@/lib/domain/time';
import {
  NOW,
  finishedJob,
  minutesAgo,
  pastRuns,
  prowConfig,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { storeOf } from '@/lib/testing/store';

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
    ['the job leaves scheduling', [{ ...old, state: 'scheduling' }], [old]],
  ])('is no stall for two minutes after %s', async (_, before, after) => {
    const { get, change } = storeOf({ jobs: before, config });
    await change({ source: { jobs: after } });
    expect((await get('/jobs/old')).reason).toBe('ready');
    await change({ now: NOW + 3 * MINUTE });
    expect((await get('/jobs/old')).reason).toBe('stalled');
  });
});

describe('doubtful data', () => {
  it('keeps stale jobs, but calls none stalled and forecasts none', async () => {
    const { get, change } = storeOf({ jobs: [...pastRuns('e2e', 30, { queue }), old], config });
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
  ])('promises a free slot on %s: %#', async (_, scene, source, admitsNow) => {
    const { get, change } = storeOf({ jobs: [runningJob('elsewhere')], config, ...scene });
    await change({ source });
    expect(await get('/queues/gpu')).toMatchObject({ state: 'open', admitsNow });
  });

  it('reports one outage once, but a config that alone is out of reach too', async () => {
    const { get, change } = storeOf({ jobs: [old], config });
    await change({
      config: { error: { message: 'Cannot read the ConfigMap.', files: [] }, unreachable: true },
    });
    expect((await get('/status')).config.error).toBe('Cannot read the ConfigMap.');
    await change({ source: { stale: true, error: 'Cannot read ProwJobs.' } });
    expect((await get('/status')).config.error).toBeNull();
  });

  it('warns when every job lies outside the namespace', async () => {
    const status = await storeOf({ jobs: [{ ...old, namespace: 'prow' }], config }).get('/status');
    expect(status.waiting).toEqual([]);
    expect(status.warnings).toEqual([expect.stringMatching(/prowjob_namespace "ci".*in: prow/)]);
  });

  it('keeps its namespace until a restart, as Plank does', async () => {
    const { get, change } = storeOf({ jobs: [old], config });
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
    const { forecast } = await storeOf({ jobs, config }).get('/jobs/old');
    expect(forecast.samples).toBe(20);
    expect((Date.parse(forecast.p50) - NOW) / MINUTE).toBeCloseTo(20, -0.7);
  });

  it('are the same on two replicas, and unmoved by another queue', async () => {
    const [one, two] = [storeOf({ jobs, config }), storeOf({ jobs: jobs.toReversed(), config })];
    await two.change({ source: { jobs: [...jobs, waitingJob('other', { queue: 'lab' })] } });
    expect((await two.get('/jobs/old')).forecast).toEqual((await one.get('/jobs/old')).forecast);
  });

  it('go as soon as the queue is paused', async () => {
    const { get, change } = storeOf({ jobs, config });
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
  const scene = { jobs: [first, second, old], config };

  it.each(['2026-12-01T10:40:00Z', '2026-12-01T11:40+01:00', '2026-12-01 10:40 UTC', '80m', '1h20m'])(
    'rebuilds the queue at %s',
    async (at) => {
      expect(await storeOf(scene).get(`/status?at=${at}`)).toMatchObject({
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
      expect((await storeOf(scene).get(`/status?at=${at}`)).error).toMatchObject({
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
    const { get } = storeOf({ jobs: [spared], config: { ...config, maxJobAgeMs: DAY } });
    expect(await get('/jobs/spared?at=23h30m')).toMatchObject({ reason: 'ready', source: { partial: true } });
    expect((await get('/status?at=20h')).source.partial).toBe(false);
  });

  it('takes a success with no pending time to have been running', async () => {
    const { get } = storeOf({ jobs: [{ ...first, startedAt: null }], config });
    expect((await get('/jobs/first')).message).toBe('Succeeded.');
    expect((await get('/jobs/first?at=80m')).state).toBe('pending');
  });

  it('takes a time just ahead of the clock for the present', async () => {
    const { get } = storeOf({ jobs: [waitingJob('new', { createdAt: minutesAgo(1.5) })] });
    expect(await get('/jobs/new?at=2026-12-01T12:00:59Z')).toMatchObject({
      now: '2026-12-01T12:00:00Z',
      reason: 'ready',
    });
  });

  it('wakes no other viewer', async () => {
    const { store, get } = storeOf(scene);
    await get('/status');
    const listener = vi.fn();
    store.subscribe(listener);
    for (const minutes of [75, 76, 77, 78, 79, 80])
      expect((await get(`/status?at=${minutes}m`)).waiting).toHaveLength(1);
    expect(listener).not.toHaveBeenCalled();
  });

  it('says that jobs are missing before what sinker keeps', async () => {
    const status = await storeOf({ ...scene, config: { ...config, maxJobAgeMs: DAY } }).get('/status?at=2d');
    expect(status).toMatchObject({
      source: { partial: true },
      warnings: [expect.stringContaining('Sinker')],
    });
  });
});
