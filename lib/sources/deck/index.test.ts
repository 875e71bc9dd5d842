import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { eventually, scratchDir } from '@/e2e/support/berth';
import { startDeck } from '@/e2e/support/deck';
import { deckConfig, prowJob } from '@/e2e/support/deck-jobs';
import { HOUR, MINUTE, toTimestamp } from '@/lib/domain/time';
import { collectJobs } from '@/lib/testing/collect-jobs';
import { deckFeeds } from '.';
import { TIMING } from './timing';

const QUICK = { ...TIMING, jobsEveryMs: 30, configEveryMs: HOUR, firstRetryMs: 10, maxRetryMs: 20 };
const JOBS = [prowJob('a'), prowJob('b')];

async function setUp({
  jobs = JOBS,
  fault = null,
  timing = {},
  urlOf = (url) => url,
  tokenFile = undefined,
} = {}) {
  const deck = await startDeck({ jobs, config: deckConfig({ gpu: 1 }) });
  deck.setFault(fault);
  const { source, config } = deckFeeds({ url: urlOf(deck.url), tokenFile }, { ...QUICK, ...timing });
  // Only what was announced, so every test also checks the events.
  const seen = { jobs: { jobs: null, ...source.status() }, config: config.read() };
  const events = [];
  collectJobs(source, (event, jobs) => {
    events.push(event);
    seen.jobs = { jobs: jobs(), ...source.status() };
  });
  config.start(() => (seen.config = config.read()));
  onTestFinished(() => (source.stop(), config.stop(), deck.stop()));
  const asked = (path) => deck.requests.filter((request) => request.path.endsWith(path));
  const morePolls = (from = asked('/prowjobs.js').length) =>
    eventually(() => asked('/prowjobs.js').length > from + 2);
  const loaded = () => eventually(() => seen.jobs.jobs && seen.config.config);
  return { deck, source, seen, events, asked, morePolls, loaded };
}

it('reads a partial view under a path prefix, asking for little', async () => {
  const { deck, source, seen, asked, loaded, morePolls } = await setUp({ urlOf: (url) => `${url}/deck/` });
  await loaded();
  await morePolls();
  expect(source).toMatchObject({ kind: 'deck', label: new URL(deck.url).host });
  expect(seen.jobs).toMatchObject({
    jobs: [{ id: 'a' }, { id: 'b' }],
    partial: true,
    error: null,
    warnings: [],
  });
  expect(asked('/deck/prowjobs.js')[0]).toMatchObject({
    query: '?omit=annotations,pod_spec',
    headers: { 'accept-encoding': 'gzip' },
  });
  expect(asked('/deck/config')).toHaveLength(1);
});

it('keeps the objects of whatever has not changed', async () => {
  const { deck, source, seen, events, asked, loaded, morePolls } = await setUp({
    timing: { configEveryMs: 10 },
  });
  await loaded();
  const [{ jobs, observedAt }, { config }] = [seen.jobs, seen.config];
  const changes = () => events.filter(({ type }) => type !== 'status');
  deck.setJobs(JOBS.toReversed());
  await morePolls();
  await eventually(() => asked('/config').length > 2);
  expect(changes()).toEqual([{ type: 'relisted', jobs }]);
  expect(source.status().observedAt).toBeGreaterThan(observedAt);
  expect(seen.config.config).toBe(config);

  deck.setJobs([JOBS[0], prowJob('b', { status: { state: 'pending' } })]);
  await eventually(() => seen.jobs.jobs[1].state === 'pending');
  expect(seen.jobs.jobs[0]).toBe(jobs[0]);
  deck.setJobs([JOBS[0], prowJob('c')]);
  await eventually(() => seen.jobs.jobs[1]?.id === 'c');
  expect(changes().slice(1)).toMatchObject([
    { type: 'updated', job: { id: 'b' } },
    { type: 'removed', id: 'b' },
    { type: 'added', job: { id: 'c' } },
  ]);
});

it('looks up a new queue at once, and an undefined one only once', async () => {
  const { deck, seen, asked, loaded, morePolls } = await setUp();
  await loaded();
  deck.setConfig(deckConfig({ gpu: 1, arm: 3 }));
  deck.setJobs(['arm', 'typo'].map((queue) => prowJob(queue, { spec: { job_queue_name: queue } })));
  await eventually(() => seen.config.config.queues.has('arm'));
  await morePolls();
  expect(asked('/config')).toHaveLength(2);
});

const answer =
  (status, body = '', headers = {}) =>
  (_, response) =>
    response.writeHead(status, headers).end(body);

describe.each([
  ['{}', answer(200, '{}'), 'only {}'],
  ['a login page', answer(200, '<html>Sign in</html>'), 'HTML page'],
  ['a redirect', answer(302, '', { location: '/login?state=secret' }), 'follows no redirect'],
  ['403', answer(403, 'secret'), '403 Forbidden. If Deck is behind a login'],
  ['503', answer(503), '503 Service Unavailable'],
  ['half a list', answer(200, '{"items":[{"secret"'), 'truncated'],
  [
    'a reset',
    (request, response) => response.write('plank:\n', () => request.destroy()),
    'connection closed',
  ],
])('when Deck answers with %s', (_, fault, cause) => {
  it('has an error and no jobs or config before the first view', async () => {
    const { seen } = await setUp({ fault, urlOf: (url) => url.replace('//', '//me:secret@') });
    await eventually(() => seen.jobs.error && seen.config.error);
    expect(seen).toMatchObject({
      jobs: { jobs: null, error: expect.stringContaining(cause) },
      config: { config: null },
    });
    expect(JSON.stringify(seen)).not.toContain('secret');
  });

  it('keeps the last jobs as stale, and recovers', async () => {
    const { deck, seen, loaded } = await setUp();
    await loaded();
    deck.setFault(fault);
    await eventually(() => seen.jobs.error);
    expect(seen.jobs).toMatchObject({ jobs: { length: 2 }, stale: true });
    deck.setFault(null);
    await eventually(() => !seen.jobs.stale && !seen.jobs.error);
  });
});

