import { expect, test } from 'vitest';
import { stepOutline } from './step-outline';

const steps = [4, 0, 3].map((value, index) => ({ from: 10 * index, to: 10 * index + 10, value }));
const outline = (...gaps) =>
  stepOutline(
    steps,
    gaps.map(([from, to]) => ({ from, to })),
  )
    .map((corner) => corner?.join(':') ?? '|')
    .join(' ');

test('a quiet time that is on record is drawn at zero', () => {
  expect(outline()).toBe('0:4 10:4 10:0 20:0 20:3 30:3');
});

test('the line stops at the edges of a gap, wherever those fall', () => {
  expect(outline([10, 20])).toBe('0:4 10:4 | 20:3 30:3');
  expect(outline([7, 24])).toBe('0:4 7:4 | 24:3 30:3');
  expect(outline([5, 6], [2, 3], [8, 30])).toBe('0:4 2:4 | 3:4 5:4 | 6:4 8:4 |');
  expect(outline([0, 30])).toBe('');
});
