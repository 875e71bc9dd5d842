import { expect, it } from 'vitest';
import { jobLine, lineKey, queueLine } from '@/lib/domain/line';
import { limits, minutesAgo } from '@/lib/testing/builders';
import {
  forecastInput,
  forecastOfLine,
  holder,
  inMinutes,
  pastRuns,
  times,
  waiter,
} from '@/lib/testing/forecasts';
import { groupOfLine } from './groups';

const hourly = pastRuns(times(20, 60));
const running = [holder('h', 20), holder('i', 50)];
const busy = [...running, waiter('a', 9), waiter('b', 8), waiter('c', 7)];
const gpu = queueLine('gpu');
const e2e = jobLine('e2e');
const other = { name: 'other' };

it.each([
  ['a full queue', gpu, busy, 2, [10, 70, 40]],
  ['a paused queue', gpu, busy, 0, [null, null, 40]],
  ['a queue with nothing waiting', gpu, running, 2, [null, null, 40]],
  ['an idle queue', gpu, [], 2, [null, null, null]],
  [
    'a queue with an overdue job',
    gpu,
    [holder('x', 3000), holder('h', 20), waiter('a', 9)],
    2,
    [40, 40, null],
  ],
  [
    'a queue with an abandoned job',
    gpu,
    [...running, waiter('a', 9), waiter('x', 8, { completedAt: minutesAgo(1) })],
    2,
    [10, 10, 40],
  ],
  [
    "a job's own limit",
    e2e,
    busy.map((job) => ({ ...job, queue: null, maxConcurrency: 2 })),
    0,
    [10, 70, 40],
  ],
  [
    'a job whose runs have no limit but wait in a queue',
    e2e,
    [holder('h', 20, other), waiter('a', 9, other), waiter('b', 8)],
    1,
    [100, 100, null],
  ],
])('gives the next start, the last start and the last end of %s', (_, line, jobs, capacity, expected) => {
  const input = forecastInput([...hourly, ...jobs], limits({ gpu: capacity }));
  const { nextStart, emptyBy, idleBy } = forecastOfLine(input, line).lines.get(lineKey(line));
  expect([nextStart, emptyBy, idleBy].map((range) => range && inMinutes(range)[1])).toEqual(expected);
});

it.each([[[gpu, e2e]], [[e2e, gpu]]])(
  'gives a line the same group whichever line was asked first',
  (order) => {
    const { admission } = forecastInput(busy, limits({ gpu: 2 }));
    const groups = Object.fromEntries(
      order.map((line) => groupOfLine(admission, line)).map(({ key, lines }) => [key, lines.map(lineKey)]),
    );
    expect(groups).toEqual({ 'queue:gpu': ['queue:gpu'], 'job:e2e': ['job:e2e', 'queue:gpu'] });
  },
);
