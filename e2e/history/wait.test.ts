import { describe, expect, it } from 'vitest';
import { DAY, HOUR } from '@/lib/domain/time';
import { NOW, finishedJob, prowConfig, pullRefs, runningJob, waitingJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { waitTarget } from '@/lib/views/wait';
import { progressWithStored } from '@/lib/views/wait-stored';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { runBerth, scratchDir } from '../support/berth';
import { configWith } from '../support/saved-prow';
import { bothDatabases, newFile, seen, storeAt } from './support';

const THEN = NOW - 20 * DAY;
const on = (sha, number) =>
  pullRefs('acme/api', number).map((refs) => ({
    ...refs,
    pulls: refs.pulls.map((pull) => ({ ...pull, sha })),
  }));
const ran = (id, fields = {}) =>
  finishedJob(id, {
    name: `${id}-job`,
    type: 'presubmit',
    createdAt: THEN,
    startedAt: THEN,
    completedAt: THEN + HOUR,
    ...fields,
  });

for (const database of bothDatabases()) {
  describe.skipIf(database.missing)(`berth wait, for jobs that only ${database.name} still has`, () => {
    it.each([
      ['passed', 'success', 0, 'Succeeded'],
      ['passed-job', 'finish', 0, 'Succeeded'],
      ['acme/api#12', 'success', 0, 'Succeeded'],
      ['failed', 'finish', 0, 'Failed'],
      ['failed', 'success', 1, 'Failed'],
      ['left-running', 'start', 0, ''],
      ['left-running', 'finish', 1, 'no record of how it ended'],
      ['left-waiting', 'start', 1, 'no record of how it ended'],
      ['lost', 'finish', 1, 'no record of how it ended'],
      ['secret', 'start', 1, 'No job, pull request or queue matches'],
    ])('answers %s --for %s with exit code %i', async (ref, goal, exitCode, words) => {
      const address = await database.create();
      const store = storeAt(address);
      const active = { createdAt: THEN, startedAt: THEN };
      await store.write(seen([runningJob('lost', active)], THEN + HOUR, true));
      const jobs = [
        ran('passed', { refs: on('new', 12) }),
        ran('failed', { state: 'failure' }),
        ran('secret', { hidden: true }),
        runningJob('left-running', active),
        waitingJob('left-waiting', { createdAt: THEN }),
      ];
      await store.write(seen(jobs, THEN + HOUR));
      const cwd = scratchDir({
        'jobs.json': JSON.stringify({ items: [] }),
        'config.yaml': configWith({ gpu: 1 }),
      });
      const flags = ['--prowjobs', 'jobs.json', '--config-path', 'config.yaml', '--history', address];
      const { code, stdout, stderr } = await runBerth(['wait', ref, '--for', goal, ...flags], { cwd });
      expect([code, stdout + stderr]).toEqual([exitCode, expect.stringContaining(words)]);
    });
  });
}

describe('a wait for jobs of which sinker has removed some', () => {
  async function waitingFor(ref, jobs, stored) {
    const store = storeAt(newFile());
    await store.write(seen(stored, NOW));
    const opened = { store, label: 'test', keepMs: null, informsForecasts: false };
    const { instance, change } = instanceOf({
      jobs,
      config: prowConfig({ gpu: 2 }),
      history: { openStore: () => opened },
    });
    await instance.openHistory(true);
    const target = waitTarget(new VisibleProw(await instance.snapshot()), ref, 'success');
    return {
      change,
      outcome: async () => {
        const snapshot = await instance.snapshot();
        return (await progressWithStored(() => new VisibleProw(snapshot), target, 'success')).outcome;
      },
    };
  }

  it('goes on when a job that has succeeded is removed', async () => {
    const [first, second] = ['first', 'second'].map((id) => runningJob(id, { queue: 'gpu' }));
    const ended = (job) => ({ ...job, state: 'success', completedAt: NOW });
    const { change, outcome } = await waitingFor('gpu', [first, second], [ended(first)]);
    await change({ source: { jobs: [second] } });
    expect(await outcome()).toBe('pending');
    await change({ source: { jobs: [ended(second)] } });
    expect(await outcome()).toBe('reached');
  });

  it.each([
    [
      'counts a failure of the same commit',
      ran('old', { state: 'failure', refs: on('new', 12) }),
      'impossible',
    ],
    [
      'ignores a failure of an earlier commit',
      ran('old', { state: 'failure', refs: on('old', 12) }),
      'reached',
    ],
    [
      'ignores a failure that was retested',
      ran('old', { state: 'failure', name: 'unit', refs: on('new', 12) }),
      'reached',
    ],
    [
      'ignores a run that only the store has heard of yet',
      runningJob('next', { type: 'presubmit', refs: on('new', 12) }),
      'reached',
    ],
  ])('of a pull request %s', async (_, stored, expected) => {
    const passed = finishedJob('live', { name: 'unit', type: 'presubmit', refs: on('new', 12) });
    expect(await (await waitingFor('acme/api#12', [passed], [stored])).outcome()).toBe(expected);
  });
});
