import { card, expect, open, test } from './fixtures';

test('the Plan tab draws one readable curve, in which the size can be tried', async ({ page, demo }) => {
  await open(page, `${demo.url}/queues/gpu?tab=plan`);
  const [whatIf, size] = [card(page, 'What if'), card(page, 'Size')];
  const tryIt = size.getByRole('button', { name: /^Try \d+$/ });
  const needed = (await tryIt.innerText()).replace('Try ', '');
  await expect(page.getByRole('heading', { name: 'Waits at each capacity' })).toHaveCount(1);
  await expect(whatIf).toContainText('each higher one has the same figures');
  // One slot has waits of weeks, which must not set the scale.
  await expect(whatIf.getByRole('button', { name: 'Try capacity 1' })).toContainText(/\d+d/);
  await expect(whatIf.getByText('1h', { exact: true })).toBeVisible();
  await expect(whatIf).not.toContainText('To apply it');

  await tryIt.click();
  await expect(whatIf.getByRole('spinbutton')).toHaveValue(needed);
  await expect(whatIf.getByText(`gpu: ${needed}`)).toBeInViewport();
});

test('the Plan tab shows a past pause in the replay as configured', async ({ page, demo }) => {
  await open(page, `${demo.url}/queues/aws-quota?tab=plan`);
  const whatIf = card(page, 'What if');
  await expect(whatIf.getByRole('group', { name: 'As configured' })).toContainText('longest 4h00m');
  await expect(whatIf).toContainText('had the capacities 5 and 12 and was paused for 4h00m');
});
