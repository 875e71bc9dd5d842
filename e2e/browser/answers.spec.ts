import { writeFileSync } from 'node:fs';
import { startDeck } from '../support/deck';
import { deckConfig, prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';
import { card, copySummary, expect, open, rowsOf, test, withPlainEvents } from './fixtures';

const refs = (pull) => ({ org: 'acme', repo: 'lab', pulls: [{ number: 12, author: 'dev', ...pull }] });

test('a copied summary has the pull request, author and holders, and keeps text as text', async ({
  page,
  serve,
}) => {
  const link = 'https://github.com/acme/lab/pull/12';
  const holder = prowJob('holder', {
    spec: { job: '@here_e2e', refs: refs({ number: 7, author: 'ana' }) },
    status: { state: 'pending', pendingTime: at('11:00') },
  });
  const mine = prowJob('mine', {
    metadata: { creationTimestamp: at('11:05') },
    spec: { job: 'e2e_gpu_test', refs: refs({ author: 'dev_1', link }) },
  });
  const berth = await serve(savedProw([holder, mine, threeJobs[2]]).flags);
  await open(page, `${berth.url}/jobs/mine?at=2m`);
  const summary = await copySummary(page);
  expect(summary).toMatch(/^`e2e_gpu_test` had waited 3m.* \(`queue-full`\)\n- Note: This is the past\./);
  expect(summary).toContain('- Slots held by `@here_e2e` (`acme/lab#7` by `ana`).\n');
  expect(summary).toContain(`- Pull request \`acme/lab#12\` by \`dev_1\`: ${link}\n`);
  expect(summary).toContain(
    `- As of 2026-12-01 11:08:00 UTC: ${berth.url}/jobs/mine?at=2026-12-01T11%3A08%3A00Z`,
  );
  expect(summary.replace(/`[^`]+`/g, '')).not.toMatch(/[\\@_#]/);
});

test('a copied summary says that the view is partial, and when it is stale', async ({ page, serve }) => {
  const deck = await startDeck({ jobs: threeJobs, config: deckConfig({ gpu: 1 }) });
  try {
    await withPlainEvents(page);
    await open(page, `${(await serve(['--from-deck', deck.url])).url}/jobs/first`);
    expect(await copySummary(page)).toContain('Note: Partial view.');
    await page.route('**/api/v1/jobs/first', async (route) => {
      const answer = await (await route.fetch()).json();
      await route.fulfill({ json: { ...answer, source: { ...answer.source, stale: true } } });
    });
    await expect(page.getByTestId('liveness')).toHaveText('stale', { timeout: 40_000 });
    expect(await copySummary(page)).toMatch(/Note: The data is stale\..*Note: Partial view\./s);
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  } finally {
    await deck.stop();
  }
});

const pushed = savedProw([
  threeJobs[0],
  prowJob('old', {
    metadata: { creationTimestamp: at('11:05') },
    spec: { job: 'e2e', refs: refs({ sha: 'a1b2c3d4'.repeat(5) }) },
    status: { state: 'aborted', completionTime: at('11:10'), description: 'Aborted by trigger plugin.' },
  }),
  prowJob('new', {
    metadata: { creationTimestamp: at('11:10') },
    spec: { job: 'e2e', refs: refs({ sha: 'e5f6a7b8'.repeat(5) }) },
  }),
]);

test("a pull request's earlier runs fold away, under the server's advice", async ({ page, serve }) => {
  const berth = await serve(pushed.flags);
  await open(page, `${berth.url}/pr/acme/lab/12`);
  const { advice } = await berth.json('/api/v1/pr/acme/lab/12');
  await expect(page.getByRole('note').filter({ hasText: '/test' })).toHaveText(advice.join(' '));
  await expect(rowsOf(page, 'Jobs').filter({ visible: true })).toHaveText([/e2e.*Queue full/, /job-holder/]);
  await page.getByText('1 earlier run').click();
  const earlier = page.getByRole('table', { name: 'Earlier runs' });
  await expect(earlier).toContainText(/e2e.*Aborted/);
  await expect(earlier.locator('time')).toHaveAttribute('datetime', at('11:05'));
});

test('a what-if says when the lease pool is the limit', async ({ page, demo }) => {
  const { pools } = await demo.json('/api/v1/queues/aws-quota');
  await open(page, `${demo.url}/queues/aws-quota?capacity=${pools[0].size + 9}`);
  await expect(card(page, 'What if').getByRole('note').filter({ hasText: 'lease' })).toBeInViewport();
});

test("a search that finds nothing gives the server's explanation", async ({ page, serve }) => {
  const berth = await serve(savedProw().flags);
  const { explanation } = await berth.json('/api/v1/lookup?q=acme/lab%2399');
  await open(page, `${berth.url}/go?q=acme/lab%2399`);
  await expect(page.getByRole('note')).toHaveText(explanation);
});

test("a pause's comment is shown on the overview", async ({ page, serve }) => {
  const config =
    'prowjob_namespace: ci\nplank:\n  job_queue_capacities:\n    # Rack move until Friday\n    gpu: 0\n';
  await open(page, (await serve(savedProw(threeJobs, config).flags)).url);
  await expect(card(page, 'Needs attention')).toContainText(/gpu is paused.*Rack move until Friday/);
});

test('an aborted run links to its replacement, and an earlier run shows its commit', async ({
  page,
  serve,
}) => {
  const berth = await serve(pushed.flags);
  await open(page, `${berth.url}/pr/acme/lab/12`);
  await page.getByText('1 earlier run').click();
  const earlier = page.getByRole('table', { name: 'Earlier runs' });
  await expect(earlier.getByText('a1b2c3d', { exact: true })).toBeVisible();
  await earlier.getByRole('link', { name: 'e2e' }).click();
  await page.getByRole('link', { name: 'Go to the newer run' }).click();
  await expect(page).toHaveURL(`${berth.url}/jobs/new`);
});

test('a Deck link with an author opens the filtered list, at the time being viewed', async ({
  page,
  serve,
}) => {
  const berth = await serve(savedProw().flags);
  await open(page, `${berth.url}/go?q=${encodeURIComponent('https://deck.example.org/?author=dev')}&at=2m`);
  await expect(page).toHaveURL(`${berth.url}/waiting?author=dev&at=2m`);
  await expect(page.getByLabel('Filter by author')).toHaveValue('dev');
  await expect(rowsOf(page, 'Oldest first')).toHaveText([/job-first/]);
});

test('a capacity that Plank has rejected is shown beside the one in force', async ({ page, serve }) => {
  const { flags, dir, configPath } = savedProw(threeJobs, configWith({ gpu: 1 }), {
    'jobs/a.yaml': 'periodics: []\n',
  });
  const berth = await serve([...flags, '--job-config-path', `${dir}/jobs`]);
  await expect.poll(async () => (await berth.json('/api/v1/config')).jobTree).toBe('loaded');
  writeFileSync(`${dir}/jobs/a.yaml`, 'periodics: [\n');
  writeFileSync(configPath, configWith({ gpu: 5 }));
  for (const [path, name, expected] of [
    ['/', 'Queues and limits', /1of 1.*5 is not in force/],
    ['/config', 'Queues', /1 5 is not in force/],
    ['/queues/gpu?tab=plan', 'What if', /Currently 1 5 is not in force/],
  ] as const) {
    await open(page, berth.url + path);
    await expect(card(page, name)).toContainText(expected);
  }
});
