import { describe, expect, it } from 'vitest';
import { MINUTE } from '@/lib/domain/time';
import { NOW, limits, minutesAgo } from '@/lib/testing/builders';
import {
  forecastInput,
  forecastTasks,
  holder,
  forecastsFor,
  pastRuns,
  times,
  waiter,
} from '@/lib/testing/forecasts';
import { runToEnd } from './simulate';
import { MAX_WAITING } from './forecast';

const hourly = pastRuns(times(20, 60));
const minutesFromNow = (time) => Math.round((time - NOW) / MINUTE);

/** Each job's p10, p50 and p90 in minutes from now, or why it has none and who is to blame. */
function forecasts(jobs, given) {
  return Object.fromEntries(
    [...forecastsFor(forecastInput(jobs, given))].map(([id, forecast]) => [
      id,
      forecast.kind === 'forecast'
        ? [forecast.p10, forecast.p50, forecast.p90].map(minutesFromNow)
        : `${forecast.why}${forecast.cause ? ` (${forecast.cause.id})` : ''}`,
    ]),
  );
}

describe('a forecast', () => {
  it.each([
    {
      name: 'allows for how long the holder has run, and for each job ahead',
      jobs: [...hourly, holder('h', 20), waiter('a', 9), waiter('b', 8)],
      expected: { a: [40, 40, 40], b: [100, 100, 100] },
    },
    {
      name: 'takes the first slot that frees',
      capacity: 2,
      jobs: [...hourly, holder('h', 20), holder('i', 50), waiter('a', 9), waiter('b', 8), waiter('c', 7)],
      expected: { a: [10, 10, 10], b: [40, 40, 40], c: [70, 70, 70] },
    },
    {
      name: 'waits for both holders of a queue that is over capacity',
      jobs: [...hourly, holder('h', 20), holder('i', 50), waiter('a', 9)],
      expected: { a: [40, 40, 40] },
    },
    {
      name: 'counts early failures',
      jobs: [...pastRuns([...times(14, 60), ...times(6, 5)]), holder('h', 1), waiter('a', 0)],
      expected: { a: [4, 59, 59] },
    },
    {
      name: 'rules out the early failures that the holder has outlasted',
      jobs: [...pastRuns([...times(20, 60), ...times(30, 5)]), holder('h', 10), waiter('a', 0)],
      expected: { a: [50, 50, 50] },
    },
    {
      name: "prefers a job's own few runs to its queue's many",
      jobs: [
        ...hourly,
        ...pastRuns(times(3, 10), { name: 'lint' }),
        holder('h', 2, { name: 'lint' }),
        waiter('a', 1),
      ],
      expected: { a: [8, 8, 8] },
    },
    {
      name: "falls back to the queue's runs for a new job",
      jobs: [...hourly, holder('h', 20, { name: 'new' }), waiter('a', 9)],
      expected: { a: [40, 40, 40] },
    },
    {
      name: "falls back to the queue's runs once a job that always failed early gets further",
      jobs: [
        ...hourly,
        ...pastRuns(times(5, 2), { name: 'fixed', state: 'failure' }),
        holder('h', 45, { name: 'fixed' }),
        waiter('a', 9),
      ],
      expected: { a: [15, 15, 15] },
    },
    {
      name: 'keeps a slot idle behind a job that waits on its own limit',
      capacity: 2,
      jobs: [
        ...hourly,
        holder('a1', 20),
        waiter('a2', 9, { maxConcurrency: 1 }),
        waiter('b', 8, { name: 'other' }),
      ],
      expected: { a2: [40, 40, 40], b: [40, 40, 40] },
    },
    {
      name: "follows a job's limit into other queues, and outside any",
      jobs: [
        ...hourly,
        holder('h', 20, { queue: 'arm' }),
        waiter('a', 9, { queue: null, maxConcurrency: 1 }),
        waiter('b', 8, { maxConcurrency: 1 }),
      ],
      expected: { a: [40, 40, 40], b: [100, 100, 100] },
    },
    {
      name: 'is now for a job that is ready',
      jobs: [...hourly, waiter('a', 0), waiter('b', 0, { queue: null })],
      expected: { a: [0, 0, 0], b: [0, 0, 0] },
    },
    {
      name: 'does not count on an overdue holder, where another slot will do',
      capacity: 2,
      jobs: [...hourly, holder('stuck', 48 * 60), holder('h', 20), waiter('a', 9), waiter('b', 8)],
      expected: { a: [40, 40, 40], b: [100, 100, 100] },
    },
  ])('$name', ({ jobs, capacity = 1, expected }) => {
    expect(forecasts(jobs, limits({ gpu: capacity, arm: 1 }))).toEqual(expected);
  });

  it('lets either of two tied jobs win the one free slot', () => {
    const { a, b } = forecasts([...hourly, waiter('a', 0), waiter('b', 0)], limits({ gpu: 1 }));
    expect([a[0], a[2], b[0], b[2]]).toEqual([0, 60, 0, 60]);
  });

  it('allows Plank time to load a capacity that has just changed', () => {
    const given = { ...limits(), queues: new Map([['gpu', { value: 1, changedAt: minutesAgo(1) }]]) };
    const { a, b } = forecasts([...hourly, waiter('a', 90), waiter('b', 80)], given);
    expect(a[0]).toBe(0);
    expect(a[2]).toBeGreaterThan(12);
    expect(a[2]).toBeLessThanOrEqual(19);
    expect(b[2] - a[2]).toBeOneOf([60, 61]);
  });

  it('gives a holder that has just outlasted every run a while longer', () => {
    const jobs = [...pastRuns([40, 45, 50, 55, 60]), holder('h', 70), waiter('a', 9)];
    const [p10, , p90] = forecasts(jobs, limits({ gpu: 1 })).a;
    expect(p10).toBeLessThan(3);
    expect(p90).toBeGreaterThan(15);
  });

  it('is less sure of a long line the fewer runs it has seen', () => {
    const line = Array.from({ length: 100 }, (_, at) => waiter(`w${at}`, 200 - at));
    const width = (repeats) => {
      const history = pastRuns([...times(repeats, 30), ...times(repeats, 90)]);
      const [p10, , p90] = forecasts([...history, holder('h', 1), ...line], limits({ gpu: 1 })).w99;
      return p90 - p10;
    };
    expect(width(4)).toBeGreaterThan(2.5 * width(400));
  });

  it('says how many runs of the jobs ahead it rests on', () => {
    const lint = { name: 'lint' };
    const jobs = [
      ...hourly,
      ...pastRuns(times(7, 5), lint),
      holder('h', 1),
      waiter('a', 9, lint),
      waiter('b', 8),
    ];
    const forecasts = forecastsFor(forecastInput(jobs, limits({ gpu: 1 })));
    expect([forecasts.get('a').samples, forecasts.get('b').samples]).toEqual([20, 27]);
  });
});

