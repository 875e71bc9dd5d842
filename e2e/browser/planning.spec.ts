import { labJobs, labRepo } from '../support/lab-repo';
import { axeViolations, card, expect, open, rowsOf, test } from './fixtures';

test('a new queue is sized from the jobs that lease a pool', async ({ page, serve }) => {
  const berth = await serve(['--release-repo', labRepo(), '--prowjobs', labJobs()]);
  await open(page, `${berth.url}/config`);
  await page.getByRole('link', { name: 'Plan a new queue' }).click();
  await page.getByLabel('Jobs that lease').selectOption('lab-host');
  await page.getByLabel('Queue name').fill('acme-lab');
  await page.getByRole('button', { name: 'Find the size' }).click();
  await expect(card(page, 'Size')).toContainText('the pool is too small');
  await expect(card(page, 'Make the change')).toContainText(
    /_prowconfig.yaml.*acme-lab: 2.*as: metal-smoke/s,
  );
  expect(await axeViolations(page)).toEqual([]);

  await page.getByLabel('Nine in ten start within').fill('2h');
  await page.getByRole('button', { name: 'Find the size' }).click();
  await expect(card(page, 'Size')).toContainText('Capacity 2 starts nine in ten jobs within 2h00m');
  await page.goBack();
  await expect(page.getByLabel('Nine in ten start within')).toHaveValue('15m');
});

test('the Plan tab offers more slots only as the alternative to staggering', async ({ page, serve }) => {
  const repo = labRepo({
    capacities: 'plank: {job_queue_capacities: {lab: 1}}',
    tests: ['install', 'upgrade', 'ipv6', 'serial'].map((name) => ({
      as: `metal-${name}`,
      job_queue_name: 'lab',
    })),
  });
  const berth = await serve(['--release-repo', repo, '--prowjobs', labJobs()]);
  await open(page, `${berth.url}/queues/lab?tab=plan`);
  await expect(card(page, 'Size')).toContainText('crons collide at capacity 1. Stagger them first');
  await expect(card(page, 'Make the change').getByRole('heading', { level: 3 })).toHaveText([
    /^Stagger the crons/,
    'Or raise the capacity instead',
  ]);
});

test('the Plan tab draws the schedule, and ends with the staggered crons', async ({ page, serve }) => {
  const repo = labRepo({
    capacities: 'plank: {job_queue_capacities: {lab: 2}}',
    tests: ['install', 'upgrade', 'ipv6', 'serial'].map((name) => ({
      as: `metal-${name}`,
      job_queue_name: 'lab',
    })),
  });
  const berth = await serve(['--release-repo', repo, '--prowjobs', labJobs()]);
  await open(page, `${berth.url}/queues/lab?tab=plan`);
  const schedule = card(page, 'Schedule');
  await expect(schedule).toContainText(
    /4 periodic runs are due in the next 24h: 2 will wait.*These crons collide/s,
  );
  await expect(rowsOf(page, 'Schedule')).toHaveCount(4);
  await schedule.getByText('serial', { exact: true }).first().hover();
  await expect(schedule.locator('[role=tooltip]')).toContainText('waits 2h10m, runs for about 2h40m');
  await expect(page.getByRole('region').last()).toContainText(/Stagger the crons.*cron: "/s);
  expect(await axeViolations(page)).toEqual([]);

  await schedule.getByRole('button', { name: 'Week' }).click();
  await expect(schedule).toContainText('28 periodic runs');
  await card(page, 'What if').getByRole('spinbutton').fill('4');
  await expect(schedule).toContainText(/at capacity 4.*none waits/s);
});
