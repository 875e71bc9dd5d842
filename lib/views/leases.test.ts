import { describe, expect, it } from 'vitest';
import { findingsOfConfig } from '@/lib/check/run';
import type { Job } from '@/lib/domain/job';
import type { PoolState } from '@/lib/domain/live-feeds';
import { SECOND } from '@/lib/domain/time';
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
import { clusterWith, feedOf, podsOn } from '@/lib/testing/live-feeds';
import { podWith, testing, unschedulable } from '@/lib/testing/pods';
import { instanceOf } from '@/lib/testing/test-instance';

const name = 'periodic-ci-acme-api-main-e2e';
/** ci-operator's owner for a run of that job. */
const ownerOf = (run: string) => `ci-op-${run}-8548b`;
const inAws = { name, queue: 'aws' };
const holders = ['a', 'b', 'c'].map((id, at) => runningJob(id, { ...inAws, startedAt: minutesAgo(30 - at) }));
const backlog = ['x', 'y', 'z'].map((id, at) => waitingJob(id, { ...inAws, createdAt: minutesAgo(9 - at) }));

const answer = (states: Record<string, number>, owners: string[] = []): PoolState => ({
  metric: { states, owners: new Map(owners.map((owner) => [owner, 1])), observedAt: NOW },
  error: null,
});

function prowWith(jobs: Job[], state: PoolState, { size = 4, capacity = 3, others = 0, pods }: any = {}) {
  const config = prowConfig({ aws: capacity });
  const member = { hidden: false, tenant: null, refs: [], name, type: 'periodic', repo: null } as const;
  const members = Array(1 + others).fill({ ...member, place: { file: 'jobs.yaml', line: 1 } });
  const pools = [{ name: 'slices', size, basis: 'a test', about: [member] }];
  const report = { ...findingsOfConfig(config), queues: [{ name: 'aws', capacity, members, pools }] };
  const live = { boskos: feedOf(() => new Map([['slices', state]])), pods };
  return instanceOf({
    jobs: [...pastRuns(name, 60, inAws), ...jobs],
    config,
    check: { report, error: null },
    live,
  });
}

const awaiting = ({ running }: any) => running.filter((job) => job.awaitedLease).map(({ id }) => id);

describe("a queue's pool", () => {
  it('is shown beside its slots, with nothing to say while it has enough', async () => {
    const states = { free: 1, leased: 2, busy: 1, dirty: 1, cleaning: 1 };
    const status = await prowWith(holders, answer(states, ['a', 'b', 'c'].map(ownerOf))).get('/status');
    expect(status.queues[0].leases).toMatchObject([
      { type: 'slices', total: 6, free: 1, states, inUse: 3, cleaning: 2, isLimit: false, message: null },
    ]);
    expect(status.attention).toEqual([]);
  });

  it('is the limit when outsiders hold it, and the newest run probably waits', async () => {
    const outsiders = [
      runningJob('o', { name: 'upgrade' }),
      runningJob('h', { name: 'secret-job', hidden: true }),
    ];
    const state = answer({ leased: 4 }, [ownerOf('a'), ownerOf('b'), 'upgrade-kubetest2', 'secret-job']);
    const { get } = prowWith([...holders, ...backlog, ...outsiders], state);
    const status = await get('/status');
    expect(awaiting(status)).toEqual(['c']);
    expect(status.queues[0].leases[0]).toMatchObject({ heldOutside: 2, waitingJobs: 1, isLimit: true });
    expect(status.queues[0].leases[0].message).toMatch(
      /pool, and not the queue.*1 running job probably waits.*2 leases are probably held by jobs outside.*upgrade/,
    );
    expect(status.attention).toMatchObject([{ kind: 'pool-exhausted', queue: 'aws', harm: { jobs: 3 } }]);
    expect((await get('/jobs/c')).message).toContain('probably waiting for a lease');
    expect(JSON.stringify([status, await get('/queues/aws/what-if?capacity=9')])).not.toMatch(/secret|ci-op/);
  });

  it('is named beside every forecast that a wait for it may delay', async () => {
    const jobs = [...holders, ...backlog].map((job, at) => ({ ...job, refs: pullRefs('acme/api', at + 1) }));
    const owners = ['a', 'b', 'c'].map(ownerOf);
    const caveatsOf = async (state: PoolState) => {
      const { get } = prowWith(jobs, state);
      const answers = await Promise.all(
        ['/jobs/a', '/jobs/c', '/jobs/x', '/pr/acme/api/1', '/pr/acme/api/3', '/pr/acme/api/4'].map(get),
      );
      expect(answers.map(({ finish, resultsBy }) => finish ?? resultsBy)).not.toContain(null);
      const pool = (await get('/queues/aws')).leases[0];
      return [...answers, pool].map(({ message, caveat }) => /Forecasts do not know/.test(message ?? caveat));
    };
    const short = answer({ leased: 4 }, [...owners.slice(0, 2), '1', '2']);
    expect(await caveatsOf(short)).toEqual([false, true, true, false, true, true, true]);
    expect(await caveatsOf(answer({ free: 1, leased: 3 }, owners))).not.toContain(true);
  });

  it('is the limit before anyone waits, if the queue has a slot and it has no lease', async () => {
    const state = answer({ leased: 1, dirty: 3 }, [ownerOf('a')]);
    const { queues, attention } = await prowWith(holders.slice(0, 1), state).get('/status');
    expect(queues[0].leases[0]).toMatchObject({ isLimit: true, waitingJobs: 0, heldOutside: 0 });
    expect(attention).toEqual([]);
  });

  it('does not count a job that has just ended as an outsider', async () => {
    const ended = finishedJob('e', { name: 'other', queue: 'aws', completedAt: NOW - SECOND });
    const { queues } = await prowWith([ended], answer({ free: 3, busy: 1 }, ['other'])).get('/status');
    expect(queues[0].leases[0].heldOutside).toBe(0);
  });

  it('is unknown, with the cause, when boskos fails and in a past', async () => {
    const failed = await prowWith(holders, { metric: null, error: 'No answer.' }).get('/status');
    expect(failed.queues[0].leases).toMatchObject([
      { type: 'slices', total: null, free: null, error: 'No answer.' },
    ]);
    expect(failed).toMatchObject({ attention: [], warnings: [] });

    const past = await prowWith(holders, answer({ leased: 4 }, ['1', '2', '3', '4'])).get('/status?at=5m');
    expect(past.queues[0].leases).toMatchObject([
      { free: null, error: expect.stringContaining('no record') },
    ]);
    expect(awaiting(past)).toEqual([]);
  });
});

