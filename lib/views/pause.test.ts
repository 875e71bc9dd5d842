import { expect, it } from 'vitest';
import { JOBS } from '@/lib/check/fixtures/release';
import { MINUTE } from '@/lib/domain/time';
import { NOW } from '@/lib/testing/builders';
import { planningInstance, ranAt } from '@/lib/testing/planning';

const queue = 'gpu';
const minutesTo = (time) => (Date.parse(time) - NOW) / MINUTE;
const jobs = [
  ...Array.from({ length: 300 }, (_, at) => ranAt('unit', 30 * (at + 1), 10, { queue, type: 'presubmit' })),
  ranAt('weekly', 9000, 360, { queue }),
];

function dueIn(minutes, fields = {}) {
  const due = new Date(NOW + minutes * MINUTE);
  const cron = `${due.getUTCMinutes()} ${due.getUTCHours()} * * ${due.getUTCDay()}`;
  return { name: 'weekly', job_queue_name: queue, cron, ...fields };
}

async function pauseFor(periodics, maintenance = '8h') {
  const { get } = await planningInstance({ jobs, files: { [JOBS]: { periodics } } });
  return get(`/queues/gpu/pause?maintenance=${maintenance}`);
}

it.each([[{}], [{ hidden: true }]])('comes before a periodic that would still run: %o', async (fields) => {
  const { pauseBy, caveats } = await pauseFor([dueIn(180, fields)]);
  expect(minutesTo(pauseBy)).toBe(170);
  expect(caveats).toEqual([]);
});

it('does so weeks ahead', async () => {
  const threeWeeks = 21 * 24 * 60;
  const { pauseBy } = await pauseFor([dueIn(180)], `${threeWeeks / 60 + 8}h`);
  expect(minutesTo(pauseBy)).toBe(threeWeeks + 170);
});

it.each([
  ['ends in time', dueIn(60)],
  ['is due after the maintenance', dueIn(600)],
  ['now has a short timeout', dueIn(180, { decoration_config: { timeout: '1h' } })],
])('is not moved by a periodic that %s', async (_, periodic) => {
  expect(minutesTo((await pauseFor([periodic])).pauseBy)).toBeGreaterThan(360);
});

it('is too late if such a periodic starts before Plank can load a pause', async () => {
  const { pauseBy, idleBy } = await pauseFor([dueIn(5)], '4h');
  expect(pauseBy).toBeNull();
  expect(minutesTo(idleBy.p50)).toBe(365);
});

it.each([
  ['whose schedule it lacks', [], 'has run for 6h00m, and Berth does not know its schedule'],
  ['that has never run', [dueIn(600), dueIn(60, { name: 'new' })], 'no run on record is due'],
])('warns of a periodic %s', async (_, periodics, text) => {
  expect((await pauseFor(periodics)).caveats).toEqual([expect.stringContaining(text)]);
});
