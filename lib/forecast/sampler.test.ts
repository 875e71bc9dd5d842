import { expect, it } from 'vitest';
import { samplerFor } from './sampler';
import { hashText } from './hash';

const draws = (id, count) => Array.from({ length: count }, (_, at) => samplerFor(count)(hashText(id), at));

it.each([5, 50])('visits each of %i slices once', (count) => {
  const slices = draws('job', count).map((draw) => Math.floor(draw * count));
  expect(slices.sort((a, b) => a - b)).toEqual([...Array(count).keys()]);
});

it('draws independently for jobs with like ids', () => {
  const pairs = Array.from({ length: 200 }, (_, at) => [draws(`pj-${at}`, 50), draws(`pj-${at + 1}`, 50)]);
  const bothLow = pairs.flatMap(([a, b]) => a.filter((roll, at) => roll < 0.5 && b[at] < 0.5));
  expect(bothLow.length / (200 * 50)).toBeCloseTo(0.25, 1);
});
