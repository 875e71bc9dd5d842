import fc from 'fast-check';
import { expect, it, onTestFinished } from 'vitest';
import { ENDPOINTS } from '@/lib/api/endpoints';
import { Answers } from '@/lib/server/answers';
import { createApi } from '@/lib/server/api';
import { NOW, pastRuns, prowConfig, pullRefs, runningJob, waitingJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { UNTIL_DONE } from './forecast-cache';
import { InstanceCopy } from './instance-copy';

const onFault = (error) => expect.fail(error);
const config = prowConfig({ gpu: 1 });
const jobs = [
  ...pastRuns('e2e', 12, { queue: 'gpu' }),
  runningJob('limited', { name: 'publish', maxConcurrency: 1 }),
  waitingJob('a', { queue: 'gpu', name: 'e2e', refs: pullRefs('acme/api', 1) }),
];
const TARGETS = Object.values(ENDPOINTS).map(({ path }) => {
  const names = {
    name: path.startsWith('/limits') ? 'publish' : 'gpu',
    id: 'a',
    org: 'acme',
    repo: 'api',
    number: 1,
  };
  return `${path.replace(/\{(\w+)\}/g, (_, key) => names[key])}?capacity=2&q=e2e&maintenance=9h&p90=15m&jobs=*`;
});

/** An instance and its copy, between which everything is cloned as it is between threads. */
function linked() {
  const copy = new InstanceCopy({
    source: { kind: 'kubernetes', label: 'test' },
    liveFeeds: [],
    settings: {
      name: null,
      audience: { kind: 'public' },
      deckUrl: null,
      linkToConfig: () => null,
      linkToCommit: () => null,
    },
    store: null,
    events: { onMoreRuns: () => {}, onStoreFailure: () => {} },
    onFault,
  });
  const link = {
    alive: true,
    asked: 0,
    listen: () => {},
    send: (update) => copy.apply(structuredClone(update)),
    forecast: async (group) => (link.asked++, structuredClone(await copy.forecast(group))),
  };
  const main = instanceOf({ config, jobs, copy: link });
  onTestFinished(async () => (await copy.ready()).stop());
  const get = async (target) => {
    const answers = new Answers(await copy.ready(), { onFault, forecastWait: UNTIL_DONE });
    return (await createApi(answers, onFault).request(target)).json();
  };
  return { main, link, get };
}

const job = fc
  .record({
    id: fc.constantFrom('a', 'b', 'c'),
    make: fc.constantFrom(waitingJob, runningJob),
    name: fc.constantFrom('e2e', 'publish'),
    queue: fc.constantFrom('gpu', 'gone', null),
    maxConcurrency: fc.nat(1),
    hidden: fc.boolean(),
  })
  .map(({ id, make, ...fields }) => make(id, fields));
const change = fc.oneof(
  fc
    .array(job, { maxLength: 3 })
    .map((some) => ({ events: some.map((one) => ({ type: 'updated', job: one })) })),
  fc.constantFrom('a', 'limited').map((id) => ({ events: [{ type: 'removed', id }] })),
  fc.subarray(jobs).map((listed) => ({ source: { jobs: listed } })),
  fc.constant({ source: { jobs: jobs.map((one) => ({ ...one, namespace: 'elsewhere' })) } }),
  fc.boolean().map((stale) => ({ source: { stale } })),
  fc
    .nat(2)
    .map((gpu) => ({ config: { config: prowConfig({ gpu }, { hiddenRepos: gpu === 2 ? ['acme'] : [] }) } })),
);

it('gives the answer to every route that an instance with no copy would, on either thread', async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(change, { minLength: 2, maxLength: 4 }), async (changes) => {
      const [alone, { main, get }] = [instanceOf({ config, jobs }), linked()];
      for (const [step, to] of changes.entries())
        await Promise.all([alone, main].map((one) => one.change({ ...to, now: NOW + (step + 1) * 70_000 })));
      for (const target of [...TARGETS, '/status?at=2m']) {
        const expected = await alone.get(target);
        expect([await main.get(target), await get(target)], target).toEqual([expected, expected]);
      }
    }),
    { seed: 15, numRuns: 15 },
  );
}, 120_000);

it('asks the copy once for a line that has not changed, and forecasts by itself once the copy has failed', async () => {
  const { main, link } = linked();
  const { forecast } = await main.get('/jobs/a');
  await Promise.all(['/queues/gpu', '/jobs/a/lanes', '/pr/acme/api/1'].map(main.get));
  expect([forecast, link.asked]).toEqual([expect.objectContaining({ p50: expect.any(String) }), 1]);
  link.forecast = async () => {
    link.alive = false;
    throw new Error('Out of memory');
  };
  await main.change({ events: [{ type: 'added', job: waitingJob('b', { queue: 'gpu', name: 'e2e' }) }] });
  expect((await main.get('/jobs/b')).finish).toMatchObject({ p50: expect.any(String) });
});