it.each([
  ['never answers', () => {}, { silenceMs: 50 }, 'sent nothing'],
  [
    'stalls in a reply of no stated length',
    (request) => request.socket.write('HTTP/1.0 200 OK\r\n\r\nplank:\n'),
    { silenceMs: 200 },
    'sent nothing',
  ],
  ['takes too long', (_, response) => response.write('{"items":['), { deadlineMs: 50 }, 'took over'],
])('gives up on a Deck that %s', async (_, fault, timing, cause) => {
  const { seen } = await setUp({ fault, timing });
  expect(await eventually(() => seen.jobs.error)).toContain(cause);
  expect(await eventually(() => seen.config.error?.message)).toContain(cause);
});

it('says so when Deck has gone', async () => {
  const { deck, seen, loaded } = await setUp();
  await loaded();
  await deck.stop();
  await expect.poll(() => seen.jobs.error).toBe(`Cannot read ${deck.url}/prowjobs.js: connection refused.`);
});

it('waits for as long as Retry-After says', async () => {
  const { asked } = await setUp({ fault: answer(429, '', { 'retry-after': '1' }) });
  const [first, second] = await eventually(() => asked('/prowjobs.js').length > 1 && asked('/prowjobs.js'));
  expect(second.at - first.at).toBeGreaterThan(990);
});

it('doubts an empty feed, and never lets one replace jobs', async () => {
  const { deck, seen, loaded } = await setUp({ jobs: [] });
  await loaded();
  expect(seen.jobs).toMatchObject({ jobs: [], stale: true, warnings: [expect.stringContaining('no jobs')] });
  deck.setJobs(JOBS);
  await eventually(() => !seen.jobs.stale);
  deck.setJobs([]);
  expect(await eventually(() => seen.jobs.error)).toContain('Deck lists no jobs');
  expect(seen.jobs).toMatchObject({ jobs: { length: 2 }, stale: true });
});

describe('a list that has stood still for hours', () => {
  const newest = Date.parse(toTimestamp(Date.now() - 5 * HOUR));
  const jobs = Array.from({ length: 30 }, (_, index) =>
    prowJob(`old-${index}`, { metadata: { creationTimestamp: toTimestamp(newest - index * 20 * MINUTE) } }),
  );

  it('is stale from the first poll, until it moves', async () => {
    const { deck, source, seen, loaded } = await setUp({ jobs });
    await loaded();
    expect(seen.jobs).toMatchObject({ jobs: { length: 30 }, stale: true, observedAt: newest });
    expect(seen.jobs.error).toMatch(/has not changed for 5h0\dm, .* within 20m\./);
    deck.setJobs(jobs.slice(0, -1));
    await eventually(() => !seen.jobs.stale && !seen.jobs.error);
    expect(source.status().observedAt).toBeGreaterThan(newest + 4 * HOUR);
  });

  it('has no error, which would end a command, until the config is in', async () => {
    const held = [];
    const fault = ({ url }, response) =>
      url === '/config' ? held.push(response) : response.end(JSON.stringify({ items: jobs }));
    const { seen } = await setUp({ fault });
    await eventually(() => seen.jobs.jobs && held.length > 0);
    expect(seen.jobs).toMatchObject({ stale: true, error: null });
    held[0].end(deckConfig({ gpu: 1 }));
    expect(await eventually(() => seen.jobs.error)).toContain('has not changed');
  });
});

it('follows a rotated token, and reports a lost one', async () => {
  const tokenFile = join(scratchDir({ token: 'first\n' }), 'token');
  const { deck, seen, loaded } = await setUp({ tokenFile });
  await loaded();
  expect(new Set(deck.requests.map(({ headers }) => headers.authorization))).toEqual(
    new Set(['Bearer first']),
  );
  writeFileSync(tokenFile, 'second');
  await eventually(() => deck.requests.at(-1).headers.authorization === 'Bearer second');
  rmSync(tokenFile);
  expect(await eventually(() => seen.jobs.error)).toContain('Cannot use the token file');
});

it('never follows a redirect to another host with the token', async () => {
  const other = await startDeck({ jobs: JOBS, config: '' });
  onTestFinished(other.stop);
  const { seen, morePolls } = await setUp({
    tokenFile: join(scratchDir({ token: 'secret' }), 'token'),
    fault: answer(307, '', { location: `${other.url}/prowjobs.js` }),
  });
  await morePolls();
  expect(seen.jobs.error).toContain(`redirects to ${other.url},`);
  expect(other.requests).toEqual([]);
});

it('closes a request that is under way when it stops', async () => {
  const sockets = new Map();
  const { source, seen } = await setUp({
    fault: ({ url, socket }) => sockets.set(url.split('?')[0], socket),
  });
  const socket = await eventually(() => sockets.get('/prowjobs.js'));
  source.stop();
  await eventually(() => socket.destroyed);
  expect(seen.jobs.error).toBeNull();
});
