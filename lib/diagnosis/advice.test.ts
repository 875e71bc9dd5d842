import { describe, expect, it } from 'vitest';
import { minutesAgo, pastRuns, prowConfig, pullRefs, runningJob, waitingJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

const presubmit = { queue: 'gpu', name: 'e2e', type: 'presubmit', refs: pullRefs('acme/api', 12) };
const behindHolder = (...jobs) =>
  instanceOf({ jobs: [runningJob('holder', { queue: 'gpu' }), ...jobs], config: prowConfig({ gpu: 1 }) });

it.each([
  ['an ordinary presubmit', {}, /\/retest leaves it alone/, /Tide/],
  ['one that does not report', { report: false }, /(So does|not \/test,) \/retest/, /leaves it alone/],
  ["Tide's retest", { createdByTide: true }, /base branch moves/, /keeps its place|\/test (again )?or/],
  [
    "Tide's batch",
    { createdByTide: true, type: 'batch' },
    /\/test does not affect it.*merges wait/,
    /back of the line/,
  ],
])(
  'says what running %s again would do, on its page and its pull request',
  async (_, fields, right, wrong) => {
    const { get } = behindHolder(waitingJob('w', { ...presubmit, ...fields }));
    for (const route of ['/jobs/w', '/pr/acme/api/12']) {
      const advice = (await get(route)).advice.join(' ');
      expect(advice, route).toMatch(right);
      expect(advice, route).not.toMatch(wrong);
    }
  },
);

it('advises no action on stale data', async () => {
  const limited = { name: 'e2e', maxConcurrency: 1 };
  const { get, change } = instanceOf({
    jobs: [
      ...pastRuns('e2e', 20),
      runningJob('h', { ...limited, startedAt: minutesAgo(600) }),
      waitingJob('w', limited),
    ],
  });
  expect((await get('/jobs/w')).advice.join()).toMatch(/abort/i);
  await change({ source: { stale: true } });
  expect((await get('/jobs/w')).advice.join()).not.toMatch(/abort/i);
  expect((await get('/overview')).attention).toEqual([]);
});

describe('a run that a push aborted', () => {
  const run = (id, created, aborted, fields = {}) =>
    waitingJob(id, {
      ...presubmit,
      createdAt: minutesAgo(created),
      ...(aborted !== null && { state: 'aborted', completedAt: minutesAgo(aborted) }),
      ...fields,
    });
  const pushes = () =>
    behindHolder(
      run('first', 30, 20),
      run('second', 20, 10),
      run('third', 10, null),
      run('lint', 30, 20, { name: 'lint' }),
      run('batch', 5, null, { type: 'batch' }),
      run('other-pull', 25, null, { refs: pullRefs('acme/api', 13) }),
    );

  it.each([
    ['first', 'second'],
    ['second', 'third'],
    ['lint', undefined],
  ])('links from %s to %s', async (id, next) => {
    expect((await pushes().get(`/jobs/${id}`)).replacedBy?.id).toBe(next);
  });

  it('is not current on its pull request', async () => {
    const { items } = await pushes().get('/pr/acme/api/12');
    expect(items.map(({ id, superseded }) => `${id}${superseded ? ' (earlier)' : ''}`)).toEqual([
      'third',
      'batch',
      'lint',
      'second (earlier)',
      'first (earlier)',
    ]);
  });
});

describe.each(['/jobs/gone', '/pr/acme/api/99', '/queues/gone'])('%s, which is not found', (route) => {
  it.each([
    ['stale', { jobs: [runningJob('a')] }, { stale: true }, 'The data is stale'],
    ['partial', { jobs: [runningJob('a')], kind: 'deck' }, {}, 'Deck leaves out hidden jobs'],
    ['empty', { jobs: [] }, {}, 'no jobs at all'],
  ])('blames %s data first', async (_, setup, source, cause) => {
    const { get, change } = instanceOf(setup);
    await change({ source });
    const [before, after] = (await get(route)).error.message.split(cause);
    expect(before).not.toContain('Sinker');
    expect(after).toContain(route.startsWith('/queues') ? 'config' : 'Hidden jobs are never listed');
  });
});
