import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ENDPOINTS } from '@/lib/api/endpoints';
import { queuePath } from '@/lib/api/paths';
import { matchesWildcard } from '@/lib/views/parts/filters';
import { mergeConfig } from '@/lib/config/merge';
import { minutesAgo, pastRuns, prowConfig, pullRefs, runningJob, waitingJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

const queue = 'gpu';
const setup = {
  config: prowConfig({ gpu: 1 }, { deckUrl: 'https://deck.example.org' }),
  jobs: [
    ...pastRuns('e2e', 30, { queue, refs: pullRefs('acme/api') }),
    runningJob('limited', { name: 'publish', maxConcurrency: 1 }),
    runningJob('holder', { queue, name: 'e2e', url: 'javascript:alert(1)' }),
    waitingJob('a', {
      queue,
      name: 'e2e',
      type: 'presubmit',
      refs: pullRefs('acme/api', 1),
      createdAt: minutesAgo(5),
    }),
    waitingJob('b', { queue, name: 'e2e & more', cluster: 'build02', refs: pullRefs('acme/web', 2) }),
  ],
};

it.each(Object.entries(ENDPOINTS))(
  'answers %s as its schema says, with no field left out of it',
  async (_, { path, schema }) => {
    const names = {
      name: path.startsWith('/limits') ? 'publish' : 'gpu',
      id: 'a',
      org: 'acme',
      repo: 'api',
      number: '1',
    };
    const body = await instanceOf(setup).get(
      `${path.replace(/\{(\w+)\}/g, (_, key) => names[key])}?capacity=2&q=e2e&maintenance=9h&p90=15m&jobs=*`,
    );
    expect(schema.parse(body)).toEqual(body);
  },
);

it.each([
  ['repo=ACME/web', ['b']],
  ['type=presubmit', ['a']],
  ['pull=2', ['b']],
  ['author=dev-1', ['a']],
  ['job=e2e', ['a']],
  ['job=*2e*', ['a', 'b']],
  ['state=scheduling', []],
  ['cluster=build02', ['b']],
  ['repo=acme/api&pull=2', []],
  ['reason=queue-full&queue=gpu&repo=', ['a', 'b']],
  ['limit=1&offset=1', ['b']],
  ['find=e2e', ['a', 'b']],
  ['find=*E2E*+MORE', ['b']],
  ['find=%232', ['b']],
  ['find=api%231', ['a']],
  ['find=api%232', []],
  ['find=@DEV-1', ['a']],
  ['job=E2E', []],
])('lists ?%s', async (query, ids) => {
  const { items, total } = await instanceOf(setup).get(`/waiting?${query}`);
  expect([items.map(({ id }) => id), total]).toEqual([ids, 2]);
});

it('matches a wildcard as the equivalent regular expression does', () => {
  const text = (...letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 6 });
  fc.assert(
    fc.property(text('a', 'b'), text('a', 'b', '*'), (name, pattern) => {
      expect(matchesWildcard(name, pattern)).toBe(
        new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(name),
      );
    }),
    { seed: 3, numRuns: 2000 },
  );
});

it.each([
  ['/waiting?limit=1001', 'limit must be'],
  ['/waiting?offset=-1', 'offset must be'],
  ['/waiting?reason=slow', 'reason must be one of'],
  ['/queues/gpu/replay', 'capacity is required'],
  ['/queues/gpu/replay?capacity=1e9', 'capacity must be'],
  ['/queues/gpu/what-if?capacity=10001', 'capacity must be'],
])('refuses %s', async (target, cause) => {
  expect((await instanceOf(setup).get(target)).error).toEqual({
    code: 'bad-request',
    message: expect.stringContaining(cause),
  });
});

it('links to Deck, and to nothing but http(s)', async () => {
  const { get } = instanceOf(setup);
  expect(await get('/jobs/b')).toMatchObject({
    deckUrl: 'https://deck.example.org/?job=e2e+%26+more&state=triggered',
    prowJobUrl: 'https://deck.example.org/prowjob?prowjob=b',
  });
  expect((await get('/jobs/holder')).logsUrl).toBeNull();
});

describe.each([
  'team/aws east',
  '50%',
  '%41',
  'équipe-é',
  '__proto__',
  'a/replay',
  'replay',
  '..',
  '~.',
  'a?b#c',
  '4.20',
  'no',
])('the queue %j', (name) => {
  const named = () =>
    instanceOf({
      jobs: [waitingJob('a', { queue: name })],
      config: prowConfig(Object.fromEntries([[name, 0]])),
    });

  it('has a path that survives a URL', async () => {
    const { pathname } = new URL(queuePath(name), 'http://berth');
    expect(await named().get(pathname)).toMatchObject({ name, waiting: 1 });
  });

  it('gets YAML that Prow reads back', async () => {
    const { yaml } = await named().get(`${queuePath(name)}/what-if?capacity=2`);
    expect(
      mergeConfig({ path: 'config.yaml', bytes: Buffer.from(yaml) }, []).queues.get(name)?.capacity,
    ).toBe(2);
  });
});

it('says what another capacity would do', async () => {
  const answer = await instanceOf(setup).get('/queues/gpu/what-if?capacity=2');
  expect(answer).toMatchObject({
    currentCapacity: 1,
    wouldStart: [{ id: 'a' }],
    curve: [1, 2, 3, 4, 5, 6].map((capacity) => ({ capacity })),
  });
  expect(answer.drainSeconds.p50 / 60).toBeCloseTo(20, -0.8);
});

it('counts the values of each filter under all the other filters', async () => {
  const { facets } = await instanceOf(setup).get('/waiting?repo=acme/web');
  expect(facets).toMatchObject({
    repo: ['acme/api', 'acme/web'].map((value) => ({ value, jobs: 1 })),
    cluster: [{ value: 'build02', jobs: 1 }],
    reason: [{ value: 'queue-full', jobs: 1 }],
  });
});

it('sums slot-hours by job and repository', async () => {
  const { byJob, byRepo, started } = await instanceOf(setup).get('/queues/gpu/history');
  expect(started).toBe(21);
  expect(byJob).toMatchObject([{ name: 'e2e', runs: 21, slotHours: expect.closeTo(10.1, 1) }]);
  expect(byRepo.map(({ name }) => name)).toEqual(['acme/api', 'no repository']);
});
