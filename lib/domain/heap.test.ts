import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Heap } from './heap';

it('always gives the item with the lowest key', () => {
  const pushesAndPops = fc.array(fc.option(fc.nat(20), { freq: 3 }), { maxLength: 80, size: 'max' });
  fc.assert(
    fc.property(pushesAndPops, (steps) => {
      const heap = new Heap();
      const keys = [];
      for (const key of steps) {
        if (key !== null) {
          heap.push(key, key + 100);
          keys.push(key);
          keys.sort((a, b) => a - b);
        } else if (keys.length > 0) {
          expect(heap.pop()).toBe(keys.shift() + 100);
        }
        expect(heap.firstKey).toBe(keys[0] ?? Infinity);
      }
    }),
    { seed: 1 },
  );
});
