import { describe, expect, it } from 'vitest';
import { jobLine, queueLine } from '@/lib/domain/line';
import { MINUTE } from '@/lib/domain/time';
import { NOW, finishedJob, limits, minutesAgo } from '@/lib/testing/builders';
import { forecastInput, holder, inMinutes, pastRuns, times, waiter } from '@/lib/testing/forecasts';
import { pauseDeadline } from './pause-deadline';

const hourly = pastRuns(times(20, 60));
const slow = { name: 'slow' };

function deadline(jobs, minutes, capacity = 1, line = queueLine('gpu')) {
  const answer = pauseDeadline(forecastInput(jobs, limits({ gpu: capacity })), line, NOW + minutes * MINUTE);
  if (answer.kind === 'forecast') return Math.round((answer.pauseBy - NOW) / MINUTE);
  return answer.kind === 'too-late' ? { idleBy: inMinutes(answer.idleBy)[1] } : answer.why;
}

it.each([
  ['leaves time for one more run and for the config to load', [...hourly, holder('h', 20)], 300, 1, 230],
  ['does so for an idle line, days ahead', hourly, 7000, 1, 6930],
  [
    'comes before a long job that waits now can start',
    [...pastRuns(times(99, 60)), ...pastRuns(times(5, 400), slow), holder('h', 20), waiter('a', 9, slow)],
    420,
    1,
    30,
  ],
  ['is now if only the running job can end in time', [...hourly, holder('h', 20), waiter('a', 9)], 45, 1, 0],
  ['has passed if the running job ends too late', [...hourly, holder('h', 20)], 30, 1, { idleBy: 40 }],
  [
    'has passed if a job starts before Plank loads the pause',
    [...hourly, holder('h', 55), waiter('a', 9)],
    30,
    1,
    { idleBy: 65 },
  ],
  ['counts on no start in a paused queue', [...hourly, holder('h', 55), waiter('a', 9)], 30, 0, 20],
  ['is unknown with an overdue job', [...hourly, holder('h', 3000)], 300, 1, 'overdue'],
  ['is unknown without history', [], 300, 1, 'little-history'],
])('the time to pause %s', (_, jobs, minutes, capacity, expected) => {
  expect(deadline(jobs, minutes, capacity)).toEqual(expected);
});

describe("a job's own limit", () => {
  const own = { name: 'e2e', queue: null, maxConcurrency: 1 };
  /** Twenty runs of an hour, one every so many minutes, that each waited as long as given. */
  const every = (minutes, waited = 0) =>
    times(20, 60).map((taken, at) => {
      const completedAt = minutesAgo(minutes * (at + 1));
      const startedAt = completedAt - taken * MINUTE;
      return finishedJob(`run-${at}`, {
        ...own,
        createdAt: startedAt - waited * MINUTE,
        startedAt,
        completedAt,
      });
    });
  const seldom = every(10_000);
  const backlog = [holder('h', 20, own), waiter('a', 9, own), waiter('b', 8, own)];
  const stopBy = (jobs, minutes) => deadline(jobs, minutes, 1, jobLine('e2e'));

  it.each([
    ['leaves time for one more run, and none for Plank', [...seldom, holder('h', 20, own)], 300, 240],
    ['leaves time for the wait that runs have had', every(10_000, 45), 300, 195],
    [
      'is too late if a waiting run ends after the maintenance',
      [...seldom, ...backlog],
      120,
      { idleBy: 160 },
    ],
    ['is not too late once the whole backlog fits', [...seldom, ...backlog], 300, 240],
  ])('%s', (_, jobs, minutes, expected) => {
    expect(stopBy(jobs, minutes)).toEqual(expected);
  });

  it('takes no new run that would end too late behind the backlog', () => {
    expect(stopBy([...every(120), ...backlog], 200)).toBeLessThan(15);
  });

  it.each([600, 500_000])('allows for a backlog that grows, %i minutes ahead', (minutes) => {
    // Twice as much work arrives as the slot can do, so the backlog is as long as the time that has passed.
    const share = stopBy(every(30), minutes) / minutes;
    expect(share).toBeGreaterThan(0.2);
    expect(share).toBeLessThan(0.6);
  });
});

it('is earlier for a busy line with rare long runs than one usual run would make it', () => {
  expect(deadline(pastRuns([...times(380, 10), ...times(20, 120)]), 600, 20)).toBeLessThan(490);
});
