import { expect, it } from 'vitest';
import { withoutForecasts } from '../data/without-forecasts';
import { barAfterKey, bySoonestFree, layOutLanes } from './lane-layout';

const at = (minute) => new Date(minute * 60_000).toISOString();
const range = (...[p10, p50, p90]: number[]) => ({ p10: at(p10), p50: at(p50), p90: at(p90) });
const bar = (id, state, lane, from, to, finish = null) => ({
  id,
  state,
  lane,
  from: at(from),
  to: at(to),
  start: null,
  finish,
});

const answer: any = {
  now: at(60),
  window: { from: at(30), to: at(120) },
  lanes: 3,
  bars: [
    bar('next', 'triggered', 0, 80, 150, range(140, 150, 160)),
    bar('ended', 'success', 0, 0, 40),
    bar('holder', 'pending', 0, 40, 80, range(70, 80, 100)),
    bar('alone', 'pending', 2, 50, 65, range(55, 65, 75)),
  ],
};
const minutes = (lanes) =>
  lanes.map((lane) =>
    lane.map(({ bar, from, uncertainFrom, to }) =>
      [bar.id, ...[from, uncertainFrom, to].map((ms) => ms / 60_000)].join(' '),
    ),
  );

it('keeps bars in the window, and an uncertain end between the present and the next bar', () => {
  expect(minutes(layOutLanes(answer))).toEqual([
    ['ended 30 40 40', 'holder 40 70 80', 'next 80 120 120'],
    [],
    ['alone 50 60 75'],
  ]);
});

it('draws nothing after the present on a page that is out of date', () => {
  expect(minutes(layOutLanes(withoutForecasts(answer)))).toEqual([
    ['ended 30 40 40', 'holder 40 60 60'],
    [],
    ['alone 50 60 60'],
  ]);
});

it('orders lanes by when they come free, with unused ones last', () => {
  expect(bySoonestFree(layOutLanes(answer)).map((lane) => lane.length)).toEqual([1, 3, 0]);
});

it.each([
  ['holder', 'ArrowDown', 'alone'],
  ['alone', 'ArrowUp', 'holder'],
  ['ended', 'End', 'next'],
  ['ended', 'ArrowLeft', undefined],
])('moves from %s by %s to %s', (id, key, expected) => {
  expect(barAfterKey(layOutLanes(answer), id, key)?.bar.id).toBe(expected);
});
