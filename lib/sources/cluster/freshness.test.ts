import { expect, it } from 'vitest';
import { StatusError } from '../http/errors';
import { SlowServerError } from './errors';
import { Freshness } from './freshness';
import { DEFAULT_WATCH_SETTINGS } from './settings';

it.each([
  ['is fresh between two signs of life', [], 24, null],
  ['is stale from age alone, as after a very slow list', [], 25, SlowServerError],
  ['rides out a blip', [3], 7, null],
  ['counts its grace from the first failure, not the latest', [3, 7], 8, StatusError],
  ['gets no grace beyond the greatest age', [24], 25, StatusError],
])('a copy %s', (_, failedAt, seconds, kind) => {
  const freshness = new Freshness(DEFAULT_WATCH_SETTINGS);
  freshness.confirm(0);
  for (const second of failedAt) freshness.fail(new StatusError(503), second * 1000);
  expect(freshness.isStale(seconds * 1000)).toBe(kind !== null);
  expect(freshness.errorToShow(seconds * 1000)?.constructor ?? null).toBe(kind);
});
