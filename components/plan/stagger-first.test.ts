import { expect, it } from 'vitest';
import { staggerFirst } from './stagger-first';

const [capacity, crons] = [{ step: 'capacity' }, { step: 'schedules' }];
const size = {
  capacity: 5,
  currentCapacity: 2,
  targetSeconds: 900,
  joining: 0,
  obstacle: null,
  pools: [],
  edits: [capacity],
};
const staggered = (p90, fields = {}) => ({
  capacity: 2,
  stagger: { after: p90 === null ? null : { waitSeconds: { p90 } } },
  edits: [crons],
  ...fields,
});
const pool = (leases) => ({ obstacle: 'pool', pools: [{ serves: leases }] });

it.each([
  ['staggering meets the target', size, staggered(0), 'Or raise'],
  ['a pool allows some of the slots', { ...size, ...pool(3) }, staggered(0), 'Or raise'],
  ['staggering misses the target', size, staggered(901), 'If waits stay long'],
  ['its effect is unknown', size, staggered(null), 'If waits stay long'],
  ['jobs join', { ...size, joining: 1 }, staggered(0), 'If waits stay long'],
  ['it was played at another capacity', size, staggered(0, { capacity: 3 }), 'If waits stay long'],
])('more slots are no step where %s', (_, sized, schedule, title) => {
  expect(staggerFirst(sized, schedule)).toMatchObject({
    edits: [crons],
    alternative: { title: expect.stringContaining(title), edits: [capacity] },
  });
});

it.each([
  ['it is lower', { capacity: 1 }],
  ['a pool makes it lower', pool(1)],
  ['the queue is paused', { currentCapacity: 0 }],
  ['the queue is undefined', { currentCapacity: null }],
])('the capacity stays a step where %s', (_, fields) => {
  expect(staggerFirst({ ...size, ...fields }, staggered(0))).toEqual({ edits: [capacity, crons] });
});

it('more slots are the step where no cron can move', () => {
  expect(staggerFirst(size, { stagger: null, edits: [] })).toEqual({ edits: [capacity] });
});
