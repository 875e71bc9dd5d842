import fc from 'fast-check';
import { expect, it } from 'vitest';
import {
  finishedJob,
  minutesAgo,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { resolveRef } from './parts/resolve-ref';

const ID = '6c1f0a52-1d1e-4c0b-9d6c-2f1f3c9a7e11';
const gerrit = [
  {
    org: 'https://review.example.org',
    repo: 'tools/build',
    link: null,
    pulls: [{ number: 55, author: null, title: null, link: 'https://review.example.org/c/tools/build/+/55' }],
  },
];
const setup = {
  config: prowConfig({ gpu: 1, 'team/aws east': 1, '50%': 1, both: 1 }),
  jobs: [
    finishedJob('done', { name: 'unit', buildId: '1001', refs: pullRefs('Acme/Api', 12) }),
    runningJob('batch', { name: 'e2e', type: 'batch', buildId: '1002', refs: pullRefs('Acme/Api', 11, 12) }),
    waitingJob(ID, {
      name: 'e2e',
      context: 'ci/prow/e2e-gpu',
      type: 'presubmit',
      refs: pullRefs('Acme/Api', 12),
    }),
    waitingJob('extra', {
      name: 'unit',
      createdAt: minutesAgo(9),
      refs: [...pullRefs('acme/web'), ...pullRefs('Acme/Api', 12)],
    }),
    waitingJob('change', { name: 'both', refs: gerrit }),
    waitingJob('elsewhere', { namespace: 'other' }),
  ],
};
const lookUp = (ref) => instanceOf(setup).get(`/lookup?q=${encodeURIComponent(ref)}`);
const PULL = '/pr/Acme/Api/12';

it.each([
  [ID, `/jobs/${ID}`],
  [` ${ID}\n`, `/jobs/${ID}`],
  [ID.slice(0, 8), `/jobs/${ID}`],
  ['unit', '/jobs/extra'],
  ['gpu/', '/queues/gpu'],
  ['team/aws east', '/queues/team%2Faws%20east'],
  ['50%', '/queues/50%25'],
  ['acme/api#12', PULL],
  ['`ACME/API #12`', PULL],
  ['https://github.com/acme/API/pull/12', PULL],
  ['<https://github.com/acme/api/pull/12/>', PULL],
  ['github.com/acme/api/pull/12/files?diff=split#r1', PULL],
  ['https://github.com/acme/api/pull/12#issuecomment-5', PULL],
  [
    'https://review.example.org/c/tools/build/+/55/2',
    '/pr/https%3A%2F%2Freview.example.org/tools%2Fbuild/55',
  ],
  [`https://deck.example.org/prowjob?prowjob=${ID}`, `/jobs/${ID}`],
  ['https://deck.example.org/log?job=unit&id=1001', '/jobs/done'],
  ['https://deck.example.org/?job=unit&state=triggered', '/jobs/extra'],
  ['https://deck.example.org/?repo=acme%2Fapi&pull=12', PULL],
  ['https://deck.example.org/pr-history?org=acme&repo=api&pr=12', PULL],
  ['https://deck.example.org/job-history/gs/bucket/logs/unit', '/jobs/extra'],
  [
    'https://deck.example.org/view/gs/bucket/pr-logs/pull/acme_api/12/unit/1001/#1:build-log.txt%3A5',
    '/jobs/done',
  ],
  ['https://deck.example.org/view/prowjob/e2e/1002', '/jobs/batch'],
  ['bucket/pr-logs/pull/12/unit/1001/artifacts/junit.xml', '/jobs/done'],
  ['unit/1001', '/jobs/done'],
  ['https://berth.example.org/queues/team%2Faws%20east?at=1h', '/queues/team%2Faws%20east'],
  ['acme/api', '/waiting?repo=Acme%2FApi'],
  ['API', '/waiting?repo=Acme%2FApi'],
  ['https://github.com/acme/api/', '/waiting?repo=Acme%2FApi'],
  ['github.com/acme/api.git', '/waiting?repo=Acme%2FApi'],
  [
    'https://review.example.org/tools/build',
    '/waiting?repo=https%3A%2F%2Freview.example.org%2Ftools%2Fbuild',
  ],
  ['api#12', PULL],
  ['#12', PULL],
  ['https://github.com/acme/api/pull/12.diff', PULL],
  ['https://github.com/acme/api/pull/12.patch', PULL],
  ['ci/prow/e2e-gpu', `/jobs/${ID}`],
  ['*OTH', '/jobs/change'],
  ['@DEV-11', '/jobs/batch'],
  ['https://deck.example.org/?author=dev-12', '/waiting?author=dev-12'],
  ['https://deck.example.org/?repo=acme%2Fapi', '/waiting?repo=acme%2Fapi'],
  ['https://deck.example.org/?state=triggered', '/waiting?state=triggered'],
  ['https://deck.example.org/?job=*e2e*', '/waiting?job=*e2e*'],
  ['https://deck.example.org/?type=presubmit&pull=12', '/waiting?type=presubmit&pull=12'],
  ['https://deck.example.org/pr?query=is%3Apr+author%3Adev-12', '/waiting?author=dev-12'],
  ['https://deck.example.org/?state=pending', '/jobs/batch'],
  ['https://deck.example.org/?state=success', '/jobs/done'],
  ['https://deck.example.org/?job=e2e&author=dev-11', '/jobs/batch'],
  ['https://deck.example.org/?repo=acme%2Fapi&pull=12&type=batch', `${PULL}?type=batch`],
])('leads from %j to %s', async (ref, path) => {
  expect(await lookUp(ref)).toMatchObject({ found: true, path });
});

it('lists the jobs of a repository in which none waits, and of all that share a short name', async () => {
  const { get } = instanceOf({
    jobs: [
      runningJob('a', { refs: pullRefs('acme/api') }),
      runningJob('b', { refs: pullRefs('acme/api') }),
      waitingJob('c', { refs: pullRefs('other/api') }),
    ],
  });
  const idsOf = ({ found, path, jobs }) => [found, path, jobs.map(({ id }) => id).sort()];
  expect(idsOf(await get('/lookup?q=acme/api'))).toEqual([true, null, ['a', 'b']]);
  expect(idsOf(await get('/lookup?q=api'))).toEqual([true, null, ['a', 'b', 'c']]);
});

it('lists several matches', async () => {
  expect(await lookUp('e2e')).toMatchObject({ found: true, path: null, jobs: [{ id: ID }, { id: 'batch' }] });
  expect(await lookUp('both')).toMatchObject({
    path: null,
    queues: [{ name: 'both' }],
    jobs: [{ id: 'change' }],
  });
});

it.each([
  '',
  'acme/api#120',
  'https://github.com/acme/api/pull/1',
  'elsewhere',
  'unit/999',
  'GPU',
  'web#12',
  'other/api',
  'https://github.com/other/api',
  'https://deck.example.org/?job=unit&author=dev-11',
  '//evil.example.org',
])('finds nothing for %j', async (ref) => {
  expect(await lookUp(ref)).toMatchObject({ found: false, path: null });
});

it.each([
  ['api#120', 'as a pull request'],
  ['@nobody', "as a pull request's author"],
  ['*nothing*', 'as a pattern'],
  ['unit/99999', 'build id'],
  ['https://deck.example.org/?job=nothing', "as Deck's filters"],
  ['https://deck.example.org/plugins', 'as a link'],
  ['nothing', 'as the name of'],
])('says how it understood %j', async (ref, words) => {
  expect((await lookUp(ref)).explanation).toContain(words);
});

it('suggests what a near miss may mean', async () => {
  expect((await lookUp('GPU')).queues).toMatchObject([{ name: 'gpu' }]);
  expect((await lookUp('logs/unit/999')).jobs).toMatchObject([{ id: 'extra' }]);
});

it("lists a pull request's jobs with the waiting ones first, batches and extra_refs included", async () => {
  const { items, waiting } = await instanceOf(setup).get('/pr/acme/api/12');
  expect([waiting, items.map(({ id }) => id)]).toEqual([2, ['extra', ID, 'batch', 'done']]);
});

it('leads only within Berth, whatever is pasted', async () => {
  const prow = new VisibleProw(await instanceOf(setup).instance.snapshot());
  const piece = fc.oneof(
    fc.constantFrom(
      '/',
      '//',
      '#',
      '?',
      '&',
      '%',
      '%2F',
      '\\',
      '..',
      'https://',
      'pull',
      'pr',
      'jobs',
      'queues',
      'job=',
      'prowjob=',
      'acme',
      'api',
      '12',
      'unit',
      '1001',
      'gpu',
      '\ud800',
    ),
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  let led = 0;
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 12 }), (pieces) => {
      const { path } = resolveRef(prow, pieces.join(''));
      if (path === null) return;
      led++;
      expect(path).toMatch(/^\/((jobs|queues|pr)\/[\w%./-]+|waiting\?repo=Acme%2FApi)$/);
    }),
    { seed: 7, numRuns: 5000 },
  );
  expect(led).toBeGreaterThan(20);
});
