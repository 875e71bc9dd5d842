import { prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw } from '../support/saved-prow';
import { card, expect, open, openTab, rowsOf, test } from './fixtures';

const job = (name, queue, repo, author, number, spec = {}) =>
  prowJob(name, {
    metadata: { creationTimestamp: at(`11:${number}`) },
    spec: {
      job: name,
      job_queue_name: queue,
      refs: { org: 'acme', repo, pulls: [{ author, number }] },
      ...spec,
    },
  });

const mixed = savedProw(
  [
    job('pull-e2e-gpu', 'gpu', 'api', 'ana', 12),
    job('pull-unit', 'gpu', 'api', 'bo', 13),
    job('pull-E2E-arm', 'arm', 'web', 'ana', 14, { cluster: 'build02' }),
  ],
  configWith({ gpu: 0 }),
);

test('typed text matches parts in any case, and Deck’s parameters stay exact', async ({ page, serve }) => {
  const berth = await serve(mixed.flags);
  await open(page, `${berth.url}/waiting`);
  const rows = rowsOf(page, 'Oldest first');
  for (const [text, expected] of [
    ['e2e', [/e2e-gpu/, /E2E-arm/]],
    ['#13', [/pull-unit/]],
    ['*E2E*', [/e2e-gpu/, /E2E-arm/]],
    ['ANA web', [/E2E-arm/]],
  ] as const) {
    await page.getByLabel('Filter jobs').fill(text);
    await expect(rows).toHaveText([...expected]);
    expect(new URL(page.url()).searchParams.get('find')).toBe(text);
  }

  await open(page, `${berth.url}/waiting?job=e2e&pull=12`);
  await expect(card(page, 'Oldest first')).toContainText('No job matches these filters.');
  await page.getByRole('button', { name: 'Remove filter Job: e2e' }).click();
  await expect(page).toHaveURL(/\?pull=12$/);
  await expect(rows).toHaveText([/e2e-gpu/]);
});

test('pickers and reason chips count under the other filters, and follow Back', async ({ page, serve }) => {
  await open(page, `${(await serve(mixed.flags)).url}/waiting`);
  const options = (name) => page.getByLabel(`Filter by ${name}`).getByRole('option');
  const reasons = page.getByRole('group', { name: 'Filter by reason' }).getByRole('button');
  await expect(options('queue')).toHaveText(['Any queue', 'gpu (2)', 'arm (1)']);
  await expect(reasons).toHaveText(['Queue undefined 1', 'Queue paused 2']);

  await page.getByLabel('Filter by author').selectOption('bo');
  await expect(options('queue')).toHaveText(['Any queue', 'gpu (1)']);
  await expect(options('author')).toHaveText(['Any author', 'ana (2)', 'bo (1)']);
  await expect(reasons).toHaveText(['Queue paused 1']);
  await page.getByLabel('Filter jobs').fill('arm');
  await expect(rowsOf(page, 'Oldest first')).toHaveCount(0);

  await page.goBack();
  await expect(page.getByLabel('Filter jobs')).toBeFocused();
  await expect(page.getByLabel('Filter jobs')).toHaveValue('');
  await expect(rowsOf(page, 'Oldest first')).toHaveText([/pull-unit/]);
  await page.goBack();
  await expect(page.getByLabel('Filter by author')).toHaveValue('');
  await expect(rowsOf(page, 'Oldest first')).toHaveCount(3);
});

test('typing makes one entry for Back, however slow the machine', async ({ page, serve }) => {
  const berth = await serve(mixed.flags);
  await page.addInitScript(() => {
    // A busy machine runs timers that were set together far apart.
    const { setTimeout: original } = window;
    const state = Object.assign(window, { debounces: 0 });
    const slowly = (run, delay, ...rest) => {
      if (delay !== 250) return original(run, delay, ...rest);
      const slowed = delay + 400 * state.debounces++;
      original(() => state.debounces--, slowed + 300);
      return original(run, slowed);
    };
    Object.assign(window, { setTimeout: slowly });
  });
  for (const [path, label] of [
    ['/waiting', 'Filter jobs'],
    ['/waiting?offset=1', 'Filter jobs'],
    ['/', 'Filter queues and limits'],
  ]) {
    await open(page, berth.url + path);
    await page.getByLabel(label).fill('arm');
    await expect(page).toHaveURL(/\?(find|line)=arm$/);
    await expect.poll(() => page.evaluate(() => (window as any).debounces)).toBe(0);
    await page.goBack();
    await expect(page).toHaveURL(berth.url + path);
    await expect(page.getByLabel(label)).toHaveValue('');
  }
});

