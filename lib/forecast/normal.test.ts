import { expect, it } from 'vitest';
import { normalCdf, normalQuantile } from './normal';

it.each([
  [-1.96, 0.025],
  [0, 0.5],
  [1.2816, 0.9],
])('has a score of %d at %d', (score, fraction) => {
  expect(Math.abs(normalCdf(score) - fraction)).toBeLessThan(0.001);
  expect(Math.abs(normalQuantile(fraction) - score)).toBeLessThan(0.01);
});
