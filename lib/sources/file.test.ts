import { spawnSync } from 'node:child_process';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { dump } from 'js-yaml';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROOT, scratchDir } from '@/e2e/support/berth';
import { prowJob } from '@/e2e/support/deck-jobs';
import { InputError } from '@/lib/domain/input-error';
import { collectJobs } from '@/lib/testing/collect-jobs';
import { fileSource } from './file';
import { MIB } from './list/limits';

const saved = (content) => join(scratchDir({ 'jobs.json': content }), 'jobs.json');

async function read(path) {
  const source = await fileSource(path);
  return { jobs: collectJobs(source)(), ...source.status() };
}

it('is observed at its newest timestamp, and never stale', async () => {
  const pendingTime = '2026-12-01T11:30:00Z';
  const source = await fileSource(saved(JSON.stringify([prowJob('a', { status: { pendingTime } })])));
  expect(source).toMatchObject({ kind: 'file', label: 'jobs.json' });
  expect(source.status()).toMatchObject({
    partial: false,
    observedAt: Date.parse(pendingTime),
    stale: false,
    error: null,
  });
});

it('has no time when the list is empty', async () => {
  expect(await read(saved('[]'))).toMatchObject({ jobs: [], observedAt: null });
});

it.each([
  ['no such file or directory', () => join(scratchDir(), 'absent')],
  ['it is a directory', () => scratchDir()],
  ['it is empty', () => saved('')],
])('names the file and the cause: %s', async (cause, pathOf) => {
  const path = pathOf();
  await expect(fileSource(path)).rejects.toEqual(
    new InputError(`Cannot read ProwJobs from ${path}: ${cause}.`),
  );
});

it('refuses an oversized file without reading it', async () => {
  const path = saved('');
  truncateSync(path, 4096 * MIB + 1);
  await expect(fileSource(path)).rejects.toThrow('larger than the limit of 4 GiB');
});

describe('on standard input, in a heap of 64 MB', () => {
  const outfile = join(scratchDir(), 'read.mjs');
  beforeAll(() => {
    const contents = `import { fileSource } from './lib/sources/file';
      import { collectJobs } from './lib/testing/collect-jobs';
      console.log(await fileSource('-').then((source) => collectJobs(source)().length + ' jobs', String));`;
    buildSync({
      stdin: { contents, resolveDir: ROOT },
      bundle: true,
      platform: 'node',
      format: 'esm',
      outfile,
    });
  });
  const run = (input) =>
    spawnSync(process.execPath, ['--max-old-space-size=64', outfile], { input, encoding: 'utf8' }).stdout;
  /** Gzip members in a row are one stream, which makes a gigabyte cheap to build. */
  const bomb = (start, filler) =>
    Buffer.concat([gzipSync(start), ...Array(1024).fill(gzipSync(filler.repeat(MIB / filler.length)))]);
  const laughs = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n');

  it.each([
    ['an endless JSON string', () => bomb('{"items":["', 'a'), 'limit of 4 MiB'],
    ['endless space', () => bomb('{"items":[]}', ' '), 'limit of 4 MiB'],
    ['endless items', () => bomb('{"items":[', '{},'), 'limit of 1,000,000 items'],
    ['endless JSON nesting', () => bomb('', '['), 'limit of 100 levels'],
    ['an endless YAML line', () => bomb('items: ', 'a'), 'limit of 4 MiB'],
    ['an endless YAML item', () => bomb('items:\n- a:\n', '  - bcd\n'), 'limit of 4 MiB'],
    ['endless blank lines', () => bomb('', '\n'), 'limit of 4 MiB'],
    ['dense YAML', () => `- [${'a,'.repeat(MIB)}]`, 'limit of 500,000 YAML entries'],
    ['deep YAML', () => '- '.repeat(10_000), 'limit of 100 levels'],
    ['too many aliases', () => `- &a a\n${'- *a\n'.repeat(10_001)}`, 'limit of 10,000 YAML aliases'],
    ['aliases that double', () => `a0: &a0 a\n${laughs}`, 'expand past the limit of 16 MiB'],
    ['an alias inside itself', () => '&a [*a]', 'expand past the limit of 16 MiB'],
  ])('refuses %s', (_, input, limit) => {
    expect(run(input())).toMatch(new RegExp(`^InputError: .*standard input.*${limit}`));
  });

  it.each([
    ['JSON', JSON.stringify],
    ['YAML', (job) => dump([job])],
  ])('reads 64 MB of %s, so no job keeps its source text', (_, write) => {
    const job = write(prowJob('NUMBER-long-enough-to-be-a-slice', { spec: { pad: 'x'.repeat(MIB / 8) } }));
    const jobs = Array.from({ length: 512 }, (_, index) => job.replaceAll('NUMBER', index));
    expect(run(jobs.join(''))).toBe('512 jobs\n');
  });
});

const real = process.env.BERTH_REAL_DATA;
describe.skipIf(!real)('real files', () => {
  it("reads a reply of OpenShift's Deck", async () => {
    expect(await read(join(real, 'deck/prowjobs.js'))).toMatchObject({
      jobs: [
        { state: 'pending', cluster: 'build01', maxConcurrency: 1 },
        { state: 'success', refs: [{ repo: 'oadp-operator', pulls: [{ number: 560 }] }] },
      ],
      warnings: [],
    });
  });

  it("reads pj-rehearse's output, whose jobs share one name", async () => {
    const { jobs, warnings } = await read(join(real, 'rehearsals/prowjobs.yaml'));
    expect(new Set(jobs.filter((job) => job.rehearsal).map((job) => job.id)).size).toBe(20);
    expect(warnings).toEqual([expect.stringContaining('19 ProwJobs')]);
  });
});
