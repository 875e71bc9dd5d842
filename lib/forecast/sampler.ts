import { mix, toFraction } from './hash';

/** A number from 0 to 1 that depends on nothing but a job's seed and the simulation's index. */
export type Sampler = (seed: number, simulation: number) => number;

const SHUFFLES = 256;
const samplersByCount = new Map<number, Sampler>();

/**
 * Latin hypercube sampling: over the simulations, each seed visits every slice of the range once, in an
 * order of its own. Fifty such simulations are as steady as several hundred independent ones.
 */
export function samplerFor(simulations: number): Sampler {
  let sample = samplersByCount.get(simulations);
  if (!sample) samplersByCount.set(simulations, (sample = stratified(simulations)));
  return sample;
}

function stratified(simulations: number): Sampler {
  const slices = new Float64Array(SHUFFLES * simulations);
  for (let shuffle = 0; shuffle < SHUFFLES; shuffle++) {
    const order = slices.subarray(shuffle * simulations);
    for (let slice = 0; slice < simulations; slice++) {
      const swap = Math.floor(toFraction(mix(shuffle + 1, slice)) * (slice + 1));
      order[slice] = order[swap] as number;
      order[swap] = slice / simulations;
    }
  }
  return (seed, simulation) => {
    const turned = (slices[(seed & (SHUFFLES - 1)) * simulations + simulation] as number) + toFraction(seed);
    return turned < 1 ? turned : turned - 1;
  };
}
