import fc from 'fast-check';
import { expect, it } from 'vitest';
import { firingsOf } from '@/lib/domain/cron-times';
import { DAY, MINUTE } from '@/lib/domain/time';
import { cronMatches } from '@/lib/testing/reference-horologium';
import { parseCron } from './cron';

// It is a Tuesday.
const from = Date.parse('2026-12-01T12:00:00Z');
const firings = (text, days) => firingsOf(parseCron(text).cron, { from, to: from + days * DAY });

it.each([
  ['0 9 * * MON', ['12-07 09:00:00', '12-14 09:00:00']],
  ['0 1/6 * * *', ['12-01 13:00:00', '12-01 19:00:00', '12-02 01:00:00']],
  ['28 00-23/24 * * *', ['12-02 00:28:00', '12-03 00:28:00']],
  ['@monthly', ['01-01 00:00:00', '02-01 00:00:00']],
  ['@weekly', ['12-06 00:00:00']],
  ['0 22, 10 * * *', ['12-02 10:22:00', '12-03 10:22:00']],
  ['*/20 5 13 * * ?', ['12-01 13:05:00', '12-02 13:05:00']],
  ['0 12 * * *', ['12-02 12:00:00']],
  ['  0\t0 1 Jan-feb *', ['01-01 00:00:00', '02-01 00:00:00']],
  ['0 0 29 2 *', ['02-29 00:00:00']],
  ['0 0 3 * 5', ['12-03 00:00:00', '12-04 00:00:00']],
  ['0 0 */2 * 5', ['12-11 00:00:00', '12-25 00:00:00']],
  ['0 0 1-31/2 * 5', ['12-03 00:00:00', '12-04 00:00:00']],
  ['0 0 , * 5', ['12-04 00:00:00', '12-11 00:00:00']],
])('%j fires first at %j', (text, times) => {
  const first = firings(text, 500).slice(0, times.length);
  expect(first.map((time) => new Date(time).toISOString().slice(5, 19).replace('T', ' '))).toEqual(times);
});

it.each(['0 0 31 2 *', '0 0 30 2 *', ', 0 * * *', '0 0 , * *', '0 0 * , *'])('%j never fires', (text) =>
  expect(firings(text, 5 * 366)).toEqual([]),
);

it.each([
  ['0 0 * *', 'has 4 fields'],
  ['0 0 0 * * * 2027', 'has 7 fields'],
  ['0 24 * * *', 'hour must be from 0 to 23'],
  ['0 0 0 * *', 'day of the month must be from 1 to 31'],
  ['0 0 * * 7', 'day of the week must be from 0 to 6'],
  ['0 0 * * FRI-SUN', 'ends before it begins'],
  ['0 0 * * monday', 'not a number'],
  ['0 0 L * *', 'not a number'],
  ['0 0 * * 1#2', 'not a number'],
  ['/5 * * * *', 'not a number'],
  ['1-2-3 * * * *', 'too many'],
  ['*/0 * * * *', 'step of 0'],
  ['@Daily', 'none of'],
  ['@daily ', 'none of'],
  ['@every 1d', 'needs a duration'],
])('%j is refused', (text, reason) => expect(() => parseCron(text)).toThrow(reason));

it('fires when a plain matcher does', () => {
  const field = (min, max) => {
    const value = fc.integer({ min, max });
    const range = fc.tuple(value, value).map((ends) => ends.sort((a, b) => a - b).join('-'));
    const part = fc.tuple(fc.oneof(fc.constant('*'), value, range), fc.constantFrom('', '', '/2', '/7'));
    return fc
      .array(part, { minLength: 1, maxLength: 2 })
      .map((parts) => parts.map((one) => one.join('')).join());
  };
  const minutes = Array.from({ length: 40 * 48 }, (_, at) => from / MINUTE + 30 * (at + 1));
  const cron = fc.tuple(
    fc.constantFrom('0', '30', '*/30'),
    field(0, 23),
    field(1, 31),
    field(1, 12),
    field(0, 6),
  );
  fc.assert(
    fc.property(cron, (fields) => {
      const text = fields.join(' ');
      expect(firings(text, 40).map((time) => time / MINUTE)).toEqual(
        minutes.filter((at) => cronMatches(text, at)),
      );
    }),
    { seed: 1, numRuns: 200 },
  );
});
