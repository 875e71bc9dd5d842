import { describe, expect, it } from 'vitest';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { NOW } from '@/lib/testing/builders';
import { finishedRunsAmong, holder, pastRuns, times, waiter } from '@/lib/testing/forecasts';
import { jobLine, queueLine } from '@/lib/domain/line';
import { overdue, runsOf } from './run-times';

it("collects the time that each of Plank's finished jobs held its slot", () => {
  const finishedRuns = finishedRunsAmong(
    [
      ...pastRuns([30], { createdAt: 0 }),
      ...pastRuns([2], { state: 'failure' }),
      ...pastRuns([9], { state: 'aborted', queue: null }),
      ...pastRuns([-5]),
      ...pastRuns([7], { state: 'aborted', startedAt: null }),
      ...pastRuns([7], { state: 'pending' }),
      ...pastRuns([7], { agent: 'jenkins' }),
      ...pastRuns([7], { namespace: 'other' }),
    ],
    'ci',
  );
  expect([...runsOf(finishedRuns(jobLine('e2e'))).sorted]).toEqual([2 * MINUTE, 9 * MINUTE, 30 * MINUTE]);
  expect([...runsOf(finishedRuns(queueLine('gpu'))).sorted]).toEqual([2 * MINUTE, 30 * MINUTE]);
});

describe('overdue', () => {
  const hourly = pastRuns([...times(10, 60), 70]);
  const flagged = { usualMs: HOUR, longestMs: 70 * MINUTE, basis: 'own' };
  const broken = { name: 'broken', state: 'failure' };

  it.each([
    ['flags two days where an hour is usual', hourly, holder('h', 48 * 60), flagged],
    [
      "judges a new job by its queue's runs",
      hourly,
      holder('h', 48 * 60, { name: 'new' }),
      { ...flagged, basis: 'queue' },
    ],
    [
      'flags two days after a single run',
      pastRuns([60]),
      holder('h', 48 * 60),
      { usualMs: HOUR, longestMs: HOUR, basis: 'own' },
    ],
    ['allows a little longer than the longest', hourly, holder('h', 100), null],
    ['allows much longer than a single run', pastRuns([60]), holder('h', 200), null],
    ['allows a short job the wait for a node', pastRuns(times(20, 1)), holder('h', 25), null],
    [
      'does not judge a full run by early failures',
      [...hourly, ...pastRuns(times(9, 2), broken)],
      holder('h', 65, { name: 'broken' }),
      null,
    ],
    ['has nothing to say without history', [], holder('h', 48 * 60), null],
    ['has nothing to say of a waiting job', hourly, waiter('a', 48 * 60), null],
  ])('%s', (_, history, job, expected) => {
    expect(overdue(job, finishedRunsAmong(history, 'ci'), NOW)).toEqual(expected);
  });
});
