import { expect, it } from 'vitest';
import { samplerFor } from './sampler';
import { hashText } from './hash';

const rolls = (id, count) => Array.from({ length: count }, (_, at) => samplerFor(count)(hashText(id), at));

it.each([5, 50])('visits each of %i slices once', (count) => {
  const slices = rolls('job', count).map((roll) => Math.floor(roll * count));
  expect(slices.sort((a, b) => a - b)).toEqual([...Array(count).keys()]);
});

it('rolls independently for jobs with like ids', () => {
  const pairs = Array.from({ length: 200 }, (_, at) => [rolls(`pj-${at}`, 50), rolls(`pj-${at + 1}`, 50)]);
  const bothLow = pairs.flatMap(([a, b]) => a.filter((roll, at) => roll < 0.5 && b[at] < 0.5));
  expect(bothLow.length / (200 * 50)).toBeCloseTo(0.25, 1);
});
