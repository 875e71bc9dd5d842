import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, toTimestamp } from '@/lib/domain/time';
import {
  NOW,
  finishedJob,
  minutesAgo,
  pastRuns,
  prowConfig,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

const queue = 'gpu';
const config = prowConfig({ gpu: 1 });
const at = (time) => `at=${toTimestamp(time)}`;
const run = (id, created, started, ended) =>
  finishedJob(id, {
    queue,
    createdAt: minutesAgo(created),
    startedAt: minutesAgo(started),
    completedAt: minutesAgo(ended),
  });

describe('past the end of a saved list', () => {
  const jobs = [
    ...pastRuns('e2e', 10, { queue: 'lab' }),
    runningJob('r', { name: 'e2e', queue: 'lab' }),
    waitingJob('w', { queue }),
  ];
  const setup = { jobs, config: prowConfig({ gpu: 1, lab: 1 }), kind: 'file' };

  it('the clock of a rewind stops, and says so', async () => {
    expect(await instanceOf(setup).get(`/status?${at(NOW + 10 * MINUTE)}`)).toMatchObject({
      now: toTimestamp(NOW),
      warnings: [expect.stringContaining('The saved list ends at')],
      waiting: [{ reason: 'ready' }],
    });
  });

  it('--at still sets the clock, says so, and raises no alarm from the time that it adds', async () => {
    expect(await instanceOf({ ...setup, at: { time: NOW + DAY } }).get('/status')).toMatchObject({
      now: toTimestamp(NOW + DAY),
      warnings: [expect.stringContaining('later than the saved list ends')],
      waiting: [{ reason: 'ready' }],
      running: [{ overdue: false }],
      attention: [],
    });
  });
});

it('has no record of a time before the first job', async () => {
  const { get } = instanceOf({ jobs: [run('first', 100, 100, 70)], config });
  expect(await get('/overview?at=3h')).toMatchObject({
    source: { partial: true, noRecord: true },
    warnings: [expect.stringMatching(/^No record of that time/)],
  });
  expect(await get('/overview?at=90m')).toMatchObject({ source: { noRecord: false }, warnings: [] });
});

it('reaches through all 30 days of a saved list, though sinker keeps two', async () => {
  const jobs = Array.from({ length: 30 }, (_, day) => (day + 1) * 1440).map((age) => ({
    ...run(`${age}`, age, age, age - 60),
    type: 'presubmit',
  }));
  const { get } = instanceOf({ jobs, config: { ...config, maxJobAgeMs: 2 * DAY }, kind: 'file' });
  expect((await get('/queues/gpu/history')).started).toBe(30);
  expect((await get('/queues/gpu/replay?capacity=1')).jobs).toBe(30);
  expect(await get('/status?at=20d')).toMatchObject({ running: [{}], warnings: [] });
});

describe('the limit of that time', () => {
  it('is used where Berth saw it', async () => {
    const jobs = [run('old', 300, 300, 290), waitingJob('w', { queue, createdAt: NOW + 2 * HOUR })];
    const { get, change } = instanceOf({ jobs, config });
    await change({ now: NOW + HOUR, config: { config: prowConfig({ gpu: 0 }) } });
    await change({ now: NOW + 5 * HOUR, config: { config } });
    expect(await get(`/status?${at(NOW + 4 * HOUR)}`)).toMatchObject({
      config: { limitsInDoubt: false },
      waiting: [{ reason: 'queue-paused' }],
    });
    expect((await get(`/queues/gpu?${at(NOW + 30 * MINUTE)}`)).state).toBe('open');
  });

  it('is unknown, and nobody is blamed, in a pause that ended before Berth started', async () => {
    const status = await instanceOf({ jobs: [run('held-up', 300, 100, 70)], config }).get('/status?at=3h');
    expect(status).toMatchObject({
      config: { limitsInDoubt: true },
      waiting: [
        {
          reason: 'limit-unknown',
          message: expect.stringContaining('no record of the limits'),
          forecast: null,
        },
      ],
      attention: [],
    });
  });

  it('is not blamed for a long wait while it is unknown', async () => {
    const jobs = [run('held-up', 900, 100, 70), run('behind', 890, 70, 60)];
    const { attention } = await instanceOf({ jobs, config: prowConfig({ gpu: 1 }) }).get('/status?at=3h');
    expect(attention).toMatchObject([{ kind: 'long-wait', cause: expect.stringContaining('not on record') }]);
    expect(JSON.stringify(attention)).not.toMatch(/capacity|Abort/);
  });

  it.each([
    ['paused', prowConfig({ gpu: 0 })],
    ['undefined', prowConfig()],
  ])('is unknown before a queue that is now %s stopped starting jobs', async (_, today) => {
    const jobs = [run('first', 200, 200, 150), run('second', 190, 150, 120)];
    expect(await instanceOf({ jobs, config: today }).get('/status?at=3h')).toMatchObject({
      queues: [{ state: 'unknown', capacity: null }],
      waiting: [{ reason: 'limit-unknown' }],
      attention: [],
    });
  });

  it('is probably the pause of today, if the queue has started nothing since', async () => {
    const jobs = [run('last', 300, 300, 280), waitingJob('w', { queue, createdAt: minutesAgo(200) })];
    expect(await instanceOf({ jobs, config: prowConfig({ gpu: 0 }) }).get('/jobs/w?at=3h')).toMatchObject({
      reason: 'queue-paused',
      message: expect.stringContaining('probably paused'),
    });
  });

  it("is known back to the config file's last change", async () => {
    const modifiedAt = { main: minutesAgo(900), byFile: new Map() };
    const { get } = instanceOf({ jobs: [run('held-up', 300, 100, 70)], config, modifiedAt });
    expect((await get('/jobs/held-up?at=3h')).reason).toBe('stalled');
  });
});

it('does not call a queue undefined in a past after which its job started, though no file has it now', async () => {
  const modifiedAt = { main: minutesAgo(900), byFile: new Map() };
  const jobs = [run('old', 800, 800, 700), run('a', 120, 60, 30)];
  const { get } = instanceOf({ jobs, config: prowConfig(), modifiedAt });
  expect((await get(`/jobs/a?${at(minutesAgo(90))}`)).reason).toBe('limit-unknown');
});
