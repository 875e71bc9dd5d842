import { expect, it } from 'vitest';
import { jobLine, queueLine } from '@/lib/domain/line';
import { MINUTE } from '@/lib/domain/time';
import { NOW, limits } from '@/lib/testing/builders';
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

it("answers for a job's own limit", () => {
  const jobs = [...hourly, holder('h', 20, { queue: null, maxConcurrency: 1 })];
  expect(deadline(jobs, 300, 1, jobLine('e2e'))).toBe(230);
});

it('is earlier for a busy line with rare long runs than one usual run would make it', () => {
  expect(deadline(pastRuns([...times(380, 10), ...times(20, 120)]), 600, 20)).toBeLessThan(490);
});