describe('no forecast', () => {
  const limited = { maxConcurrency: 1 };
  it.each([
    {
      name: 'in a paused queue, though a job still runs',
      given: limits({ gpu: 0 }),
      jobs: [...hourly, holder('h', 20), waiter('a', 9), waiter('b', 8), waiter('c', 7)],
      expected: { a: 'queue-paused', b: 'queue-paused', c: 'queue-paused' },
    },
    {
      name: 'in an undefined queue, nor for the jobs stuck behind its job',
      jobs: [
        ...hourly,
        waiter('a', 9, { queue: 'new' }),
        waiter('b', 8, limited),
        waiter('c', 7, { name: 'other' }),
      ],
      expected: { a: 'queue-undefined', b: 'stuck-behind (a)', c: 'stuck-behind (a)' },
    },
    {
      name: 'behind an abandoned job',
      jobs: [...hourly, waiter('a', 9, { completedAt: minutesAgo(5) }), waiter('b', 8)],
      expected: { a: 'not-queued', b: 'stuck-behind (a)' },
    },
    {
      name: 'behind a running job that is marked complete',
      jobs: [...hourly, holder('h', 20, { completedAt: minutesAgo(5) }), waiter('a', 9)],
      expected: { a: 'stuck-behind (h)' },
    },
    {
      name: 'behind a job that usually takes an hour and has run for two days',
      jobs: [...hourly, holder('h', 48 * 60), waiter('a', 9), waiter('b', 8)],
      expected: { a: 'overdue-holder (h)', b: 'overdue-holder (h)' },
    },
    {
      name: 'at the global limit, whatever else blocks the job',
      given: limits({ gpu: 1 }, 1),
      jobs: [...hourly, holder('h', 20), waiter('a', 9), waiter('b', 8, { queue: null })],
      expected: { a: 'global-limit', b: 'global-limit' },
    },
    {
      name: 'when more jobs are ready than the global limit has room for',
      given: limits({ gpu: 5 }, 1),
      jobs: [...hourly, waiter('a', 1), waiter('b', 0)],
      expected: { a: 'global-limit', b: 'global-limit' },
    },
    {
      name: 'before any run in the queue has finished, even for a ready job',
      jobs: [waiter('a', 1), waiter('b', 0)],
      expected: { a: 'little-history', b: 'little-history (a)' },
    },
    {
      name: 'for tied jobs that have never run',
      jobs: [waiter('a', 0), waiter('b', 0)],
      expected: { a: 'little-history (b)', b: 'little-history (b)' },
    },
    {
      name: 'from two runs',
      jobs: [...pastRuns([60, 60]), holder('h', 20), waiter('a', 9)],
      expected: { a: 'little-history (h)' },
    },
    {
      name: 'for a stalled job, nor behind it, though another slot will free',
      given: limits({ gpu: 2 }),
      jobs: [...hourly, holder('h', 20), waiter('a', 9), waiter('b', 8)],
      expected: { a: 'stalled', b: 'stalled (a)' },
    },
    {
      name: 'for jobs that are in no line',
      jobs: [...hourly, waiter('a', 9, { agent: 'jenkins' }), waiter('b', 8, { state: 'scheduling' })],
      expected: { a: 'not-queued', b: 'not-queued' },
    },
  ])('$name', ({ jobs, given = limits({ gpu: 1 }), expected }) => {
    expect(forecasts(jobs, given)).toEqual(expected);
  });

  it('beyond the bound on work', () => {
    const line = Array.from({ length: MAX_WAITING + 1 }, (_, at) => waiter(`w${at}`, MAX_WAITING - at));
    const all = forecasts([...hourly, holder('h', 20), ...line], limits({ gpu: 1 }));
    expect(all.w1).toEqual([100, 100, 100]);
    expect(all[`w${MAX_WAITING - 1}`]).toHaveLength(3);
    expect(all[`w${MAX_WAITING}`]).toBe('too-far');
  });
});

it("puts a line's next start at the holder's end, whichever job of a tie takes the slot", () => {
  const tie = Array.from({ length: 6 }, (_, at) => waiter(`w${at}`, 9));
  const [task] = forecastTasks(forecastInput([...hourly, holder('h', 55), ...tie], limits({ gpu: 1 })));
  const { starts, lines } = runToEnd(task.run());
  const { p10, p90 } = lines.get('queue:gpu').nextStart;
  expect([p10, p90].map(minutesFromNow)).toEqual([5, 5]);
  expect(minutesFromNow(starts.get('w0').p90)).toBeGreaterThan(200);
});
