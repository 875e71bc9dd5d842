import { uniformFloat32 } from 'pure-rand/distribution/uniformFloat32';
import { mersenne } from 'pure-rand/generator/mersenne';

const UUID_BYTES = Buffer.alloc(16);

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
    for (let at = 0; at < UUID_BYTES.length; at += 4) UUID_BYTES.writeInt32BE(this.generator.next() | 0, at);
    const hex = UUID_BYTES.toString('hex');
    return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20)}`;
  }
}
