import { axeViolations, card, expect, open, rowsOf, test } from './fixtures';

test('the overview tells a busy queue from a broken one, and says where', async ({ page, demo }) => {
  await open(page, demo.url);
  const row = (name) =>
    rowsOf(page, 'Queues and limits').filter({ has: page.getByRole('link', { name, exact: true }) });
  await expect(row('gpu')).toContainText(/testing.*Full.*leases? free/);
  await expect(row('gpu')).not.toContainText('stuck');
  await expect(row('windows')).toContainText(/2 stuck.*Full.*Pool is probably the limit/);
  await expect(page.getByTestId('plank')).toHaveText('Plank is alive');

  await page.getByRole('link', { name: /^build03: 2 pods have no node \(Insufficient cpu\)/ }).click();
  await expect(page.getByRole('list', { name: 'Lease pools' })).toContainText(
    /windows-quota-slice.*0 free, \d in use, 1 being cleaned.*probably held by jobs outside/,
  );
  await expect(rowsOf(page, 'Running').filter({ hasText: 'No node' })).toHaveCount(2);
  for (const stuck of await rowsOf(page, 'Running').filter({ hasText: 'No node' }).all()) {
    await expect(stuck.locator('[data-segment=ran]')).toHaveClass(/status-wrong/);
    await expect(stuck).toContainText('ends in');
  }
  await expect(
    rowsOf(page, 'Running').filter({ hasText: 'Testing' }).locator('[data-segment=ran]'),
  ).toHaveClass(/status-running/);
  await expect(card(page, 'Slots').getByRole('link', { name: /; no node for / })).toHaveCount(2);
  expect(await axeViolations(page)).toEqual([]);
});

test("a stuck job's page gives the scheduler's reason, and when Plank gives up", async ({ page, demo }) => {
  const { items } = await demo.json('/api/v1/running?job=*windows-e2e');
  const { id } = items.at(-1);
  await open(page, `${demo.url}/jobs/${id}`);
  await expect(page.getByTestId('sentence')).toContainText(
    /not testing.*Insufficient cpu.*Plank will give up/,
  );
  await expect(page.getByTestId('pod')).toContainText(/Since.*deadline/);
  await expect(page.locator('[data-segment=ran]')).toHaveClass(/status-wrong/);
});

test('the clusters page shows reachability and pods by state', async ({ page, demo }) => {
  await open(page, `${demo.url}/clusters`);
  await expect(card(page, 'build03')).toContainText(/Reachable.*No node: 2/);
  await expect(card(page, 'build-edge')).toContainText(/Unreachable.*Pod unknown: 1.*no answer/);
  await card(page, 'build03').getByRole('link', { name: 'No node: 2' }).click();
  await expect(rowsOf(page, 'Oldest first')).toHaveText([/No node/, /No node/]);
});

test('a pod that has ended has one colour on the clusters page and in the list', async ({ page, demo }) => {
  await open(page, `${demo.url}/clusters`);
  await expect(card(page, 'build03').getByText(/^Testing: /)).toHaveClass(/status-running/);
  const badge = card(page, 'build04').getByText('Pod ended: 1');
  await expect(badge).toHaveClass(/status-wrong/);
  await badge.click();
  await expect(rowsOf(page, 'Oldest first').getByText('Pod ended')).toHaveClass(/status-wrong/);
});

test('the count of all other jobs has no link, since no filter lists just those', async ({ page, demo }) => {
  await open(page, `${demo.url}/clusters`);
  const others = page.getByRole('row', { name: /^all others/ });
  await expect(others.first()).toContainText(/[1-9]/);
  await expect(others.getByRole('link')).toHaveCount(0);
});
