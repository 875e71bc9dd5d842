import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, scratchDir } from '../support/berth';
import { startDeck } from '../support/deck';
import { deckConfig } from '../support/deck-jobs';
import { nginxExamples, startNginx } from '../support/nginx';
import { configWith, savedProw, threeJobs } from '../support/saved-prow';
import { findTool } from '../support/tools';
import { card, expect, open, test, watchForReload } from './fixtures';

test.skip(!findTool('nginx'), 'nginx is missing');

const [ownHost, underPath] = nginxExamples();
let running: { stop(): unknown }[] = [];
test.afterEach(async () => {
  await Promise.all(running.map((server) => server.stop()));
  running = [];
});

test('on a host of its own, a browser carries on when one of two replicas stops', async ({ page, serve }) => {
  const { flags, configPath } = savedProw();
  const replicas = [await serve(flags), await serve(flags)];
  const nginx = await startNginx(
    ownHost,
    replicas.map(({ url }) => url),
  );
  running.push(nginx);
  await open(page, `${nginx.url}/go?q=first`);
  await expect(page).toHaveURL(`${nginx.url}/jobs/first`);
  const notReloaded = await watchForReload(page);

  writeFileSync(configPath, configWith({ gpu: 0 }));
  await expect(page.getByTestId('sentence')).toContainText('paused');
  await replicas[0].stop();
  writeFileSync(configPath, configWith({ gpu: 2 }));
  await expect(page.getByTestId('sentence')).toContainText('Nothing blocks it');
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
  await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);
  await notReloaded();
});

test("built for /berth, it works on Deck's own host", async ({ page, serve }) => {
  test.setTimeout(400_000);
  const out = join(scratchDir(), 'dist');
  const env = { ...process.env, BERTH_BASE_PATH: '/berth' };
  await promisify(execFile)('npm', ['run', 'build', '--', '--out', out], { cwd: ROOT, env });
  const { flags, configPath } = savedProw(threeJobs, configWith({ gpu: 1, 'team/aws east': 1 }));
  const berth = await serve(flags, { cli: join(out, 'berth.js') });
  const deck = await startDeck({ jobs: threeJobs, config: deckConfig({ gpu: 1 }) });
  const nginx = await startNginx(`${underPath} location / { proxy_pass ${deck.url}; }`, [berth.url]);
  running.push(deck, nginx);
  deck.setBerthUrl(`${nginx.url}/berth`);

  await page.goto(nginx.url);
  await page.getByRole('link', { name: 'Why waiting?' }).first().click();
  await expect(page.getByTestId('sentence')).toContainText('in line for gpu');
  const strays: string[] = [];
  page.on(
    'request',
    (request) => request.url().startsWith(`${nginx.url}/berth`) || strays.push(request.url()),
  );
  await expect(page.getByRole('banner')).toHaveCSS('background-color', 'rgb(63, 81, 181)');

  await page.getByRole('search').getByRole('combobox').fill('gpu');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`${nginx.url}/berth/queues/gpu`);
  await expect(page.getByTestId('liveness')).toHaveText('snapshot');
  const notReloaded = await watchForReload(page);
  writeFileSync(configPath, configWith({ gpu: 0, 'team/aws east': 1 }));
  await expect(card(page, 'Waiting')).toContainText('Queue paused');
  await page.getByRole('link', { name: 'Overview', exact: true }).click();
  await page.getByRole('button', { name: 'Show 1 idle' }).click();
  await card(page, 'Queues and limits').getByRole('link', { name: 'team/aws east' }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('team/aws east');
  await notReloaded();
  expect(strays).toEqual([]);
});
