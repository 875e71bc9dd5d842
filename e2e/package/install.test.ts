import { execFile } from 'node:child_process';
import { cpSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { ROOT, scratchDir, serveBerth } from '../support/berth';
import { AT_DEMO_TIME } from '../support/demo';

const MINUTES = 60_000;
const UNTRACKED = new Set(['node_modules', '.next', 'dist', '.git', 'test-results']);

// Without what npm and the test runner pass down, as in a user's own shell.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_(?!config_registry)|NODE_ENV$)/.test(name)),
);
const run = (cwd, command, ...args) => promisify(execFile)(command, args, { cwd, env, maxBuffer: 1e8 });

async function expectToServeTheDemo(cli) {
  const berth = await serveBerth([], { cli, cwd: scratchDir(), env: AT_DEMO_TIME });
  onTestFinished(berth.stop);
  const html = await (await fetch(`${berth.url}/queues/gpu`)).text();
  expect(html).toMatch(/Demo<span>: simulated Prow/);
  const assets = [...html.matchAll(/(?:src|href)="(\/[^"]+\.(?:js|css|svg))"/g)].map(([, path]) => path);
  expect(assets.join()).toMatch(/\.css.*\.js/);
  for (const path of [...assets, '/deck-extension.js'])
    expect((await fetch(berth.url + path)).status, path).toBe(200);
  await expect
    .poll(async () => (await berth.json('/api/v1/config')).findingsTotal, { timeout: 2 * MINUTES })
    .toBeGreaterThan(0);
  // The demo's changes come out of SQLite, whose driver the install has to bring along.
  await expect
    .poll(async () => (await berth.json('/api/v1/changes')).total, { timeout: 2 * MINUTES })
    .toBeGreaterThan(0);
}

it(
  'installs from a small tarball, with no compiler and no install script',
  { timeout: 10 * MINUTES },
  async () => {
    const [packed, prefix] = [scratchDir(), scratchDir()];
    await run(ROOT, 'npm', 'pack', '--pack-destination', packed);
    const tarball = join(packed, readdirSync(packed)[0]);
    expect(statSync(tarball).size).toBeLessThan(6e6);
    await run(
      prefix,
      'npm',
      'install',
      '--global',
      '--prefer-offline',
      '--ignore-scripts',
      '--prefix',
      prefix,
      tarball,
    );
    await expectToServeTheDemo(join(prefix, 'bin/berth'));
  },
);

it('installs from a git URL', { timeout: 20 * MINUTES }, async () => {
  const [repository, prefix] = [scratchDir(), scratchDir()];
  cpSync(ROOT, repository, { recursive: true, filter: (path) => !UNTRACKED.has(basename(path)) });
  const git = (...args) =>
    run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.org', ...args);
  await git('init', '--quiet');
  await git('add', '.');
  await git('commit', '--quiet', '--no-gpg-sign', '--message', 'Copy the checkout');
  await run(
    prefix,
    'npm',
    'install',
    '--global',
    '--install-links',
    '--prefix',
    prefix,
    `git+file://${repository}`,
  );
  await expectToServeTheDemo(join(prefix, 'bin/berth'));
});
