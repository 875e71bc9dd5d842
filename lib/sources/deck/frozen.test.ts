import { expect, it } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import { finishedJob, waitingJob } from '@/lib/testing/builders';
import { detectFreeze } from './frozen';

const FRIDAY = Date.parse('2026-12-04T00:00:00Z');
const run = (time, fields = {}) =>
  finishedJob(String(time), {
    name: 'unit',
    type: 'presubmit',
    startedAt: time,
    completedAt: time,
    ...fields,
  });

/** A job at every step of the `span` that ends at `last`, at the times that `isOpen` allows. */
const every = (step, span, last, isOpen = () => true) =>
  Array.from({ length: span / step + 1 }, (_, index) => last - index * step)
    .filter(isOpen)
    .map((time) => run(time));
const byDay = (time) => time % DAY >= 9 * HOUR && time % DAY <= 18 * HOUR;
const onWorkdays = (time) => byDay(time) && ![0, 6].includes(new Date(time).getUTCDay());
const NOON = FRIDAY + 12 * HOUR;
const EVENING = FRIDAY + 18 * HOUR;
const steady = every(20 * MINUTE, DAY, NOON);
const spared = [3, 9, 40].map((days) => run(NOON - days * DAY, { name: `weekly-${days}`, type: 'periodic' }));
const bursts = steady.flatMap((job) =>
  Array.from({ length: 30 }, (_, index) => run(job.createdAt - index * SECOND)),
);

it.each([
  ['a job every 20 minutes', steady, NOON, 1.5, 2],
  ['thirty jobs at once every 20 minutes', bursts, NOON, 1.5, 2],
  [
    'jobs that have all yet to start',
    steady.map(({ id, createdAt }) => waitingJob(id, { createdAt })),
    NOON,
    1.5,
    2,
  ],
  [
    'old jobs that sinker has spared',
    [...steady, ...spared, waitingJob('old', { createdAt: NOON - 8 * DAY })],
    NOON,
    1.5,
    2,
  ],
  ['a job with a time in the future', [...steady, run(NOON + 9 * DAY)], NOON, 1.5, 2],
  ['a job every 10 seconds', every(10 * SECOND, HOUR, NOON), NOON, 0.4, 0.6],
  ['one job a day', every(DAY, 14 * DAY, NOON), NOON, 100, 130],
  ['quiet nights, from the evening', every(20 * MINUTE, 2 * DAY, EVENING, byDay), EVENING, 20, 24],
  [
    'quiet nights, from an early evening',
    every(20 * MINUTE, 2 * DAY, EVENING - 2 * HOUR, byDay),
    EVENING - 2 * HOUR,
    20,
    24,
  ],
  ['quiet nights and weekends, from noon', every(20 * MINUTE, 14 * DAY, NOON, onWorkdays), NOON, 1.5, 2],
  [
    'quiet weekends, from Friday evening',
    every(20 * MINUTE, 14 * DAY, EVENING, onWorkdays),
    EVENING,
    70,
    100,
  ],
  [
    'quiet weekends, from Thursday evening',
    every(20 * MINUTE, 14 * DAY, EVENING - DAY, onWorkdays),
    EVENING - DAY,
    20,
    24,
  ],
])('knows how long a silence may last with %s', (_, jobs, last, usualHours, frozenHours) => {
  expect(detectFreeze(jobs, null, last + usualHours * HOUR)).toBeNull();
  expect(detectFreeze(jobs, null, last + frozenHours * HOUR)?.since).toBe(last);
});

it('says how long the list has stood still, and what is usual', () => {
  expect(
    detectFreeze(every(20 * MINUTE, 2 * DAY, EVENING, byDay), null, EVENING + 30 * HOUR).error,
  ).toContain(
    'has not changed for 30h00m, though this Prow usually creates, starts or ends a job within 20m, or 15h00m in its quiet hours.',
  );
});

it('counts from a change that Berth saw, even one that left no timestamp', () => {
  expect(detectFreeze(steady, NOON + 5 * HOUR, NOON + 6 * HOUR)).toBeNull();
  expect(detectFreeze(steady, NOON + 5 * HOUR, NOON + 8 * HOUR)?.since).toBe(NOON + 5 * HOUR);
});

it('does not judge by a few jobs', () => {
  expect(detectFreeze(steady.slice(0, 5), null, NOON + DAY)).toBeNull();
});
