import { expect, it } from 'vitest';
import { MINUTE, formatDuration } from '@/lib/domain/time';
import { ordinal } from '@/lib/domain/words';
import { mayStartBeforePause, span } from './format';
import { webUrl } from './paths';

it.each([
  [0, 0, 'under 1 min'],
  [-3, 4.2, 'under 5 min'],
  [4.5, 10.5, '4–11 min'],
  [22, 43, '20–45 min'],
  [4.5, 93, '4m–1h35m'],
  [20, 20, 'about 20 min'],
  [71, 148, '1h10m–2h30m'],
])('writes %d to %d minutes as %s', (low, high, text) => {
  expect(span(low * MINUTE, high * MINUTE)).toBe(text);
});

it('writes durations and positions', () => {
  expect([-1, 0.5, 12, 65, 2880, 4560].map((minutes) => formatDuration(minutes * MINUTE))).toEqual([
    '0s',
    '30s',
    '12m',
    '1h05m',
    '48h00m',
    '3d04h',
  ]);
  expect([1, 2, 3, 4, 11, 112, 121].map(ordinal)).toEqual([
    '1st',
    '2nd',
    '3rd',
    '4th',
    '11th',
    '112th',
    '121st',
  ]);
});

it.each([
  ['javascript:alert(1)', null],
  [' https://a.example.org', null],
  ['//a.example.org', null],
  ['https://', null],
  ['HTTPS://user:token@a.example.org/x y', 'https://a.example.org/x%20y'],
])('makes %j the link %j', (text, link) => {
  expect(webUrl(text)).toBe(link);
});

it.each([
  ['12:09', true],
  ['12:11', false],
])('takes a start at %s to come before Plank loads a pause merged at noon: %s', (time, expected) => {
  const line = { nextStart: { p10: `2026-12-01T${time}:00Z` } };
  expect(mayStartBeforePause(line, '2026-12-01T12:00:00Z')).toBe(expected);
});