describe('no job is said to wait for a lease', () => {
  const taken = answer({ leased: 4 }, ['1', '2', '3', '4']);
  const began = minutesAgo(5);

  it.each<[string, Job[], PoolState, object]>([
    ['while one is free', holders, answer({ free: 1, leased: 3 }, ['1', '2', '3']), {}],
    ['while a dynamic pool can grow', holders, taken, { size: 10 }],
    ['if boskos names no owners', holders, answer({ leased: 4 }), {}],
    ['if it may be one of the jobs that lease nothing', holders, taken, { others: 1 }],
    [
      'if it started after boskos was asked',
      [runningJob('a', { ...inAws, startedAt: NOW + SECOND })],
      taken,
      {},
    ],
  ])('%s', async (_, jobs, state, options) => {
    expect(awaiting(await prowWith(jobs, state, options).get('/status'))).toEqual([]);
  });

  it('before its test has begun', async () => {
    const pods = { a: podWith(began, testing(began)), b: podWith(began, unschedulable(began, 'no')) };
    const { get } = prowWith(holders, taken, { pods: podsOn({ default: clusterWith(pods) }) });
    expect(awaiting(await get('/status'))).toEqual(['a']);
  });

  it('on stale jobs', async () => {
    const { get, change } = prowWith(holders, taken);
    expect(awaiting(await get('/status'))).toEqual(['a', 'b', 'c']);
    await change({ source: { stale: true } });
    expect(awaiting(await get('/status'))).toEqual([]);
  });
});

describe('what-if', () => {
  const jobs = [...holders, ...backlog];
  const own = ['a', 'b', 'c'].map(ownerOf);

  it.each([6, -1])('at capacity %i promises only what the pool has left', async (capacity) => {
    const { get } = prowWith(jobs, answer({ free: 1, leased: 5 }, [...own, '1', '2']), { size: 6 });
    const tried = await get(`/queues/aws/what-if?capacity=${capacity}`);
    const { drainSeconds, waitSeconds, curve } = await get('/queues/aws/what-if?capacity=4');
    expect(tried).toMatchObject({ capacity, wouldStartTotal: 1, drainSeconds, waitSeconds });
    expect(tried.yaml).toContain(`aws: ${capacity}`);
    expect(tried.caveats).toEqual([
      expect.stringMatching(/slices has 4 leases for this queue now.*capacity 4/),
    ]);
    expect(curve.at(-1)).toEqual({ ...curve.find((point) => point.capacity === 4), capacity: 6 });
  });

  it('starts no job on a lease that is still being cleaned', async () => {
    const { get } = prowWith(jobs, answer({ leased: 3, dirty: 3 }, own), { size: 6 });
    expect(await get('/queues/aws/what-if?capacity=5')).toMatchObject({
      wouldStart: [],
      wouldStartTotal: 0,
      caveats: [expect.stringContaining('2 more jobs would take a slot but find no free lease')],
    });
  });

  it('says that it may promise too much while the pool is unknown', async () => {
    const { get } = prowWith(jobs, { metric: null, error: 'No answer.' });
    expect(await get('/queues/aws/what-if?capacity=4')).toMatchObject({
      wouldStartTotal: 1,
      caveats: [expect.stringContaining('unknown')],
    });
  });
});
