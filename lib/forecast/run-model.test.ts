import { describe, expect, it } from 'vitest';
import { queueLine } from '@/lib/domain/line';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { limits, minutesAgo, pullRefs } from '@/lib/testing/builders';
import {
  forecastInput,
  forecastOfJob,
  forecastOfLine,
  forecastTasks,
  holder,
  inMinutes,
  pastRuns,
  times,
  waiter,
} from '@/lib/testing/forecasts';

const given = limits({ gpu: 4 });
const spread = [...times(3, 0.5), ...times(5, 0.8), ...times(6, 1), ...times(5, 1.25), ...times(3, 2)];
const varied = (name, minutes, fields = {}) =>
  pastRuns(
    spread.map((factor) => factor * minutes),
    { name, createdAt: minutesAgo(2000), ...fields },
  );

function finishOf(job, others, more = {}) {
  const finish = forecastOfJob({ ...forecastInput([...others, job], given), ...more }, job).finishes.get(
    job.id,
  );
  return finish.kind === 'forecast' ? inMinutes(finish) : finish.why;
}

describe('a job with little record of its own', () => {
  it('takes its usual time from its one run, and its spread from its queue', () => {
    const history = [...varied('e2e', 10), ...pastRuns([100], { name: 'rare' })];
    expect(finishOf(holder('h', 0, { name: 'rare' }), history)).toEqual([50, 100, 200]);
  });

  it('is taken to be like any other job of its queue, not like the one that runs most', () => {
    const history = [
      ...pastRuns(times(200, 5)),
      ...['a', 'b', 'c'].flatMap((name) => pastRuns([60], { name })),
    ];
    expect(finishOf(holder('h', 0, { name: 'new' }), history)).toEqual([5, 60, 60]);
  });

  it('goes by the job that it rehearses', () => {
    const job = holder('h', 20, { name: 'rehearse-81-e2e', queue: null });
    expect(finishOf(job, pastRuns(times(20, 60)))).toEqual([40, 40, 40]);
  });

  describe('outside any queue', () => {
    const prow = [...varied('a', 10, { queue: null }), ...varied('b', 100, { queue: null })];
    const borrowing = { otherRuns: () => prow };
    const fresh = { name: 'new', queue: null };

    it('borrows from the whole Prow, with a range as wide as its jobs differ', () => {
      expect(finishOf(holder('h', 0, fresh), prow)).toBe('little-history');
      for (const job of [holder('h', 0, fresh), waiter('a', 0, fresh)]) {
        const [p10, , p90] = finishOf(job, prow, borrowing);
        expect(p10).toBeLessThanOrEqual(10);
        expect(p90).toBeGreaterThanOrEqual(100);
      }
    });

    it('gets no finish once it has outlasted all those runs', () => {
      expect(finishOf(holder('h', 300, fresh), prow, borrowing)).toBe('little-history');
    });

    it('is forecast again when those runs change', () => {
      const input = forecastInput([waiter('a', 0, fresh)], given);
      const fingerprint = (runs) => forecastTasks({ ...input, otherRuns: () => runs })[0].fingerprint;
      expect(fingerprint(prow.slice(1))).not.toBe(fingerprint(prow));
    });
  });
});

describe('a burst', () => {
  const ofPull = (pull, minutes) => ({ refs: pullRefs('acme/api', pull), createdAt: minutesAgo(minutes) });
  const outcome = (fails) => (fails ? { minutes: 8, state: 'failure' } : { minutes: 60, state: 'success' });
  const run = (id, fails, fields) =>
    pastRuns([outcome(fails).minutes], { id, state: outcome(fails).state, ...fields })[0];
  const history = (fails) =>
    Array.from({ length: 160 }, (_, at) =>
      run(`past-${at}`, fails(at), ofPull(at >> 2, 700 + 10 * (at >> 2))),
    );
  const together = history((at) => (at >> 2) % 4 === 0);
  const apart = history((at) => at % 4 === 0);
  const justFailed = ['x', 'y', 'z'].map((id) =>
    run(id, true, { ...ofPull(99, 9), startedAt: minutesAgo(9), completedAt: minutesAgo(1) }),
  );

  it.each([
    ['is expected to fail fast like its other runs, where runs have failed together', together, 99, 7],
    ['says nothing of another pull request', together, 98, 59],
    ['says nothing where runs have failed apart', apart, 99, 59],
  ])('%s', (_, past, pull, p50) => {
    expect(finishOf(holder('h', 1, ofPull(pull, 9)), [...past, ...justFailed])[1]).toBe(p50);
  });

  it('makes the start behind it less certain, where runs have failed together', () => {
    const line = Array.from({ length: 12 }, (_, at) => waiter(`w${at}`, 0, ofPull(99, 9 - at / 60)));
    const width = (past) => {
      const input = forecastInput([...past, holder('h', 50), ...line], limits({ gpu: 1 }));
      const { p10, p90 } = forecastOfLine(input, queueLine('gpu')).starts.get('w11');
      return p90 - p10;
    };
    expect(width(together)).toBeGreaterThan(1.3 * width(apart));
  });
});

it('expects jobs ahead to be aborted as often as earlier ones were', () => {
  const past = { createdAt: minutesAgo(900) };
  const superseded = Array.from({ length: 30 }, (_, at) =>
    waiter(`gone-${at}`, 900, { state: 'aborted', completedAt: minutesAgo(870) }),
  );
  const line = Array.from({ length: 21 }, (_, at) => waiter(`w${at}`, 21 - at));
  const hoursToLast = (history) => {
    const input = forecastInput(
      [...pastRuns(times(20, 60), past), ...history, holder('h', 0), ...line],
      limits({ gpu: 1 }),
    );
    return inMinutes(forecastOfLine(input, queueLine('gpu')).starts.get('w20'))[1] / (HOUR / MINUTE);
  };
  expect(hoursToLast([])).toBeCloseTo(21, 0);
  expect(Math.abs(hoursToLast(superseded) - 11)).toBeLessThan(1.5);
});

it('counts on an overdue job to end where other jobs of its queue have overrun as far', () => {
  const history = [...pastRuns([...times(16, 10), ...times(4, 200)]), ...pastRuns([10], { name: 'rare' })];
  const input = forecastInput(
    [...history, holder('h', 100, { name: 'rare' }), waiter('a', 9)],
    limits({ gpu: 1 }),
  );
  const { starts, finishes } = forecastOfLine(input, queueLine('gpu'));
  expect(finishes.get('h').why).toBe('overdue');
  expect(inMinutes(starts.get('a'))[1]).toBe(100);
});
