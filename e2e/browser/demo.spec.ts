import {
  axeViolations,
  card,
  copySummary,
  expect,
  open,
  openTab,
  rowsOf,
  test,
  watchForReload,
} from './fixtures';

test.describe.configure({ mode: 'parallel' });

const waitingIn = async (demo, query) => (await demo.json(`/api/v1/waiting?${query}`)).items.at(-1);

for (const [look, options] of Object.entries({
  light: { colorScheme: 'light' },
  dark: { colorScheme: 'dark', timezoneId: 'Asia/Kolkata', locale: 'de-DE' },
  phone: { viewport: { width: 360, height: 740 } },
} as const)) {
  test.describe(look, () => {
    test.use(options);
    test('every page is labelled as the demo, fits the screen and passes axe', async ({ page, demo }) => {
      test.setTimeout(900_000);
      const job = await waitingIn(demo, 'queue=gpu&type=presubmit');
      const { org, repo, number } = job.pulls[0];
      const finished = (await demo.json('/api/v1/queues/gpu/history')).holds.find(({ hidden }) => !hidden);
      const limit = (await demo.json('/api/v1/limits')).items.find(({ job }) => job);
      const paths = [
        '/',
        '/?at=1h',
        '/waiting',
        '/waiting?queue=gpu&job=*e2e*&reason=que',
        '/?repo=acme/api&show=all&order=-name',
        '/running',
        '/clusters',
        '/config',
        '/queues/gpu',
        '/queues/gpu?tab=history',
        '/queues/gpu?maintenance=3h',
        '/queues/gpu?tab=config',
        `/limits/${limit.job}`,
        '/queues/lab-metal',
        `/jobs/${job.id}`,
        `/jobs/${finished.id}`,
        `/pr/${org}/${repo}/${number}`,
        '/go?q=gp',
        '/jobs/gone',
        '/nothing',
      ];
      for (const path of paths) {
        await open(page, demo.url + path);
        await expect(page.getByText('Loading…')).toHaveCount(0);
        await expect(page.getByRole('banner')).toContainText('Demo');
        expect(
          await page.evaluate(() => document.documentElement.scrollWidth - innerWidth),
          path,
        ).toBeLessThanOrEqual(0);
        const violations = await axeViolations(page);
        expect(
          violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          path,
        ).toEqual([]);
      }
    });
  });
}

test('the keyboard alone reaches an explanation, which can be copied', async ({ page, demo }) => {
  const job = await waitingIn(demo, 'queue=lab-metal');
  await open(page, demo.url);
  await page.keyboard.press('/');
  await page.keyboard.type(` https://deck.example.org/prowjob?prowjob=${job.id} `);
  await page.keyboard.press('Enter');
  await expect(page.getByTestId('sentence')).toContainText('the queue is paused');
  await expect(page.getByTestId('liveness')).toHaveText('live');
  const summary = await copySummary(page);
  expect(summary).toContain(`\`${job.job}\` has waited`);
  expect(summary).toContain(`${demo.url}/jobs/${job.id}`);
});

test('the history chart has tooltips and a table, and a click on it rewinds', async ({ page, demo }) => {
  await open(page, `${demo.url}/queues/gpu?tab=history`);
  const history = card(page, 'History');
  await history.getByText('Show as a table').first().click();
  await expect(history.getByRole('table').first().getByRole('row')).toHaveCount(97);
  await history.getByRole('slider').hover();
  await expect(page.getByRole('tooltip')).toContainText(/\d+ running and \d+ waiting/);
  await history.getByRole('slider').click();
  await expect(page.getByText('This is the past')).toBeInViewport();
  await expect(page.getByTestId('liveness')).toHaveText('past');

  await rowsOf(page, 'Waiting then').getByRole('link').first().click();
  await expect(page).toHaveURL(/\/jobs\/.*\?at=/);
  await expect(page.getByTestId('sentence')).toContainText('in line for gpu');
  await page.getByRole('button', { name: 'Back to now' }).click();
  await expect(page.getByTestId('sentence')).toContainText('It waited');
});

test('what-if resumes a paused queue, and gives the YAML', async ({ page, demo }) => {
  await open(page, `${demo.url}/queues/lab-metal?tab=plan`);
  const whatIf = card(page, 'What if');
  await expect(whatIf.getByLabel('Resume at')).toHaveValue('2');
  await expect(whatIf).toContainText(
    /2 of \d+ waiting jobs would start at once.*would clear in.*lab-metal: 2/s,
  );
  await whatIf.getByRole('slider').press('ArrowLeft');
  await expect(whatIf).toContainText('lab-metal: 1');
  await whatIf.getByRole('button', { name: 'Try capacity 3' }).click();
  await expect(whatIf).toContainText('lab-metal: 3');
  await whatIf.getByLabel('Resume at').fill('-1');
  await expect(page).toHaveURL(/\?tab=plan&capacity=-1$/);
  await page.reload();
  await expect(whatIf).toContainText(/with no limit.*lab-metal: -1/s);
});

test('config, pools and members are shown, but no hidden repository', async ({ page, demo }) => {
  await open(page, `${demo.url}/config`);
  await expect(card(page, 'Findings')).toContainText('pool-mismatch');
  await expect(rowsOf(page, 'Queues').filter({ hasText: 'aws-quota' })).toContainText(
    /\d+ leases in.*_prowconfig.yaml:\d/,
  );
  await expect(page.locator('html')).not.toContainText('embargo');
  await card(page, 'Queues').getByRole('link', { name: 'gpu', exact: true }).click();
  await openTab(page, 'Config');
  await expect(card(page, 'Members')).toContainText(/acme\/vision.*presubmit.*And 1 hidden job/);
  expect(await page.content()).not.toContain('embargo');
});

test('on a running clock, the demo changes a page without a reload', async ({ page, serve }) => {
  await open(page, `${(await serve(['--demo'])).url}/running?queue=canary`);
  const notReloaded = await watchForReload(page);
  const links = rowsOf(page, 'Oldest first').locator('a[href^="/jobs/"]');
  const shown = () => links.evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  await expect(links).not.toHaveCount(0);
  const before = await shown();
  // A canary starts every 40 seconds, at any time of day.
  await expect.poll(shown, { timeout: 90_000 }).not.toEqual(before);
  await notReloaded();
});
