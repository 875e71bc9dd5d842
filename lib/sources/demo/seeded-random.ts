import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { mersenne } from 'pure-rand/generator/mersenne';

/** Seeded randomness: one seed always gives the same numbers. */
export class SeededRandom {
  private readonly generator: ReturnType<typeof mersenne>;

  constructor(seed: number) {
    this.generator = mersenne(seed);
  }

  between(low: number, high: number): number {
    return low + uniformFloat32(this.generator) * (high - low);
  }

  below(limit: number): number {
    return Math.floor(this.between(0, limit));
  }

  chance(probability: number): boolean {
    return this.between(0, 1) < probability;
  }

  uuid(): string {
    const word = (): string => (this.generator.next() >>> 0).toString(16).padStart(8, '0');
    const [a, b, c, d] = [word(), word(), word(), word()];
    return `${a}-${b.slice(0, 4)}-4${b.slice(5)}-a${c.slice(1, 4)}-${c.slice(4)}${d}`;
  }
}
