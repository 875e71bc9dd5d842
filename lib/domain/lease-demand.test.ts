import fc from 'fast-check';
import { expect, it } from 'vitest';
import { leaseTaker, leasesAt, slotsServed } from './lease-demand';

const presubmit = (count, maxConcurrency = 0) => leaseTaker({ type: 'presubmit', maxConcurrency }, count);
const periodic = (count) => leaseTaker({ type: 'periodic', maxConcurrency: 0 }, count);

it.each([
  ['a job with no limit in every slot', [presubmit(3), presubmit(1)], 12],
  ['a periodic once', [periodic(3), presubmit(1)], 6],
  ['a job as often as its own limit allows', [presubmit(3, 2), presubmit(1)], 8],
  ['the lightest job in slots that are left over', [periodic(3), periodic(2)], 9],
  ['nothing for a job that leases nothing', [periodic(3), presubmit(0)], 3],
])('four slots count %s', (_, takers, leases) => expect(leasesAt(4, takers)).toBe(leases));

it('a pool serves the most slots whose leases fit in it', () => {
  const taker = fc.record({
    count: fc.integer({ min: 1, max: 5 }),
    atOnce: fc.constantFrom(1, 2, 3, Infinity),
  });
  fc.assert(
    fc.property(fc.nat(30), fc.array(taker, { minLength: 1 }), (size, takers) => {
      const slots = slotsServed(size, takers);
      expect(leasesAt(slots, takers)).toBeLessThanOrEqual(size);
      expect(leasesAt(slots + 1, takers)).toBeGreaterThan(size);
    }),
    { seed: 1 },
  );
});
