import { describe, expect, it } from 'vitest';
import { jobLine, queueLine } from '@/lib/domain/line';
import { MINUTE } from '@/lib/domain/time';
import { limits, minutesAgo } from '@/lib/testing/builders';
import { forecastInput, holder, pastRuns, times, waiter } from '@/lib/testing/forecasts';
import { MAX_WAITING } from './forecast';
import { whatIf } from './what-if';

const hourly = pastRuns(times(20, 60));
const backlog = [waiter('a', 9), waiter('b', 8), waiter('c', 7)];
const paused = limits({ gpu: 0 });
const busy = [...hourly, holder('h', 20), ...backlog];

describe('another capacity', () => {
  it.each([
    ['resumes a paused queue', busy, paused, 2, ['a'], 60],
    ['defines an undefined queue', busy, limits(), 3, ['a', 'b'], 40],
    ['starts everything without a limit', busy, limits({ gpu: 1 }), -1, ['a', 'b', 'c'], 0],
    ['starts nothing while the slots stay full', busy, paused, 1, [], 160],
    ['pauses', busy, limits({ gpu: 1 }), 0, [], 'queue-paused'],
    ['has nothing to drain', [...hourly, holder('h', 20)], paused, 2, [], 'nothing-waiting'],
    [
      'starts only as many tied jobs as fit',
      [...hourly, waiter('a', 9), waiter('b', 9)],
      paused,
      1,
      ['a'],
      60,
    ],
    [
      'keeps per-job limits',
      [...hourly, waiter('a', 9), waiter('b', 8, { maxConcurrency: 1 }), waiter('c', 7)],
      paused,
      9,
      ['a', 'c'],
      60,
    ],
    ['stops at the global limit', busy, limits({ gpu: 0 }, 3), 9, ['a', 'b'], 'global-limit'],
    ['needs no history to say who starts', backlog, paused, 2, ['a', 'b'], 'little-history'],
    ['needs no history if all start at once', backlog, paused, 3, ['a', 'b', 'c'], 0],
    [
      'cannot drain behind an overdue holder',
      [...hourly, holder('h', 3000), ...backlog],
      paused,
      1,
      [],
      'overdue-holder',
    ],
    ['drains past an overdue holder', [...hourly, holder('h', 3000), ...backlog], paused, 2, ['a'], 120],
    [
      'leaves an abandoned job its place',
      [...hourly, waiter('x', 10, { completedAt: minutesAgo(5) }), ...backlog],
      paused,
      2,
      ['a'],
      120,
    ],
    [
      'promises no drain while Plank starts nothing',
      [...hourly, ...backlog],
      limits({ gpu: 1 }),
      2,
      ['a', 'b'],
      'stalled',
    ],
  ])('%s', (_, jobs, given, capacity, starting, minutesOrWhy) => {
    const { wouldStart, drain, whyNoDrain } = whatIf({
      ...forecastInput(jobs, given),
      line: queueLine('gpu'),
      capacity,
    });
    expect(wouldStart.map(({ id }) => id)).toEqual(starting);
    expect(whyNoDrain ?? Math.round(drain.p50 / MINUTE)).toBe(minutesOrWhy);
  });

  it('looks only at the oldest of a vast backlog, and says so', () => {
    const line = Array.from({ length: MAX_WAITING + 1 }, (_, at) => waiter(`w${at}`, MAX_WAITING - at));
    expect(
      whatIf({ ...forecastInput([...hourly, ...line], paused), line: queueLine('gpu'), capacity: 2 }),
    ).toEqual({
      wouldStart: line.slice(0, 2),
      drain: null,
      whyNoDrain: 'too-far',
      complete: false,
    });
  });
});

describe("another limit for a job's runs", () => {
  const runs = (fields) => [
    ...hourly,
    ...[holder('h', 20), ...backlog].map((job) => ({ ...job, ...fields })),
  ];
  const own = runs({ queue: null, maxConcurrency: 1 });

  it.each([
    ['keeps the limit', own, limits(), 1, [], 160],
    ['raises it', own, limits(), 2, ['a'], 60],
    ['lifts it', own, limits(), -1, ['a', 'b', 'c'], 0],
    ['is held back by the queue', runs({ maxConcurrency: 1 }), limits({ gpu: 3 }), -1, ['a', 'b'], 40],
    ['applies to runs that have none', runs({}), limits({ gpu: 1 }), 1, [], 160],
    ['starts nothing in a paused queue', runs({ maxConcurrency: 1 }), paused, 5, [], 'queue-paused'],
  ])('%s', (_, jobs, given, capacity, starting, minutesOrWhy) => {
    const input = { ...forecastInput(jobs, given), line: jobLine('e2e'), capacity };
    const { wouldStart, drain, whyNoDrain } = whatIf(input);
    expect(wouldStart).toEqual(jobs.filter(({ id }) => starting.includes(id)));
    expect(whyNoDrain ?? Math.round(drain.p50 / MINUTE)).toBe(minutesOrWhy);
  });
});
