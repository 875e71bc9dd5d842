import { setTimeout as sleep } from 'node:timers/promises';
import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mersenne } from 'pure-rand/generator/mersenne';
import { afterAll, beforeAll, describe, expect, it, type TestContext, vi } from 'vitest';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { findPlank } from '../support/tools';
import { type Capacities, jobFile } from './config-files';
import {
  currentStatus,
  expectPlankToAgree,
  expectReasons,
  expectStep,
  expectToStall,
  STALL_AFTER,
} from './expectations';
import { type Run, WAIT } from './prow-jobs';
import { createProw, type TestProw } from './test-prow';

const inGpu = (...ids: string[]): Run[] => ids.map((id) => ({ id, queue: 'gpu' }));

async function triggerInOrder(prow: TestProw, runs: Run[]) {
  for (const run of runs) await prow.jobs.trigger(run);
}

const expectQueue = (prow: TestProw, queue: object) =>
  vi.waitFor(
    async () => expect((await prow.status()).queues).toContainEqual(expect.objectContaining(queue)),
    WAIT,
  );

describe.skipIf(clusterToolsMissing || !findPlank()).concurrent('Berth beside a real Plank', () => {
  let cluster: TestCluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  // Starting a dozen Berths at once would starve them all, so they start in turn. The longest tests come first.
  let previousStart: Promise<unknown> = Promise.resolve();
  async function startProw({ onTestFinished }: TestContext, capacities: Capacities, definitions?: string) {
    const started = previousStart.then(async () => {
      const prow = await createProw(cluster, capacities, definitions);
      onTestFinished(async () => void (await prow.stop()));
      await prow.startBerth();
      return prow;
    });
    previousStart = Promise.allSettled([started]);
    const prow = await started;
    await prow.startPlank();
    return prow;
  }

  it('raises an alarm 2 minutes after Plank stops, despite a tie and an unfinished abort', async (context) => {
    const prow = await startProw(context, { gpu: 2 });
    const presubmit = { job: 'e2e', pull: 1, maxConcurrency: 1 };
    await prow.jobs.trigger({ id: 'aborted', ...presubmit });
    expect(await expectStep(prow, { aborted: 'ready' })).toEqual(['aborted']);

    await prow.stopPlank();
    await prow.jobs.abort('aborted');
    await prow.jobs.trigger({ id: 'replacement', ...presubmit });
    await prow.jobs.trigger(...inGpu('a', 'b', 'c'));
    await prow.jobs.trigger(...inGpu('late'));
    await expectReasons(prow, {
      replacement: 'ready',
      a: 'ready',
      b: 'ready',
      c: 'ready',
      late: 'behind-older',
    });

    await expectToStall(prow, ['replacement', 'a', 'b', 'c']);
    const reasons = {
      replacement: 'stalled',
      a: 'stalled',
      b: 'stalled',
      c: 'stalled',
      late: 'behind-older',
    } as const;
    await expectReasons(prow, reasons);
    // A Berth that saw none of it happen must come to the same answer.
    await prow.startBerth();
    await expectReasons(prow, reasons);

    // Once Plank is back it gives the abort a completion time, from which Berth counts 2 minutes anew. The
    // replacement is free to start whether or not Berth has seen that yet.
    await prow.startPlank();
    await prow.jobs.expectEnd('aborted', 'aborted');
    expect(await expectPlankToAgree(prow)).toEqual([expect.any(String), expect.any(String), 'replacement']);
    expect((await prow.overview()).attention).toEqual([]);
  });

  it('raises no alarm for old jobs that a finish or a resume has only just freed', async (context) => {
    const prow = await startProw(context, { gpu: 1, arm: 0 });
    await triggerInOrder(prow, [...inGpu('holder', 'next'), { id: 'resumed', queue: 'arm' }]);
    const oldEnough = sleep(STALL_AFTER + 5000);
    await expectStep(prow, { holder: 'ready', next: 'behind-older', resumed: 'queue-paused' });
    await oldEnough;
    await expectReasons(prow, { next: 'queue-full', resumed: 'queue-paused' });

    await prow.jobs.finish('holder');
    await prow.deploy({ gpu: 1, arm: 1 });
    await expectReasons(prow, { next: 'ready', resumed: 'ready' });
    // A new Berth has only the file's modification time to date the resume by.
    await prow.startBerth();
    expect(await expectStep(prow, { next: 'ready', resumed: 'ready' })).toEqual(['next', 'resumed']);
  });

  it('raises an alarm once pod creation has failed with a 500 for 2 minutes', async (context) => {
    const prow = await startProw(context, { gpu: 1 });
    await triggerInOrder(prow, inGpu('failing', 'next'));
    await expectReasons(prow, { failing: 'ready', next: 'behind-older' });

    await expectToStall(prow, ['failing']);
    expect([...prow.webhook.requested]).toEqual(['failing']);
    expect(await expectStep(prow, { failing: 'stalled', next: 'behind-older' })).toEqual(['failing']);
    await expectReasons(prow, { next: 'queue-full' });
  });

  it.for([2, 6])('agrees on bursts within one second, and finishes (seed %i)', async (seed, context) => {
    const generator = mersenne(seed);
    const pick = <T>(choices: T[]) => choices[uniformInt(generator, 0, choices.length - 1)]!;
    const prow = await startProw(context, { gpu: pick([2, 3]), arm: 1, open: -1 });
    const definitions: Omit<Run, 'id'>[] = [
      { job: 'train', queue: 'gpu' },
      { job: 'infer', queue: 'gpu' },
      { job: 'soak', queue: 'gpu', maxConcurrency: 1 },
      { job: 'cross', queue: 'arm' },
      { job: 'lint', queue: 'open', maxConcurrency: 2 },
      { job: 'unit', maxConcurrency: 1 },
    ];
    let created = 0;
    let tiesCutShort = 0;

    for (let round = 0; round < 6; round++) {
      const burst = Array.from({ length: pick([3, 4, 5]) }, () => ({
        ...pick(definitions),
        id: `run-${++created}`,
      }));
      await prow.jobs.trigger(...burst);
      const { waiting } = await currentStatus(prow);
      expect(waiting.map(({ reason }) => reason)).not.toContain('stalled');
      const started = await expectPlankToAgree(prow);
      if (started.length < waiting.filter(({ reason }) => reason === 'ready').length) tiesCutShort++;

      // Plank picks the winners of a tie, so these draws must not shift the generator that makes the bursts.
      const endings = mersenne(seed * 100 + round);
      for (const id of (await prow.jobs.ids()).running)
        if (uniformInt(endings, 0, 2) > 0) await prow.jobs.finish(id);
    }
    // Each seed's first burst is too large for its limit, whichever jobs win.
    expect(tiesCutShort).toBeGreaterThan(0);
  });

  it('starts as many of a tie as fit, and the rest before any younger job', async (context) => {
    const prow = await startProw(context, { gpu: 2 });
    await prow.jobs.trigger(...inGpu('a', 'b', 'c'));
    await prow.jobs.trigger(...inGpu('late'));
    const winners = await expectStep(prow, { a: 'ready', b: 'ready', c: 'ready', late: 'behind-older' });
    expect(winners).toHaveLength(2);
    const loser = ['a', 'b', 'c'].find((id) => !winners.includes(id))!;
    await expectReasons(prow, { [loser]: 'queue-full', late: 'queue-full' });

    await prow.jobs.finish(winners[0]!, 'success');
    expect(await expectStep(prow, { [loser]: 'ready', late: 'behind-older' })).toEqual([loser]);
    await prow.jobs.finish(winners[1]!, 'failure');
    expect(await expectStep(prow, { late: 'ready' })).toEqual(['late']);
  });

  it('leaves a slot idle behind a job that its own limit holds', async (context) => {
    const prow = await startProw(context, { gpu: 2 });
    const soak = { job: 'soak', queue: 'gpu', maxConcurrency: 1 };
    await triggerInOrder(prow, [{ id: 'soak-1', ...soak }, { id: 'soak-2', ...soak }, ...inGpu('other')]);
    const reasons = { 'soak-2': 'job-limit', other: 'behind-older' } as const;
    expect(await expectStep(prow, { 'soak-1': 'ready', ...reasons })).toEqual(['soak-1']);
    await expectReasons(prow, reasons);
    expect((await prow.overview()).attention).toMatchObject([{ kind: 'idle-slots', severity: 'warning' }]);

    await prow.jobs.finish('soak-1');
    expect(await expectStep(prow, { 'soak-2': 'ready', other: 'ready' })).toEqual(['other', 'soak-2']);
  });

  it('sends a superseded presubmit to the back of the line', async (context) => {
    const prow = await startProw(context, { gpu: 1 });
    const run = (id: string, pull: number) => ({ id, pull, job: 'e2e', queue: 'gpu' });
    await triggerInOrder(prow, [run('pr1', 1), run('pr2', 2), run('pr3', 3)]);
    expect(await expectStep(prow, { pr1: 'ready', pr2: 'behind-older', pr3: 'behind-older' })).toEqual([
      'pr1',
    ]);

    await prow.jobs.trigger(run('pr2-again', 2));
    await prow.jobs.expectEnd('pr2', 'aborted');
    expect(await expectStep(prow, { pr3: 'queue-full', 'pr2-again': 'queue-full' })).toEqual([]);

    // Superseding the running job frees its slot, but not for its replacement.
    await prow.jobs.trigger(run('pr1-again', 1));
    await prow.jobs.expectEnd('pr1', 'aborted');
    const reasons = { pr3: 'ready', 'pr2-again': 'behind-older', 'pr1-again': 'behind-older' } as const;
    expect(await expectStep(prow, reasons)).toEqual(['pr3']);
  });

  it('follows a pause and a resume', async (context) => {
    const prow = await startProw(context, { gpu: 2 });
    await prow.jobs.trigger(...inGpu('holder'));
    expect(await expectStep(prow, { holder: 'ready' })).toEqual(['holder']);

    await prow.deploy({ gpu: 0 });
    await expectReasons(prow, {});
    await triggerInOrder(prow, inGpu('a', 'b', 'c'));
    await prow.jobs.finish('holder');
    expect(await expectStep(prow, { a: 'queue-paused', b: 'queue-paused', c: 'queue-paused' })).toEqual([]);

    await prow.deploy({ gpu: 2 });
    expect(await expectStep(prow, { a: 'ready', b: 'ready', c: 'behind-older' })).toEqual(['a', 'b']);
  });

  it('follows an undefined queue until its capacity lands', async (context) => {
    const prow = await startProw(context, { GPU: 5 });
    await triggerInOrder(prow, [...inGpu('a', 'b'), { id: 'unqueued' }]);
    const reasons = { a: 'queue-undefined', b: 'queue-undefined', unqueued: 'ready' } as const;
    expect(await expectStep(prow, reasons)).toEqual(['unqueued']);

    await prow.deploy({ GPU: 5, gpu: 1 });
    expect(await expectStep(prow, { a: 'ready', b: 'behind-older' })).toEqual(['a']);
  });

  it('frees the place of a job whose pod is forbidden, with no alarm', async (context) => {
    const prow = await startProw(context, { gpu: 1 });
    await triggerInOrder(prow, inGpu('forbidden', 'next'));
    await expectReasons(prow, { forbidden: 'ready', next: 'behind-older' });

    prow.webhook.decisions.set('forbidden', 'forbid');
    await prow.jobs.touch('forbidden');
    await prow.jobs.expectStatus('forbidden', {
      state: 'error',
      description: expect.stringContaining('exceeded quota'),
    });
    prow.webhook.requested.delete('forbidden');
    expect(await expectStep(prow, { next: 'ready' })).toEqual(['next']);
  });

  it('keeps the old capacity when one change raises it and breaks a job file', async (context) => {
    const prow = await startProw(context, { gpu: 1 });
    await triggerInOrder(prow, inGpu('a', 'b', 'c'));
    expect(await expectStep(prow, { a: 'ready', b: 'behind-older', c: 'behind-older' })).toEqual(['a']);

    await prow.deployRejected({ capacities: { gpu: 3 }, jobs: 'periodics: [', plankError: 'jobs.yaml' });
    await expectQueue(prow, { name: 'gpu', capacity: 1, capacityNotInForce: 3 });
    expect(await expectStep(prow, { b: 'queue-full', c: 'queue-full' })).toEqual([]);
    await prow.jobs.finish('a');
    expect(await expectStep(prow, { b: 'ready', c: 'behind-older' })).toEqual(['b']);

    await prow.deploy({ gpu: 3 });
    await expectQueue(prow, { name: 'gpu', capacity: 3, capacityNotInForce: null });
    expect(await expectStep(prow, { c: 'ready' })).toEqual(['c']);
  });

  it('keeps a queue that is removed while a job definition still names it', async (context) => {
    const prow = await startProw(context, { gpu: 1 }, jobFile('gpu'));
    await prow.deployRejected({ capacities: {}, plankError: 'invalid job queue name gpu' });
    await triggerInOrder(prow, inGpu('a', 'b'));
    expect(await expectStep(prow, { a: 'ready', b: 'behind-older' })).toEqual(['a']);
    await expectQueue(prow, { name: 'gpu', capacity: 1, state: 'full' });

    await prow.deploy({ gpu: 2 });
    expect(await expectStep(prow, { b: 'ready' })).toEqual(['b']);
  });
});
