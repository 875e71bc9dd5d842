import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isActive } from '@/lib/domain/job';
import { JobIndex } from '@/lib/domain/job-index';
import { queueLine } from '@/lib/domain/line';
import { rewind } from '@/lib/domain/rewind';
import { DAY } from '@/lib/domain/time';
import { NOW, limits, minutesAgo, waitingJob } from '@/lib/testing/builders';
import { historyWindow } from './coverage';
import { LimitLog } from './limit-log';
import { MemoryHistory } from './memory-history';

const present = { now: NOW, maxJobAgeMs: DAY };
const minute = fc.oneof(fc.nat(200), fc.nat(6000));
const anyJob = fc
  .tuple(fc.tuple(minute, minute, minute), fc.nat(2), fc.constantFrom('x', 'y', null), fc.nat(11))
  .map(([minutes, stage, queue, id]) => {
    const [created, started, ended] = minutes.toSorted((a, b) => b - a).map(minutesAgo);
    return waitingJob(`pj-${id}`, {
      queue,
      type: 'presubmit',
      state: ['triggered', 'pending', 'success'][stage],
      createdAt: created,
      startedAt: stage > 0 ? started : null,
      completedAt: stage > 1 ? ended : null,
    });
  });
const ids = (jobs) => jobs.map(({ id }) => id).sort();

it('answers as a scan of all jobs would, while jobs come, change and go', async () => {
  const change = fc.tuple(anyJob, fc.nat(4), minute.map(minutesAgo));
  await fc.assert(
    fc.asyncProperty(fc.array(change, { maxLength: 30, size: 'max' }), async (changes) => {
      const [index, all] = [new JobIndex(), new Map()];
      for (const [job, roll, time] of changes) {
        index.set(job.id, roll === 0 ? null : job);
        if (roll === 0) all.delete(job.id);
        else all.set(job.id, job);
        const history = new MemoryHistory(index, new LimitLog(), () => present);
        const activeIn = (jobs) => ids(rewind(jobs, time).filter(isActive));
        const [jobs, moment] = [[...all.values()], { from: time, to: time }];
        expect(activeIn(await history.activeDuring(moment))).toEqual(activeIn(jobs));
        expect(activeIn(await history.runsOf(queueLine('x'), moment))).toEqual(
          activeIn(jobs.filter(({ queue }) => queue === 'x')),
        );
        expect(await history.coverage()).toEqual(historyWindow(jobs, NOW, DAY));
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('knows a limit from when Berth saw it, or from the change that set it, and doubts it before', () => {
  const log = new LimitLog();
  const first = { ...limits(), queues: new Map([['gpu', { value: 0, changedAt: minutesAgo(90) }]]) };
  log.record(first, minutesAgo(60));
  log.record(limits({ gpu: 2 }), minutesAgo(30));
  expect([10, 45, 75, 100].map((age) => log.at(minutesAgo(age)).queues.get('gpu'))).toMatchObject([
    { value: 2 },
    { value: 0 },
    { value: 0 },
    { value: 0, doubt: 'assumed' },
  ]);
  expect(log.at(minutesAgo(75)).queues.get('gpu').doubt).toBeUndefined();
});
