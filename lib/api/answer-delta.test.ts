import fc from 'fast-check';
import { expect, it } from 'vitest';
import { deltaBetween, withDelta } from './answer-delta';

const value = fc.oneof(
  fc.constant(null),
  fc.nat(3),
  fc.constantFrom('a', '_t', 'long '.repeat(20)),
  fc.array(fc.nat(3)),
);
const row = fc.record(
  {
    id: fc.constantFrom('a', 'b', 'c', '#1', null),
    key: fc.constantFrom('x', 'y'),
    value,
    inner: fc.option(fc.record({ value })),
  },
  { requiredKeys: [] },
);
const answer = fc.record(
  { items: fc.array(row), trend: fc.array(fc.option(fc.nat(3))), value },
  { requiredKeys: [] },
);
const sent = (data) => JSON.parse(JSON.stringify(data ?? null));

it('turns any answer into any other, with rows moved, repeated or unnamed, and leaves the first as it was', () => {
  fc.assert(
    fc.property(answer.map(sent), answer.map(sent), (before, after) => {
      const copy = sent(before);
      const delta = sent(deltaBetween(before, after));
      expect(delta ? withDelta(before, delta) : before).toEqual(after);
      expect(before).toEqual(copy);
    }),
    { seed: 15, numRuns: 3000 },
  );
});