test('a bad parameter keeps the page, and says what is wrong', async ({ page, serve }) => {
  const berth = await serve(mixed.flags);
  const alerts = page.getByRole('main').getByRole('alert');
  for (const bad of ['reason=queue-pau', 'offset=-1', 'limit=many', 'at=noon']) {
    await open(page, `${berth.url}/waiting?queue=gpu&${bad}`);
    await expect(alerts).toHaveText([new RegExp(`${bad} in the address is ignored.*must be`)]);
    await expect(rowsOf(page, 'Oldest first')).toHaveCount(2);
    await expect(page.getByTestId('liveness')).toHaveText('snapshot');
    await page.getByRole('button', { name: 'Remove it' }).click();
    await expect(page).toHaveURL(/\?queue=gpu$/);
    await expect(alerts).toHaveCount(0);
  }
  await open(page, `${berth.url}/?at=noon`);
  await expect(alerts).toContainText(['such as 2026-12-01T12:00:00Z']);
  await open(page, `${berth.url}/queues/gpu?hours=soon`);
  await expect(alerts).toHaveText([/hours=soon in the address is ignored/]);
  await open(page, `${berth.url}/queues/gpu?capacity=2.5&maintenance=noon`);
  await expect(alerts).toHaveText([/whole number.*“2.5” is ignored/]);
  await expect(card(page, 'Maintenance')).toContainText('maintenance must be a time with its zone');
});

test('paging brings the top of the list into view, and members are paged in the URL', async ({
  page,
  serve,
}) => {
  const names = Array.from({ length: 250 }, (_, index) => `n${1000 + index}`);
  const periodics = names.map((name) => ({ name, interval: '1h', job_queue_name: 'gpu' }));
  const { flags, dir } = savedProw(
    names.map((name) => prowJob(name)),
    configWith({ gpu: 0 }),
    {
      'jobs/periodics.yaml': JSON.stringify({ periodics }),
    },
  );
  const berth = await serve([...flags, '--job-config-path', `${dir}/jobs`]);
  await open(page, `${berth.url}/waiting`);
  await page.getByRole('button', { name: 'Next page' }).last().click();
  await expect(rowsOf(page, 'Oldest first').first()).toContainText('n1100');
  await expect(rowsOf(page, 'Oldest first').first()).toBeInViewport();

  await open(page, `${berth.url}/queues/gpu?tab=config`);
  const members = card(page, 'Members');
  await members.getByRole('button', { name: 'Next page' }).click();
  await expect(page).toHaveURL(/\?tab=config&membersOffset=100$/);
  await expect(members.getByText('n1100')).toBeInViewport();
  await page.reload();
  await expect(members).toContainText('101–200 of 250');
});

test('a what-if link opens at the what-if, whose controls follow Back', async ({ page, demo }) => {
  await open(page, `${demo.url}/queues/gpu?capacity=7`);
  const whatIf = card(page, 'What if');
  await expect(whatIf.getByText('at capacity 7')).toBeInViewport();

  await whatIf.getByRole('spinbutton').fill('9');
  await expect(page).toHaveURL(/capacity=9$/);
  await openTab(page, 'History');
  await page.getByRole('button', { name: '6h' }).click();
  await expect(page).toHaveURL(/hours=6$/);
  await page.goBack();
  await expect(page.getByRole('button', { name: 'All', exact: true })).toHaveAttribute(
    'aria-pressed',
    'true',
  );
  await page.goBack();
  await expect(whatIf.getByRole('spinbutton')).toHaveValue('9');
  await page.goBack();
  await expect(whatIf.getByRole('spinbutton')).toHaveValue('7');
  await expect(whatIf.getByRole('slider')).toHaveValue('7');
  await expect(whatIf).toContainText('gpu: 7');
});

test('the capacity slider has a steady range, and no limit is a choice of its own', async ({
  page,
  serve,
}) => {
  await open(page, `${(await serve(savedProw().flags)).url}/queues/gpu?capacity=40`);
  const whatIf = card(page, 'What if');
  const slider = whatIf.getByRole('slider');
  await slider.press('ArrowLeft');
  await slider.press('ArrowLeft');
  await expect(whatIf).toContainText('gpu: 38');
  await expect(slider).toHaveAttribute('max', '40');

  await whatIf.getByRole('spinbutton').fill('1e2');
  await expect(whatIf).toContainText('gpu: 100');
  await whatIf.getByLabel('No limit').check();
  await expect(whatIf).toContainText('gpu: -1');
  await expect(slider).toBeDisabled();
  await expect(slider).toHaveValue('100');
  await whatIf.getByLabel('No limit').uncheck();
  await expect(slider).toHaveValue('1');
});
