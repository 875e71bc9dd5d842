import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { sourceDigest } from './source-digest';

// Builds dist/, which is the whole package: the command, the pages with their own Next.js, and the demo's config.

process.chdir(join(import.meta.dirname, '..'));
const STAGE = '.next/berth';
const { values: flags } = parseArgs({
  options: { 'if-changed': { type: 'boolean' }, out: { type: 'string', default: 'dist' } },
});

async function buildCommand(): Promise<void> {
  const { config } = JSON.parse(readFileSync('.next/required-server-files.json', 'utf8')) as {
    config: { basePath: string };
  };
  await build({
    entryPoints: {
      berth: 'lib/cli/main.ts',
      'history-worker': 'lib/cli/history-worker.ts',
      'simulation-worker': 'lib/cli/simulation-worker.ts',
    },
    // A native driver cannot be bundled, so it is the package's one dependency.
    external: ['libsql', 'pg-native'],
    outdir: STAGE,
    bundle: true,
    splitting: true,
    platform: 'node',
    format: 'esm',
    target: 'node20',
    minifyWhitespace: true,
    minifySyntax: true,
    logLevel: 'warning',
    define: { 'process.env.BERTH_BASE_PATH': JSON.stringify(config.basePath) },
    // Bundled CommonJS libraries still require Node's own modules.
    banner: {
      js: "import{createRequire as makeRequire}from'node:module';const require=makeRequire(import.meta.url);",
    },
  });
  const entry = join(STAGE, 'berth.js');
  writeFileSync(entry, `#!/usr/bin/env node\n${readFileSync(entry, 'utf8')}`);
  chmodSync(entry, 0o755);
}

function buildPages(): void {
  const next = createRequire(import.meta.url).resolve('next/dist/bin/next');
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  if (spawnSync(process.execPath, [next, 'build'], { stdio: ['ignore', 2, 2], env }).status !== 0)
    process.exit(1);
  rmSync(STAGE, { recursive: true, force: true });
  const web = join(STAGE, 'web');
  cpSync('.next/standalone', web, { recursive: true, dereference: true });
  cpSync('.next/static', join(web, '.next/static'), { recursive: true });
  cpSync('public', join(web, 'public'), { recursive: true });
  rmSync(join(web, 'server.js'));
  writeFileSync(join(web, 'package.json'), '{ "private": true }\n');
}

async function buildDeckExtension(): Promise<void> {
  const outfile = join(STAGE, 'web/public/deck-extension.js');
  await build({
    entryPoints: ['lib/deck-extension/main.ts'],
    outfile,
    bundle: true,
    format: 'iife',
    target: 'es2020',
  });
}

function builtDigest(): string | null {
  try {
    return readFileSync(join(flags.out, 'source-digest'), 'utf8');
  } catch {
    return null;
  }
}

const digest = sourceDigest('.', process.env.BERTH_BASE_PATH ?? '');
if (!flags['if-changed'] || builtDigest() !== digest) {
  buildPages();
  await Promise.all([buildCommand(), buildDeckExtension()]);
  cpSync('demo', join(STAGE, 'demo'), { recursive: true });
  writeFileSync(join(STAGE, 'source-digest'), digest);
  writeFileSync(join(STAGE, 'package.json'), '{ "type": "module" }\n');
  rmSync(flags.out, { recursive: true, force: true });
  cpSync(STAGE, flags.out, { recursive: true });
}
