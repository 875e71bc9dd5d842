import { expect, it } from 'vitest';
import { triedCapacity } from './tried-capacity';

const queue = (capacity, lastChange, freeSlots = null) => ({
  kind: 'queue',
  capacity,
  freeSlots,
  running: 0,
  lastChange,
});

it.each([
  ['a paused queue at its capacity before', queue(0, { from: 4, to: 0 }), 4],
  ['a removed queue at its capacity before', queue(null, { from: 3, to: null }), 3],
  ['a paused queue that had no limit without one', queue(0, { from: -1, to: 0 }), -1],
  ['a queue that began paused at 1', queue(0, { from: null, to: 0 }), 1],
  ['a paused queue with no change on record at 1', queue(0, null), 1],
  ['an open queue at its capacity', queue(2, { from: 4, to: 2 }, 2), 2],
])('the what-if opens %s', (_, line, capacity) => {
  expect(triedCapacity(line, null).capacity).toBe(capacity);
  expect(triedCapacity(line, '7').capacity).toBe(7);
  expect(triedCapacity(line, null).defaultCapacity).toBeGreaterThan(0);
});
