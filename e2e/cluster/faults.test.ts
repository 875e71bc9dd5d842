import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DEFAULT_WATCH_SETTINGS } from '@/lib/sources/cluster/settings';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { eventually, scratchDir } from '../support/berth';
import type { Exchange } from '../support/proxy';
import { idsOf, QUICK, READ_JOBS, stage } from './follow';

const isContinued = ({ url }: Exchange) => url.searchParams.has('continue');

/** Has the real server refuse a watch, by asking for history from before the CRD existed. */
function expireWatch(exchange: Exchange) {
  if (exchange.isWatch) exchange.url.searchParams.set('resourceVersion', '1');
  exchange.forward();
}

describe.skipIf(clusterToolsMissing)('a cluster source under faults', () => {
  let cluster: TestCluster;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  it('keeps its jobs through a restart of the API server, and then follows again', async () => {
    const { watch, create } = await stage(cluster);
    const source = watch({ kubeconfig: cluster.kubeconfig });
    await source.until((state) => state.jobs);
    await cluster.restart(async () => {
      const state = await source.until(({ error }) => error?.includes('ECONNREFUSED'));
      expect(state.stale).toBe(true);
      expect(idsOf(state)).toBe('a b c');
    });
    await source.expectRecovery();
    await create('d');
    await source.until((state) => idsOf(state) === 'a b c d');
  });

  it('is stale within 30 s of a silent stall, at the real timings', async () => {
    const { watch, proxy, create } = await stage(cluster);
    const source = watch({ settings: DEFAULT_WATCH_SETTINGS });
    await source.live();
    proxy.stall();
    const stalledAt = Date.now();
    await create('d');
    const state = await source.until(({ stale }) => stale);
    expect(Date.now() - stalledAt).toBeLessThan(30_000);
    expect(state.error).toContain('unreachable (no answer for 15 s)');
    expect(state.observedAt).toBeLessThanOrEqual(stalledAt);
    expect(idsOf(state)).toBe('a b c');
  });

  it('recovers from a silent stall although the stalled connections never close', async () => {
    const { watch, proxy, create } = await stage(cluster);
    const source = watch();
    await source.live();
    proxy.stall();
    await create('d');
    await source.until(({ stale }) => stale);
    proxy.heal();
    await source.expectRecovery();
  });

  it.each([
    ['reset', ({ response }: Exchange) => response.destroy()],
    ['ended cleanly', ({ response }: Exchange) => response.end()],
  ])('loses nothing when the stream is %s in the middle of an event', async (_, finish) => {
    const { watch, proxy, create } = await stage(cluster);
    const source = watch();
    await source.live();
    proxy.onData = (chunk, exchange) => {
      const { response, isWatch } = exchange;
      if (response.writableEnded) return;
      if (!chunk) response.end();
      else if (isWatch) response.write(chunk.subarray(0, chunk.length >> 1), () => finish(exchange));
      else response.write(chunk);
    };
    await create('d');
    expect(await source.until(({ stale }) => stale)).toMatchObject({ jobs: { length: 3 }, warnings: [] });
    proxy.heal();
    await source.expectRecovery();
  });

  it('sees jobs that were deleted, or recreated under the same name, during an outage', async () => {
    const { watch, proxy, create, namespace } = await stage(cluster);
    const source = watch();
    await source.live();
    proxy.cut();
    await Promise.all([cluster.deleteJob('a', namespace), cluster.deleteJob('b', namespace)]);
    await create('b', 'another-job');
    await source.until(({ stale }) => stale);
    proxy.heal();
    await source.expectRecovery();
    expect(proxy.exchanges.filter(isContinued), 'it resumes without a second list').toHaveLength(1);
  });

  it('lists again after 410 on a watch, and never shows half a cluster', async () => {
    const { watch, proxy, create, namespace } = await stage(cluster);
    const source = watch();
    await source.live();
    const untouched = source.feed.read().jobs!.find((job) => job.id === 'c');
    proxy.cut();
    await Promise.all([cluster.deleteJob('a', namespace), cluster.deleteJob('b', namespace)]);
    await Promise.all([create('b', 'another-job'), create('d'), create('e')]);

    const held: Exchange[] = [];
    proxy.onRequest = (exchange) => (isContinued(exchange) ? held.push(exchange) : expireWatch(exchange));
    await eventually(() => held.length > 0);
    expect(idsOf(await source.until(({ stale }) => stale))).toBe('a b c');
    proxy.heal();
    held[0]!.forward();

    await source.expectRecovery();
    expect(new Set(source.announced.map(idsOf))).toEqual(new Set(['a b c', 'b c d e']));
    expect(source.feed.read().jobs!.find((job) => job.id === 'c')).toBe(untouched);
  });

  it('starts the list again after 410 on a continue token', async () => {
    const { watch, proxy, namespace } = await stage(cluster);
    await cluster.compact();
    proxy.onRequest = async (exchange) => {
      if (isContinued(exchange)) {
        proxy.heal();
        await cluster.deleteJob('a', namespace);
        const query = exchange.url.searchParams;
        const token = JSON.parse(Buffer.from(query.get('continue')!, 'base64url').toString());
        query.set('continue', Buffer.from(JSON.stringify({ ...token, rv: 2 })).toString('base64url'));
      }
      exchange.forward();
    };
    const source = watch({ settings: { ...QUICK, graceMs: 5000 } });
    await source.expectRecovery();
    expect(proxy.exchanges.find(isContinued)?.status).toBe(410);
    expect(source.announced.map(idsOf)).toEqual(['b c']);
  });

  it('waits as long as a 429 asks', async () => {
    const { watch, proxy, create } = await stage(cluster);
    const source = watch();
    await source.live();
    const refused: Exchange[] = [];
    proxy.cut((exchange) => {
      refused.push(exchange);
      exchange.response.writeHead(429, { 'Retry-After': '2' }).end();
    });
    await create('d');
    await source.until(({ stale, error }) => stale && error?.includes('429 Too Many Requests'));
    proxy.heal();
    await source.expectRecovery();
    const last = refused.at(-1)!;
    expect(proxy.exchanges[proxy.exchanges.indexOf(last) + 1]!.at - last.at).toBeGreaterThan(1950);
  });

  it('takes up a rotated token file', async () => {
    const { watch, proxy, create, account } = await stage(cluster);
    const { token, allow } = await account('reader');
    await allow(READ_JOBS);
    const tokenFile = join(scratchDir({ token: `${cluster.adminToken}\n` }), 'token');
    const source = watch({ kubeconfig: cluster.kubeconfigFor({ server: proxy.url, user: { tokenFile } }) });
    await source.live();
    writeFileSync(tokenFile, 'an-expired-token');
    await source.until(({ stale, error }) => stale && error?.includes('401 Unauthorized'));
    await create('d');
    writeFileSync(tokenFile, token);
    await source.expectRecovery();
  });

  it('says that permission is lost, and recovers when it is restored', async () => {
    const { watch, proxy, create, account } = await stage(cluster);
    const { token, allow } = await account('reader');
    await allow(READ_JOBS);
    const source = watch({ kubeconfig: cluster.kubeconfigFor({ server: proxy.url, user: { token } }) });
    await source.live();
    await allow();
    await source.until(({ stale, error }) => stale && error?.includes('403 Forbidden'));
    await create('d');
    await allow(READ_JOBS);
    await source.expectRecovery();
  });

  it.each([
    [
      'ends at once',
      (exchange: Exchange) => (exchange.isWatch ? exchange.response.end() : exchange.forward()),
    ],
    ['is refused with 410', expireWatch],
  ])('backs off when every watch %s', async (_, onRequest) => {
    const { watch, proxy } = await stage(cluster);
    proxy.onRequest = onRequest;
    watch({ settings: { ...QUICK, maxRetryMs: 10_000 } });
    const watches = () => proxy.exchanges.filter(({ isWatch }) => isWatch);
    await eventually(() => watches().length >= 2);
    await sleep(1500);
    expect(watches().length).toBeLessThanOrEqual(7);
  });
});
