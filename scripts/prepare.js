// Installs the dependencies and builds, each only if needed. Plain JavaScript, as it runs before anything is installed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

async function run(command, args, env = process.env) {
  // What these print is progress, not data, so it goes to stderr.
  const child = spawn(command, args, { stdio: ['ignore', 2, 2], env, shell: process.platform === 'win32' });
  const passOn = (signal) => child.kill(signal);
  process.on('SIGTERM', passOn);
  const [status] = await once(child, 'exit');
  process.off('SIGTERM', passOn);
  if (status !== 0) process.exit(status ?? 1);
}

function isInstalled() {
  const versionOf = (name) => {
    const file = join('node_modules', name, 'package.json');
    return existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).version;
  };
  const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(
    ([name, version]) => versionOf(name) === version,
  );
}

if (!isInstalled()) {
  // A global install from a git URL passes on settings that would send the dependencies elsewhere.
  const settings = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|location|dry_run)$/i.test(name),
  );
  await run(
    'npm',
    ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'],
    Object.fromEntries(settings),
  );
}
if (!process.argv.includes('--install-only'))
  await run(process.execPath, ['--import', 'tsx', 'scripts/build.ts', '--if-changed']);
