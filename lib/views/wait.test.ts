import { describe, expect, it } from 'vitest';
import { MINUTE } from '@/lib/domain/time';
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
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { waitProgress, waitTarget } from './wait';
import { whyView } from './why';

async function progressOf({ instance }, ref, goal) {
  const prow = new VisibleProw(await instance.snapshot());
  return waitProgress(prow, waitTarget(prow, ref, goal), goal);
}

describe('waiting for a queue to be idle', () => {
  const queue = 'gpu';
  const config = prowConfig({ gpu: 1 });

  it('does not trust a fresh pause until a job has sat in the empty queue', async () => {
    const jobs = [runningJob('a', { queue }), waitingJob('b', { queue, createdAt: minutesAgo(30) })];
    const prow = instanceOf({ jobs, config });
    await prow.change({
      config: { config: prowConfig({ gpu: 0 }) },
      events: [{ type: 'updated', job: finishedJob('a', { queue, completedAt: NOW }) }],
    });
    expect(await progressOf(prow, queue, 'idle')).toMatchObject({
      outcome: 'pending',
      message: expect.stringContaining('may not have loaded its pause'),
    });
    await prow.change({ now: NOW + 2 * MINUTE });
    expect(await progressOf(prow, queue, 'idle')).toMatchObject({ outcome: 'reached' });
  });

  it.each([
    ['a job on its way from the scheduler', waitingJob('a', { queue, state: 'scheduling' }), 'pending'],
    ['a holder that will never end', runningJob('a', { queue, completedAt: minutesAgo(1) }), 'impossible'],
  ])('counts %s', async (_, job, outcome) => {
    expect(await progressOf(instanceOf({ jobs: [job], config }), queue, 'idle')).toMatchObject({ outcome });
  });

  it("decides nothing if no job is in the config's namespace", async () => {
    const jobs = [runningJob('a', { queue, namespace: 'elsewhere' })];
    expect(await progressOf(instanceOf({ jobs, config }), queue, 'idle')).toMatchObject({
      outcome: 'pending',
    });
  });

  it('refuses a misspelt name that a job shares, and follows a removed queue in which jobs still run', async () => {
    const following = (job) => progressOf(instanceOf({ jobs: [job], config }), 'GPU', 'idle');
    await expect(following(waitingJob('a', { queue: 'GPU' }))).rejects.toThrow('No queue is named "GPU"');
    expect(await following(runningJob('a', { queue: 'GPU' }))).toMatchObject({ outcome: 'pending' });
  });

  it('says that a partial view may lack jobs', async () => {
    const { message } = await progressOf(instanceOf({ jobs: [], config, kind: 'deck' }), queue, 'idle');
    expect(message).toContain('may lack some jobs');
  });
});

describe("a pull request's results, on its page and in a wait", () => {
  const on = (sha, ...numbers) =>
    pullRefs('acme/api', ...numbers).map((refs) => ({
      ...refs,
      pulls: refs.pulls.map((pull) => ({ ...pull, sha })),
    }));
  const passed = finishedJob('unit', { type: 'presubmit', refs: on('new', 12), createdAt: minutesAgo(30) });
  const failed = { state: 'failure', createdAt: minutesAgo(90) };

  it.each([
    ['a failed batch', finishedJob('x', { ...failed, type: 'batch', refs: on('new', 12, 13) })],
    ['a running batch', runningJob('x', { type: 'batch', refs: on('new', 12, 13) })],
    ["an earlier commit's failure", finishedJob('x', { ...failed, type: 'presubmit', refs: on('old', 12) })],
  ])('leave out %s', async (_, other) => {
    const prow = instanceOf({ jobs: [passed, other] });
    expect(await prow.get('/pr/acme/api/12')).toMatchObject({ passed: 1, failed: 0 });
    expect(await progressOf(prow, 'acme/api#12', 'success')).toMatchObject({ outcome: 'reached' });
  });

  const ran = (name, sha, ago, fields = {}) =>
    finishedJob(`${name}-${sha}-${ago}`, {
      name,
      type: 'presubmit',
      refs: on(sha, 12),
      createdAt: minutesAgo(ago),
      ...fields,
    });
  const pushedTwice = [
    ran('lint', 'old', 90),
    ran('unit', 'old', 90),
    ran('lint', 'new', 60),
    ran('unit', 'new', 60, { state: 'failure' }),
  ];

  it.each([
    ['a rerun of another job on the earlier commit', [ran('lint', 'old', 20)], 1],
    ['a rerun of that job on the earlier commit', [ran('unit', 'old', 20)], 1],
    ['a periodic that checks out some other commit', [ran('nightly', 'other', 20, { type: 'periodic' })], 1],
    ['a push back to the earlier commit', [ran('lint', 'old', 20), ran('unit', 'old', 20)], 0],
    ["Tide's retest of the earlier commit", [ran('unit', 'old', 20, { createdByTide: true })], 0],
  ])('go by the head commit, as berth why does, after %s', async (_, later, failed) => {
    const prow = instanceOf({ jobs: [...pushedTwice, ...later] });
    expect(await prow.get('/pr/acme/api/12')).toMatchObject({ failed, passed: 2 - failed });
    expect((await progressOf(prow, 'acme/api#12', 'success')).outcome).toBe(
      failed ? 'impossible' : 'reached',
    );
    const { jobs } = await whyView(new VisibleProw(await prow.instance.snapshot()), 'acme/api#12');
    expect(
      jobs
        .filter(({ superseded }) => !superseded)
        .map(({ state }) => state)
        .sort(),
    ).toEqual(failed ? ['failure', 'success'] : ['success', 'success']);
  });
});

describe("a pull request's hidden jobs", () => {
  const fields = { type: 'presubmit', refs: pullRefs('acme/api', 12) };
  const passed = finishedJob('lint', fields);
  const hidden = runningJob('scan', { ...fields, hidden: true });
  const caveat = 'Hidden jobs, if there are any, are not counted.';
  const answers = async (setup) => {
    const prow = instanceOf(setup);
    const { outcome, message } = await progressOf(prow, 'acme/api#12', 'success');
    return { outcome, message, caveat: (await prow.get('/pr/acme/api/12')).caveat };
  };

  it('get the same caveat whether or not there are any', async () => {
    const without = await answers({ jobs: [passed] });
    expect(without).toEqual({ outcome: 'reached', message: expect.stringContaining(caveat), caveat });
    expect(await answers({ jobs: [passed, hidden] })).toEqual(without);
  });

  it('are waited for by an audience that sees them, unless Deck has left them out', async () => {
    const settings = { audience: { kind: 'show-hidden' } };
    expect(await answers({ jobs: [passed, hidden], settings })).toMatchObject({
      outcome: 'pending',
      caveat: null,
    });
    expect(await answers({ jobs: [passed], settings, kind: 'deck' })).toMatchObject({ caveat });
  });

  it('keep the caveat for that audience too in a Prow with tenants', async () => {
    const config = prowConfig({}, { tenantRules: [{ repo: 'acme/lab', cluster: '', tenant: 'lab' }] });
    const settings = { audience: { kind: 'show-hidden' } };
    expect(await answers({ jobs: [passed], settings, config })).toMatchObject({ caveat });
  });
});
