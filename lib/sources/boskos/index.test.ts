import type { ServerResponse } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { startBoskos } from '@/e2e/support/boskos';
import { boskosFeed } from './index';
import { metricLoader } from './request';

const POOL = { current: { free: 1, leased: 2 }, owner: { '': 1, 'secret-job': 2 } };
const WAIT = { timeout: 20_000 };

async function follow(types: string[], { path = '', timeoutMs = 60_000 } = {}) {
  const boskos = await startBoskos({ aws: POOL, 'a&b': POOL });
  const feed = boskosFeed(metricLoader(boskos.url + path, timeoutMs), 20);
  onTestFinished(async () => (feed.stop(), boskos.stop()));
  feed.start(() => {});
  feed.follow(types);
  return { boskos, feed, state: (type: string) => expect.poll(() => feed.read().get(type), WAIT) };
}

describe('boskos', () => {
  it.each(['', '/', '/metric'])('is asked for nothing but /metric, given the path "%s"', async (path) => {
    const { boskos, state } = await follow(['a&b'], { path });
    await state('a&b').toMatchObject({
      metric: { states: POOL.current, owners: new Map([['secret-job', 2]]) },
    });
    expect(new Set(boskos.requests)).toEqual(new Set(['GET /metric']));
  });

  it.each<[string, (reply: ServerResponse) => void, RegExp]>([
    [
      'a 404',
      (reply) => reply.writeHead(404).end('secret'),
      /no resource of that type, or cannot read its storage/,
    ],
    ['a redirect', (reply) => reply.writeHead(302, { location: '/reset' }).end(), /answered HTTP 302/],
    ['broken JSON', (reply) => reply.end('{"owner": secret'), /not boskos's \/metric/],
    [
      'other JSON',
      (reply) => reply.end('{"type":"aws","current":{"free":"secret"}}'),
      /not boskos's \/metric/,
    ],
    ['an endless answer', (reply) => reply.end(Buffer.alloc(5 << 20, ' ')), /not boskos's \/metric/],
    ['a reset', (reply) => reply.destroy(), /unreachable \(ECONNRESET\)/],
  ])('drops the last counts after %s, and quotes none of it', async (_, answer, cause) => {
    const { boskos, feed, state } = await follow(['aws']);
    await state('aws').toMatchObject({ error: null, metric: { states: POOL.current } });
    boskos.pools.set('aws', answer);
    await state('aws').toEqual({ metric: null, error: expect.stringMatching(cause) });
    expect(feed.read().get('aws')!.error).not.toContain('secret');
    expect(new Set(boskos.requests)).toEqual(new Set(['GET /metric']));
  });

  it('takes the empty answer to a wrong path for no pool at all', async () => {
    const { state } = await follow(['aws'], { path: '/boskos' });
    await state('aws').toEqual({ metric: null, error: expect.stringContaining('Check --boskos-url') });
  });

  it('says that it is silent, and recovers', async () => {
    const { boskos, feed, state } = await follow([], { timeoutMs: 1000 });
    boskos.pools.set('aws', () => {});
    feed.follow(['aws']);
    await state('aws').toEqual({ metric: null, error: expect.stringContaining('no answer in 1 s') });
    boskos.pools.set('aws', POOL);
    await state('aws').toMatchObject({ error: null });
  });

  it('reads one pool while another is silent, and forgets one that the config drops', async () => {
    const { boskos, feed, state } = await follow([]);
    boskos.pools.set('slow', () => {});
    feed.follow(['slow', 'aws']);
    await state('aws').toMatchObject({ metric: { states: POOL.current } });
    expect(feed.read().get('slow')).toEqual({ metric: null, error: null });
    feed.follow(['aws']);
    expect([...feed.read().keys()]).toEqual(['aws']);
  });
});
