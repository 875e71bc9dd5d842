import { describe, expect, it } from 'vitest';
import { MORE_JOBS, OWNER, TESTS, capacities, check } from '@/lib/check/fixtures/release';
import { MINUTE, toTimestamp } from '@/lib/domain/time';
import { NOW, minutesAgo, prowConfig, runningJob, waitingJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

const queue = 'gpu';
const waiting = waitingJob('w', { queue, createdAt: minutesAgo(200) });

describe('a Berth that starts after a queue was resumed', () => {
  const modified = (minutes, mainMinutes = 900) => ({
    main: minutesAgo(mainMinutes),
    byFile: new Map([['config.yaml', minutesAgo(minutes)]]),
  });

  it.each([
    ['4 minutes after its file changed', 'kubernetes', modified(4), 'ready'],
    ['25 minutes after', 'kubernetes', modified(25), 'stalled'],
    ['when only another file changed lately', 'kubernetes', modified(25, 4), 'stalled'],
    ["beside a saved list, whatever the file's time", 'file', modified(4), 'stalled'],
  ])('%s (%s)', async (_, kind, modifiedAt, reason) => {
    const { get } = instanceOf({ jobs: [waiting], config: prowConfig({ gpu: 1 }), kind, modifiedAt });
    expect((await get('/jobs/w')).reason).toBe(reason);
  });
});

describe('a change that Plank rejects', () => {
  const jobs = [runningJob('a', { queue }), runningJob('b', { queue }), waiting];
  const checked = async (files) => ({ report: await check(files), error: null });
  const raised = { [OWNER]: capacities('gpu: 9') };
  const broken = { [MORE_JOBS]: 'periodics: [' };
  const running = async () => instanceOf({ jobs, config: prowConfig({ gpu: 2 }), check: await checked({}) });

  it('leaves the last whole config in force, and shows the new capacity as not in force', async () => {
    const { get, change } = await running();
    await change({ config: { config: prowConfig({ gpu: 9 }) } });
    expect((await get('/jobs/w')).reason, 'while the check is not in').toBe('queue-full');
    await change({ now: NOW + 60 * MINUTE, check: await checked({ ...raised, ...broken }) });
    expect(await get('/status')).toMatchObject({
      config: { jobsError: expect.stringContaining(MORE_JOBS) },
      queues: [{ capacity: 2, capacityNotInForce: 9 }],
      waiting: [{ reason: 'queue-full' }],
    });
    expect((await get('/jobs/w')).advice[0]).toContain('Plank has rejected');

    await change({ check: await checked(raised) });
    expect(await get('/status')).toMatchObject({
      config: { jobsError: null },
      queues: [{ capacity: 9, capacityNotInForce: null }],
      waiting: [{ reason: 'ready' }],
    });
  });

  it('stays rejected while a later check cannot run', async () => {
    const { get, change } = await running();
    const rejected = await checked({ ...raised, ...broken });
    await change({ config: { config: prowConfig({ gpu: 9 }) }, check: rejected });
    await change({ check: { ...rejected, error: 'The check ran out of memory.' } });
    expect(await get('/queues/gpu')).toMatchObject({ capacity: 2 });
  });

  it('keeps a queue that is removed while a job still names it', async () => {
    const { get, change } = await running();
    await change({ config: { config: prowConfig() }, check: await checked({ [OWNER]: null }) });
    expect(await get('/jobs/w')).toMatchObject({
      reason: 'queue-full',
      config: { jobsError: expect.any(String) },
    });
  });

  it('is not one that breaks only a ci-operator file, which Plank never reads', async () => {
    const { get, change } = await running();
    await change({
      config: { config: prowConfig({ gpu: 9 }) },
      check: await checked({ ...raised, [TESTS]: 'tests: [' }),
    });
    expect(await get('/queues/gpu')).toMatchObject({ capacity: 9, config: { jobsError: null } });
  });

  it('hides what either config hides', async () => {
    const secret = waitingJob('s', { refs: [{ org: 'vault', repo: 'keys', pulls: [] }] });
    const { get, change } = instanceOf({
      jobs: [secret],
      config: prowConfig({ gpu: 2 }),
      check: await checked({}),
    });
    const config = prowConfig({ gpu: 9 }, { hiddenRepos: ['vault'] });
    await change({ config: { config }, check: await checked({ ...raised, ...broken }) });
    expect((await get('/waiting')).items).toMatchObject([{ hidden: true }]);
  });

  it('is said to be all that Berth knows, and blames nobody, if it came before Berth started', async () => {
    const { get, change } = instanceOf({
      jobs,
      config: prowConfig({ gpu: 9 }),
      check: await checked({ ...raised, ...broken }),
    });
    expect(await get('/status')).toMatchObject({
      config: { limitsInDoubt: true },
      warnings: [expect.stringContaining("Plank's capacities may differ")],
      queues: [{ admitsNow: false }],
      waiting: [{ reason: 'ready' }],
    });
    const [{ id }] = (await get('/waiting')).items;
    expect((await get(`/jobs/${id}`)).advice).toEqual([expect.stringContaining('enforces an older limit')]);
    await change({ check: await checked(raised) });
    expect(await get('/status')).toMatchObject({ warnings: [], waiting: [{ reason: 'ready' }] });
    expect((await get(`/status?at=${toTimestamp(NOW)}`)).config, 'in the past').toMatchObject({
      limitsInDoubt: true,
    });
  });
});
