import { describe, expect, it } from 'vitest';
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
const holder = (id, fields = {}) => runningJob(id, { queue, ...fields });
const withCapacity = (capacity, jobs, rest = {}) =>
  instanceOf({ jobs, config: prowConfig({ gpu: capacity }), ...rest });
const reasons = ({ waiting }) => waiting.map(({ reason }) => reason);

describe('situations that operators report', () => {
  it('shows on-call that Plank is not starting jobs', async () => {
    const jobs = [153, 152, 151, 150].map((age) =>
      waiter(`run-${age}`, age, { queue: null, name: 'e2e', maxConcurrency: 3, cluster: 'build01' }),
    );
    const { get } = instanceOf({ jobs });
    expect(reasons(await get('/status'))).toEqual(['stalled', 'stalled', 'stalled', 'job-limit']);
    expect((await get('/overview')).attention).toMatchObject([
      { title: 'Plank is not starting jobs on build01: 3 stalled' },
    ]);
  });

  it('promises no order at the global limit', async () => {
    const running = Array.from({ length: 1504 }, (_, index) => runningJob(`r${index}`));
    const jobs = [...running, ...pastRuns('job-a', 30, { queue }), waiter('a', 5)];
    const job = await instanceOf({ jobs, config: prowConfig({ gpu: 5 }, { maxConcurrency: 1500 }) }).get(
      '/jobs/a',
    );
    expect(job).toMatchObject({
      reason: 'global-limit',
      forecast: null,
      noForecast: { code: 'global-limit' },
    });
    expect(job.message).toMatch(/1504 running of 1500.*no fixed order/);
    expect(job.message).not.toContain('in line');
  });

  it('shows a paused queue with what still runs, and gives no forecast', async () => {
    const { get } = withCapacity(0, [
      ...pastRuns('job-a', 30, { queue }),
      holder('h'),
      waiter('a', 192),
      waiter('b', 9),
      waiter('c', 8),
    ]);
    const status = await get('/status');
    expect(status.queues).toMatchObject([{ state: 'paused', running: 1, waiting: 3 }]);
    expect(status.waiting).toMatchObject(Array(3).fill({ reason: 'queue-paused', forecast: null }));
    expect((await get('/overview')).attention[0]).toMatchObject({
      title: 'gpu is paused: 3 waiting, oldest 3h12m',
      cause: 'Its capacity is 0. 1 still running. A job last started 10m ago.',
      place: { file: 'config.yaml', line: 3 },
    });
  });

  it('tells a rehearsal of a new queue to land the capacity first', async () => {
    const { get } = instanceOf({ jobs: [waiter('a', 5, { rehearsal: true })] });
    const job = await get('/jobs/a');
    expect(job).toMatchObject({ reason: 'queue-undefined', rehearsal: true, position: 1 });
    expect(job.advice[0]).toMatch(/^Land the capacity first/);
    expect((await get('/status')).queues).toMatchObject([
      { name: 'gpu', capacity: null, state: 'undefined' },
    ]);
  });

  it('names the holder, and shows both failing gates', async () => {
    const post = { name: 'publish', type: 'postsubmit', maxConcurrency: 1 };
    const { get } = withCapacity(1, [
      holder('p', { name: 'nightly' }),
      waiter('a', 5, post),
      waiter('b', 4, post),
    ]);
    expect((await get('/jobs/a')).message).toBe('1st in line for gpu: its only slot is held by nightly.');
    const second = await get('/jobs/b');
    expect(second.blockers).toEqual([
      { reason: 'job-limit', limit: 1, running: 0, older: 1 },
      { reason: 'queue-full', limit: 1, running: 1, older: 1 },
    ]);
    expect(second.gates.map(({ passed }) => passed)).toEqual([false, false, true]);
    expect(second.inTheWay).toMatchObject([
      { id: 'p', gates: ['queue'] },
      { id: 'a', gates: ['job', 'queue'] },
    ]);
  });

  it('says that both holders of an overfull queue must finish', async () => {
    const status = await withCapacity(1, [holder('x'), holder('y'), waiter('a', 5)]).get('/status');
    expect(status.queues[0].state).toBe('over-capacity');
    expect(status.waiting[0].message).toContain('2 running of 1, so both must finish');
  });

  it('flags a slot held for 48 h, and gives no forecast behind it', async () => {
    const stuck = holder('stuck', { name: 'e2e', startedAt: minutesAgo(48 * 60), cluster: 'build09' });
    const { get } = withCapacity(1, [
      ...pastRuns('e2e', 60, { queue }),
      stuck,
      waiter('a', 30, { name: 'e2e' }),
    ]);
    expect(await get('/jobs/a')).toMatchObject({
      reason: 'queue-full',
      forecast: null,
      noForecast: { code: 'overdue-holder' },
      inTheWay: [{ overdue: true }],
      advice: [expect.stringContaining('Ask on-call')],
    });
    expect((await get('/overview')).attention).toMatchObject([
      { title: '1 slot held far too long on build09' },
    ]);
  });

  it('shows a job that ended before it had a pod, and blames sinker for an unknown one', async () => {
    const { get } = instanceOf({
      jobs: [
        waiter('a', 5, {
          state: 'error',
          completedAt: minutesAgo(4),
          description: 'Pod can not be created.',
        }),
      ],
    });
    expect(await get('/jobs/a')).toMatchObject({
      state: 'error',
      description: 'Pod can not be created.',
      message: 'Ended in error before it started. It waited 1m.',
    });
    expect((await get('/jobs/b')).error).toEqual({
      code: 'not-found',
      message: expect.stringContaining('Sinker may have removed it'),
    });
  });

  it('gives no slot or place to a scheduling job, or to one in an unknown state', async () => {
    const { get } = withCapacity(1, [
      waiter('s', 9, { state: 'scheduling' }),
      waiter('u', 8, { state: 'hibernating' }),
      waiter('a', 1),
    ]);
    const status = await get('/status');
    expect(status.queues).toMatchObject([{ running: 0, waiting: 1 }]);
    expect(status.waiting).toMatchObject([
      { id: 's', reason: 'scheduling', position: null, blockers: [] },
      { id: 'a', reason: 'ready', position: 1 },
    ]);
    expect((await get('/jobs/u')).message).toContain('"hibernating"');
  });

  it('counts a hidden holder without naming it', async () => {
    const job = await withCapacity(1, [holder('h', { hidden: true }), waiter('a', 30)]).get('/jobs/a');
    expect(job).toMatchObject({
      reason: 'queue-full',
      message: expect.stringContaining('held by a hidden job'),
    });
  });

  it("blames a job that Deck hides, not Plank, when reading Deck's feed", async () => {
    const job = await withCapacity(1, [...pastRuns('job-a', 30, { queue }), waiter('a', 30)], {
      kind: 'deck',
    }).get('/jobs/a');
    expect(job).toMatchObject({ reason: 'ready', forecast: null, source: { partial: true } });
    expect(job.message).toContain('a hidden job may hold the slot');
    expect(job.advice[0]).toContain('ask on-call');
  });

  it('changes no position, reason or total for a filter', async () => {
    const [mine, theirs] = [{ refs: pullRefs('acme/api', 1) }, { refs: pullRefs('acme/web', 2) }];
    const { get } = withCapacity(1, [holder('h', theirs), waiter('a', 9, theirs), waiter('b', 5, mine)]);
    const only = { total: 2, matched: 1, items: [{ id: 'b', position: 2, reason: 'queue-full' }] };
    expect(await get('/waiting?repo=acme/api')).toMatchObject(only);
    expect(await get('/queues/gpu?repo=acme/api')).toMatchObject({ ...only, running: 1, waiting: 2 });
  });

  it('counts 1,200 waiting jobs on a page of 100, and links to number 1,150', async () => {
    const jobs = Array.from({ length: 1200 }, (_, index) => waiter(`n${index + 1}`, 1200 - index));
    const { get } = withCapacity(0, jobs);
    const first = await get('/queues/gpu');
    expect([first.total, first.items.length]).toEqual([1200, 100]);
    expect((await get('/jobs/n1150')).position).toBe(1150);
    const focused = await get('/queues/gpu?focus=n1150');
    expect([focused.offset, focused.items[49].id]).toEqual([1100, 'n1150']);
  });

  it('keeps waiting time apart from run time', async () => {
    const job = finishedJob('a', {
      queue,
      createdAt: minutesAgo(120),
      startedAt: minutesAgo(45),
      completedAt: minutesAgo(15),
    });
    const before = finishedJob('before', { queue, startedAt: minutesAgo(130), completedAt: minutesAgo(45) });
    const after = holder('after', { startedAt: minutesAgo(15) });
    expect(await withCapacity(1, [before, job, after]).get('/jobs/a')).toMatchObject({
      waitedSeconds: 75 * 60,
      ranSeconds: 30 * 60,
      message: 'Succeeded after running for 30m. It waited 1h15m.',
      heldMeanwhile: [{ id: 'before' }],
    });
  });

  it('explains an idle slot by the blocked job ahead, and what blocks that', async () => {
    const a = { name: 'A', maxConcurrency: 1 };
    const { get } = withCapacity(2, [holder('a1', a), waiter('a2', 9, a), waiter('b', 5)]);
    const b = await get('/jobs/b');
    expect(b.reason).toBe('behind-older');
    expect(b.message).toContain(
      '1 slot is free, but 1 older job claims it. Ahead of it, A is blocked by another run',
    );
    expect(b.inTheWay[1]).toMatchObject({ id: 'a2', reason: 'job-limit', blockedBy: [{ id: 'a1' }] });
    expect((await get('/overview')).attention).toMatchObject([{ kind: 'idle-slots', jobs: [{ id: 'a2' }] }]);
  });

  it('gives jobs of one second one position, in an order that never flips', async () => {
    const jobs = [holder('h'), waiter('b', 5), waiter('a', 5)];
    const { get, change } = withCapacity(1, jobs);
    const tied = ['a', 'b'].map((id) => ({ id, position: 1, tied: true }));
    expect((await get('/status')).waiting).toMatchObject(tied);
    await change({ source: { jobs: jobs.toReversed() } });
    expect((await get('/status')).waiting).toMatchObject(tied);
  });

  it('answers loading or an error before the first view, never zero jobs', async () => {
    const { get, change } = instanceOf({ jobs: null });
    expect(await get('/status')).toEqual({
      error: { code: 'not-ready', message: expect.stringContaining('loading') },
    });
    await change({ source: { error: 'Deck answered {}.' } });
    expect(await get('/waiting')).toEqual({ error: { code: 'not-ready', message: 'Deck answered {}.' } });
  });

  it('lets a run with a raised limit pass an older run with the old one', async () => {
    const run = (maxConcurrency) => ({ name: 'e2e', queue: null, maxConcurrency });
    const { get } = instanceOf({
      jobs: [holder('r', run(1)), waiter('old', 9, run(1)), waiter('new', 1, run(3))],
    });
    expect(reasons(await get('/status'))).toEqual(['job-limit', 'ready']);
  });

  it('says why there is no forecast before any run has finished', async () => {
    const job = await withCapacity(1, [holder('h'), waiter('a', 5)]).get('/jobs/a');
    expect(job).toMatchObject({
      forecast: null,
      noForecast: { code: 'little-history', message: expect.stringContaining('Too few runs') },
    });
  });

  it.each(['kubernetes', 'file'])('gives Plank 20 minutes after a queue is resumed (%s)', async (kind) => {
    const { get, change } = withCapacity(0, [waiter('a', 300), waiter('b', 200)], { kind });
    await change({ now: NOW + 3_600_000, config: { config: prowConfig({ gpu: 1 }) } });
    const status = await get('/status');
    expect(reasons(status)).toEqual(['ready', 'behind-older']);
    expect(status.waiting[0].message).toContain('20 minutes');
    await change({ now: NOW + 3_600_000 + 21 * 60_000 });
    expect(reasons(await get('/status'))).toEqual(['stalled', 'behind-older']);
  });
});
