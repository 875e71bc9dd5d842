import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DAY, toTimestamp } from './time';

it('writes a time as Date does, without its milliseconds', () => {
  const time = fc.oneof(
    fc.integer({ min: -2 * DAY, max: 30_000 * DAY }),
    fc.double({ min: -8.64e15, max: 8.64e15, noNaN: true }),
    fc.integer({ min: -100_000, max: 100_000 }).map((day) => day * DAY - 0.5),
  );
  fc.assert(
    fc.property(time, (time) => {
      expect(toTimestamp(time)).toBe(new Date(time).toISOString().replace(/\.\d+Z$/, 'Z'));
    }),
    { numRuns: 5000 },
  );
});

it.each([NaN, Infinity, 9e15])('refuses %d, which is no time', (time) => {
  expect(() => toTimestamp(time)).toThrow(RangeError);
});
