import fc from 'fast-check';
import { expect, it } from 'vitest';
import { queueLine } from '@/lib/domain/line';
import { peakOverlaps } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import { NOW, limits } from '@/lib/testing/builders';
import { forecastInput, forecastOfLine, holder, pastRuns, times, waiter } from '@/lib/testing/forecasts';

const forecastOf = (jobs, capacity) =>
  forecastOfLine(forecastInput(jobs, limits({ gpu: capacity })), queueLine('gpu'));
const inMinutes = ({ from, to }) => [from, to].map((time) => Math.round((time - NOW) / MINUTE));
const skewed = pastRuns([2, 3, 5, 8, 10, 12, 15, 20, 25, 30, 40, 60, 90, 150]);

it('puts tied jobs one after another, and leaves out a job with no forecast', () => {
  const jobs = [holder('stuck', 3000), holder('h', 20), waiter('a', 9), waiter('b', 9), waiter('c', 9)];
  const { typical } = forecastOf([...pastRuns(times(20, 60)), ...jobs], 2);
  expect([...typical.values()].map(inMinutes)).toEqual([
    [-20, 40],
    [40, 100],
    [100, 160],
    [160, 220],
  ]);
});

it.each([1, 4])('stays close to the p50s far down a line of %i slots with skewed run times', (capacity) => {
  const holders = Array.from({ length: capacity }, (_, at) => holder(`h${at}`, 5 * at));
  const line = Array.from({ length: 60 }, (_, at) => waiter(`w${at}`, 100 - at));
  const { typical, starts, finishes } = forecastOf([...skewed, ...holders, ...line], capacity);
  for (const { id } of [...holders, ...line]) {
    const { p10, p50, p90 } = finishes.get(id);
    expect(Math.abs(typical.get(id).to - p50)).toBeLessThan((p90 - p10) / 4);
  }
  for (const { id } of line) {
    const { p10, p50, p90 } = starts.get(id);
    expect(Math.abs(typical.get(id).from - p50)).toBeLessThan((p90 - p10) / 2);
  }
});

it('never runs more jobs at once than the limits allow', () => {
  const waiting = fc.array(fc.record({ age: fc.nat(6), limited: fc.boolean() }), { maxLength: 25 });
  fc.assert(
    fc.property(waiting, fc.integer({ min: 1, max: 4 }), (list, capacity) => {
      const holders = Array.from({ length: capacity }, (_, at) => holder(`h${at}`, 10 + at));
      const line = list.map(({ age, limited }, at) =>
        waiter(`w${at}`, age, limited ? { name: 'one', maxConcurrency: 1 } : {}),
      );
      const { typical } = forecastOf([...skewed, ...holders, ...line], capacity);
      const peakOf = (jobs) =>
        peakOverlaps(
          jobs.map(({ id }) => typical.get(id)),
          [0],
          2 * NOW,
        )[0];
      expect(peakOf([...holders, ...line])).toBe(capacity);
      expect(peakOf(line.filter(({ name }) => name === 'one'))).toBeLessThanOrEqual(1);
    }),
    { seed: 1, numRuns: 60 },
  );
});
