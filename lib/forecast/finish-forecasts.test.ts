import { describe, expect, it } from 'vitest';
import { jobLine, queueLine } from '@/lib/domain/line';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { limits, minutesAgo } from '@/lib/testing/builders';
import {
  forecastInput,
  forecastOfJob,
  forecastOfLine,
  holder,
  inMinutes,
  pastRuns,
  times,
  waiter,
} from '@/lib/testing/forecasts';
import { lastFinishOf } from './finish-forecasts';

const hourly = pastRuns(times(20, 60));
const varied = pastRuns(
  Array.from({ length: 60 }, (_, at) => 30 + at),
  { createdAt: minutesAgo(700) },
);

function finishOf(jobs, given = limits({ gpu: 1 })) {
  const job = jobs.at(-1);
  const finish = forecastOfJob(forecastInput(jobs, given), job).finishes.get(job.id);
  return finish.kind === 'forecast' ? inMinutes(finish) : finish.why;
}

describe('a finish', () => {
  it.each([
    ['of a running job', [...hourly, holder('h', 20)], [40, 40, 40]],
    ['of one in no line', [...hourly, holder('h', 20, { queue: null })], [40, 40, 40]],
    [
      'of one under its own limit',
      [...hourly, holder('h', 20, { queue: null, maxConcurrency: 1 })],
      [40, 40, 40],
    ],
    ['of a waiting job', [...hourly, holder('h', 20), waiter('a', 9)], [100, 100, 100]],
    ['of a ready job in no line', [...hourly, waiter('a', 0, { queue: null })], [60, 60, 60]],
    ['is unknown without history', [holder('h', 20)], 'little-history'],
    ['is unknown for an overdue job', [...hourly, holder('h', 3000)], 'overdue'],
    ['is unknown behind one', [...hourly, holder('h', 3000), waiter('a', 9)], 'overdue-holder'],
    ["is unknown for another agent's job", [...hourly, holder('h', 20, { agent: 'jenkins' })], 'not-queued'],
    [
      'is unknown for an abandoned job',
      [...hourly, holder('h', 20, { completedAt: minutesAgo(1) })],
      'not-queued',
    ],
  ])('%s', (_, jobs, expected) => {
    expect(finishOf(jobs)).toEqual(expected);
  });

  it.each([
    ['paused', limits({ gpu: 0 }), 'queue-paused'],
    ['undefined', limits(), 'queue-undefined'],
    ['at the global limit', limits({ gpu: 2 }, 1), 'global-limit'],
  ])('is known only for the running job of a queue that is %s', (_, given, why) => {
    expect(finishOf([...hourly, waiter('a', 9), holder('h', 20)], given)).toEqual([40, 40, 40]);
    expect(finishOf([...hourly, holder('h', 20), waiter('a', 9)], given)).toBe(why);
  });

  it('of a running job is the same through every group', () => {
    const job = holder('h', 20, { maxConcurrency: 1 });
    const jobs = [
      ...varied,
      job,
      holder('i', 20, { name: 'x' }),
      waiter('a', 9, { name: 'x' }),
      waiter('b', 9, { queue: null, maxConcurrency: 1 }),
    ];
    const input = forecastInput(jobs, limits({ gpu: 2 }));
    const [inQueue, amongRuns] = [queueLine('gpu'), jobLine('e2e')].map((line) =>
      forecastOfLine(input, line),
    );
    expect([...inQueue.starts.keys(), ...amongRuns.starts.keys()]).toEqual(['a', 'b']);
    expect(inQueue.finishes.get('h').kind).toBe('forecast');
    expect(amongRuns.finishes.get('h')).toEqual(inQueue.finishes.get('h'));
  });
});

describe('a timeout', () => {
  const short = { timeoutMs: 30 * MINUTE };

  it.each([
    ['ends a run, after its start-up', [holder('h', 20, short)], [10, 11, 12]],
    [
      'of the pod does so too',
      [holder('h', 20, { timeoutMs: 2 * HOUR, podRunningTimeoutMs: 30 * MINUTE })],
      [10, 11, 12],
    ],
    ['ends a run that has yet to start', [waiter('a', 0, short)], [30, 31, 32]],
    ['frees the slot for the next job', [holder('h', 20, short), waiter('a', 9)], [70, 71, 72]],
    [
      'changes nothing for a run that ends before it',
      [holder('h', 20, { timeoutMs: 2 * HOUR })],
      [40, 40, 40],
    ],
    ['leaves a job that is past it with no finish', [holder('h', 35, short)], 'past-timeout'],
    [
      'leaves no finish behind a job that is long past it',
      [holder('h', 50, short), waiter('a', 9)],
      'overdue-holder',
    ],
  ])('%s', (_, jobs, expected) => {
    expect(finishOf([...hourly, ...jobs])).toEqual(expected);
  });

  it('allows for a start-up as long as earlier runs had', () => {
    const timedOut = pastRuns(times(20, 42), { ...short, state: 'failure' });
    expect(finishOf([...timedOut, holder('h', 35, short)])).toEqual([7, 7, 7]);
  });
});

describe('the last finish of several jobs', () => {
  const lastOf = (active) => {
    const input = forecastInput([...varied, ...active], limits());
    const finishes = active.map((job) => ({
      id: job.id,
      finish: forecastOfJob(input, job).finishes.get(job.id),
    }));
    return { finishes, ...lastFinishOf(finishes) };
  };

  it('is that of the job which ends far later', () => {
    const { finishes, range, lastId } = lastOf([
      holder('old', 85, { queue: null }),
      holder('new', 0, { queue: null }),
    ]);
    expect(lastId).toBe('new');
    expect(inMinutes(range)).toEqual(inMinutes(finishes[1].finish));
  });

  it('is later than any one of many like jobs, whatever their order', () => {
    const active = Array.from({ length: 8 }, (_, at) => holder(`h${at}`, 1, { queue: null }));
    const { finishes, range, lastId } = lastOf(active);
    expect(range.p10).toBeGreaterThan(Math.max(...finishes.map(({ finish }) => finish.p50)));
    expect(lastOf(active.toReversed())).toMatchObject({ range, lastId });
  });
});
