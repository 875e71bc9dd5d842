import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, it, onTestFinished } from 'vitest';
import { MAX_STREAMS } from '@/lib/server/event-streams';
import { runBerth, scratchDir, serveBerth } from '../support/berth';
import { savedProw } from '../support/saved-prow';

const env = { NODE_OPTIONS: '--max-old-space-size=128' };
const MIB = 2 ** 20;

const gzipBomb = (start: string) =>
  Buffer.concat([gzipSync(start), ...Array(300).fill(gzipSync(Buffer.alloc(16 * MIB, 'x')))]);
const aliasBomb = Array.from(
  { length: 30 },
  (_, level) => `k${level}: &k${level} [${Array(9).fill(level ? `*k${level - 1}` : 'x')}]\n`,
).join('');

it.each([
  ['--config-path', 'a huge file', null, /32 MiB/],
  ['--config-path', 'a gzip bomb', gzipBomb('a: '), /32 MiB/],
  ['--config-path', 'an alias bomb', aliasBomb, /alias/],
  ['--config-path', 'deep nesting', `a: ${'['.repeat(100_000)}`, /nest/i],
  ['--prowjobs', 'a huge file', null, /limit of/],
  ['--prowjobs', 'a gzip bomb', gzipBomb('{"items":[{"a":"'), /limit of/],
  ['--prowjobs', 'an alias bomb', `${aliasBomb}items: *k29\n`, /alias|no valid ProwJob/],
  ['--prowjobs', 'deep nesting', `{"items":[${'['.repeat(100_000)}`, /nest/i],
])('%s refuses %s under a memory cap', async (flag, _, content, cause) => {
  const path = join(scratchDir({ hostile: content ?? '' }), 'hostile');
  if (content === null) truncateSync(path, 64 * 1024 * MIB);
  const { flags } = savedProw();
  const { code, stderr } = await runBerth(['status', ...flags.with(flags.indexOf(flag) + 1, path)], { env });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(cause) });
  expect(stderr).toContain(path);
});

it('refuses a stream past its limit and a huge query under a memory cap, and goes on answering', async () => {
  const berth = await serveBerth(savedProw().flags, { env });
  onTestFinished(berth.stop);
  const open = async () => {
    const [response] = await once(get(`${berth.url}/api/v1/events`, { agent: false }), 'response');
    return response.on('error', () => {}).resume().statusCode;
  };
  for (let opened = 0; opened < MAX_STREAMS; opened += 100) {
    expect(new Set(await Promise.all(Array.from({ length: 100 }, open)))).toEqual(new Set([200]));
  }
  expect((await berth.json('/api/v1/events')).error.code).toBe('too-many-streams');
  expect((await fetch(`${berth.url}/go?q=${'x'.repeat(20_000)}`)).status).toBe(431);
  expect((await berth.json('/api/v1/status')).waiting).toHaveLength(2);
  expect(await berth.stop()).toBe(0);
});
