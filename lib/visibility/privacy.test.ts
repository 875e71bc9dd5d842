import { describe, expect, it } from 'vitest';
import { JOBS, MAIN, MORE_JOBS, TESTS, check, presubmits, tests } from '@/lib/check/fixtures/release';
import {
  finishedJob,
  minutesAgo,
  pastRuns,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { ENDPOINTS } from '@/lib/api/endpoints';
import { prowJob } from '@/e2e/support/deck-jobs';
import { trimProwJob } from '@/lib/sources/trim';
import { instanceOf } from '@/lib/testing/test-instance';

const queue = 'gpu';
const secret = {
  queue,
  name: 'secret-job',
  refs: pullRefs('secret-org/secret-repo', 77),
  url: 'https://deck.example.org/secret',
  description: 'secret',
  buildId: '99',
  context: 'ci/prow/secret',
  cluster: 'secret-cluster',
  maxConcurrency: 1,
};
const visible = waitingJob('visible', { queue, maxConcurrency: 3, refs: pullRefs('acme/api', 1) });
const secretJobs = (fields) =>
  [
    finishedJob('secret-done', fields),
    runningJob('secret-running', fields),
    waitingJob('secret-waiting', { ...fields, createdAt: minutesAgo(5) }),
  ].map((job, index) => ({ ...job, uid: `u${index}` }));
const definedIn = (file, comment = null, fields = {}) => ({
  ...prowConfig({}, fields),
  queues: new Map([[queue, { name: queue, capacity: 0, definedAt: { file, line: 3 }, comment }]]),
});

describe.each([
  ['spec.hidden', { ...secret, hidden: true }, []],
  ['its repository', secret, ['secret-org/secret-repo']],
  ['its org, in extra_refs', { ...secret, refs: [...visible.refs, ...secret.refs] }, ['secret-org']],
  ['its tenant', { ...secret, tenant: 'secret-tenant' }, []],
])('a job hidden by %s', (_, fields, hiddenRepos) => {
  const setup = {
    jobs: [...secretJobs(fields), visible],
    config: prowConfig({ gpu: 2 }, { hiddenRepos, deckUrl: 'https://deck.example.org' }),
  };

  it('keeps its place, and no route names it', async () => {
    const { get } = instanceOf(setup);
    const status = await get('/status');
    expect(status.waiting).toMatchObject([
      {
        hidden: true,
        job: null,
        queue,
        position: 1,
        reason: 'job-limit',
        id: expect.stringMatching(/^hidden-/),
      },
      { id: 'visible', position: 2, reason: 'behind-older' },
    ]);
    // Every route of the table is asked about every kind of thing, now and in the past, so none can be left out.
    const ids = ['visible', status.waiting[0].id, status.running[0].id];
    const routes = Object.values(ENDPOINTS).flatMap(({ path }) =>
      ids.flatMap((id) => {
        const names = {
          name: path.startsWith('/limits') ? visible.name : 'gpu',
          id,
          org: 'acme',
          repo: 'api',
          number: '1',
        };
        const route = `${path.replace(/\{(\w+)\}/g, (_, key) => names[key])}?capacity=5&q=e&maintenance=9h&p90=15m&jobs=*`;
        return [route, `${route}&at=30s`];
      }),
    );
    routes.push('/status?at=70m', '/lookup?q=gpu', '/waiting?sort=-job');
    for (const route of routes) {
      const body = await get(route);
      expect(body.error, route).toBeUndefined();
      expect(JSON.stringify(body), route).not.toMatch(/secret|dev-77/);
    }
  });

  it.each([
    ['/jobs/secret-waiting', '/jobs/wrong'],
    ['/pr/secret-org/secret-repo/77', '/pr/secret-org/secret-repo/78'],
    ['/lookup?q=secret-job', '/lookup?q=wrong-job'],
    ['/lookup?q=secret-wait', '/lookup?q=wrong-wait'],
    ['/lookup?q=secret-job/99', '/lookup?q=secret-job/98'],
    ['/lookup?q=dev-77', '/lookup?q=dev-78'],
    ['/lookup?q=@dev-77', '/lookup?q=@dev-78'],
    ['/lookup?q=secret-org/secret-repo', '/lookup?q=secret-org/secret-repx'],
    ['/lookup?q=secret-repo', '/lookup?q=secret-repx'],
    [
      '/lookup?q=https://github.com/secret-org/secret-repo',
      '/lookup?q=https://github.com/secret-org/secret-repx',
    ],
    ['/lookup?q=secret-repo%2377', '/lookup?q=secret-repo%2378'],
    ['/lookup?q=*secret*', '/lookup?q=*wrong*'],
    ['/lookup?q=ci/prow/secret', '/lookup?q=ci/prow/wrong'],
    [
      '/lookup?q=https://deck.example.org/?job=secret-job',
      '/lookup?q=https://deck.example.org/?job=wrong-job',
    ],
    ['/limits/secret-job', '/limits/wrong-job'],
    ['/limits/secret-job/history', '/limits/wrong-job/history'],
    ['/limits/secret', '/limits/wrong'],
    ['/lines?line=secret', '/lines?line=wrong'],
    ['/suggestions?q=secret', '/suggestions?q=wrong'],
    ['/running?cluster=secret-cluster', '/running?cluster=wrong'],
    ['/queues/gpu/lanes?focus=secret-done', '/queues/gpu/lanes?focus=wrong'],
    ['/waiting?find=secret', '/waiting?find=wrong'],
    ['/waiting?job=secret-*', '/waiting?job=wrong-*'],
    ['/waiting?author=dev-77', '/waiting?author=dev-78'],
    ['/waiting?cluster=secret-cluster', '/waiting?cluster=wrong'],
    ['/waiting?limit=1&offset=1&focus=secret-waiting', '/waiting?limit=1&offset=1&focus=wrong'],
  ])('answers the right guess %s as it does a wrong one', async (right, wrong) => {
    const { get } = instanceOf(setup);
    expect(await get(right)).toEqual(await get(wrong));
  });
});

it("does not pair a hidden run with a visible job's name", async () => {
  const runs = { name: 'shared', maxConcurrency: 1 };
  const job = await instanceOf({
    jobs: [runningJob('h', { ...runs, hidden: true }), waitingJob('w', runs)],
  }).get('/jobs/w');
  expect(job).toMatchObject({ reason: 'job-limit', inTheWay: [] });
});

it("shows a visible job's limit the same while only a hidden run of its name is active", async () => {
  const runs = { name: 'shared', maxConcurrency: 1 };
  const jobs = [finishedJob('f', runs), runningJob('h', { ...runs, hidden: true })];
  expect(await instanceOf({ jobs }).get('/limits/shared')).toMatchObject({ name: 'shared', running: 0 });
});

it('names no job without a tenant to the default tenant, as in Deck', async () => {
  const jobs = [trimProwJob(prowJob('a', { spec: { hidden: true } }))];
  const { get } = instanceOf({
    jobs,
    settings: { audience: { kind: 'tenants', tenants: ['GlobalDefaultID'] } },
  });
  expect((await get('/waiting')).items).toMatchObject([{ hidden: true }]);
});

it('orders a tie by the opaque id, which says nothing of the real one', async () => {
  const jobs = [waitingJob('a', { hidden: true }), waitingJob('b')];
  expect((await instanceOf({ jobs }).get('/status')).waiting.map(({ hidden }) => hidden)).toEqual([
    false,
    true,
  ]);
});

it.each([
  [{ kind: 'public' }, ['plain']],
  [{ kind: 'show-hidden' }, ['hidden', 'plain']],
  [{ kind: 'hidden-only' }, ['hidden']],
  [{ kind: 'tenants', tenants: ['red'] }, ['tenant']],
  [{ kind: 'tenants', tenants: ['red', 'GlobalDefaultID'] }, ['hidden', 'plain', 'tenant']],
])('names to %j the jobs %j, and counts all three', async (audience, named) => {
  const jobs = [
    waitingJob('hidden', { hidden: true }),
    waitingJob('plain'),
    waitingJob('tenant', { tenant: 'red' }),
  ];
  const { items, total } = await instanceOf({ jobs, settings: { audience } }).get('/waiting');
  expect([total, items.filter(({ hidden }) => !hidden).map(({ id }) => id)]).toEqual([3, named]);
});

const faultIn = (file) => ({ message: `${file}:3: bad indentation`, files: [file] });

describe('config that names a hidden repository', () => {
  const hiddenRepos = ['secret-org/secret-repo'];
  it.each([
    ['a path', 'config/secret-org/secret-repo/_prowconfig.yaml', 'Two machines'],
    ["a ConfigMap's key", 'core-services-secret-org-secret-repo-_prowconfig.yaml', null],
    ['a comment', 'config.yaml', 'For Secret-Org/secret-repo.'],
    ['a comment with its short name', 'config.yaml', 'Shared with secret-repo.'],
    ["a comment with a hidden job's name", 'config.yaml', 'Sized for secret-job.'],
  ])('is withheld in %s', async (_, file, comment) => {
    const config = definedIn(file, comment, { hiddenRepos });
    const { get } = instanceOf({ jobs: secretJobs(secret), config });
    for (const route of [
      '/status',
      '/overview',
      '/config',
      '/queues/gpu',
      '/queues/gpu/members',
      '/queues/gpu/what-if?capacity=1',
    ]) {
      expect(JSON.stringify(await get(route)), route).not.toMatch(/secret|Two machines/i);
    }
  });

  it('is withheld from a past in which the hidden job did not exist yet', async () => {
    const jobs = [waitingJob('new', { ...secret, tenant: 'red' })];
    const { get } = instanceOf({
      jobs,
      config: definedIn('secret-org/secret-repo/_prowconfig.yaml', 'For secret-job.'),
    });
    expect(await get('/queues/gpu?at=1h')).toMatchObject({ definedAt: null, comment: null });
  });

  it('is withheld while the job tree cannot be read', async () => {
    const { get } = instanceOf({
      jobs: [],
      config: definedIn('a/b/_prowconfig.yaml'),
      check: { report: null, error: 'jobs: no such folder' },
    });
    expect(await get('/queues/gpu')).toMatchObject({
      definedAt: null,
      warnings: [expect.stringContaining('no such folder')],
    });
  });

  it('is withheld before the first view', async () => {
    const { get, change } = instanceOf({ jobs: null });
    await change({ config: { error: faultIn('secret-org/secret-repo/_prowconfig.yaml') } });
    expect((await get('/status')).error.message).not.toContain('secret');
  });

  it('is withheld in a load error', async () => {
    const { get, change } = instanceOf({ jobs: [], config: definedIn('config.yaml', null, { hiddenRepos }) });
    await change({ config: { error: faultIn('secret-org/secret-repo/_prowconfig.yaml') } });
    expect((await get('/status')).config.error).toMatch(/^The error may name a hidden repository/);
  });

  it.each([
    ['a public neighbour', 'secret-org/secret-repository/_prowconfig.yaml', { kind: 'public' }],
    ['--show-hidden', 'secret-org/secret-repo/_prowconfig.yaml', { kind: 'show-hidden' }],
  ])('is shown for %s', async (_, file, audience) => {
    const { get } = instanceOf({
      jobs: [],
      config: definedIn(file, null, { hiddenRepos }),
      settings: { audience },
    });
    expect((await get('/queues/gpu')).definedAt).toEqual({ file, line: 3 });
  });
});

describe('what only the job tree shows to be hidden', () => {
  const tenants = 'prowjob_default_entries:\n- repo: acme/app\n  config: { tenant_id: red }\n';
  it.each([
    [
      'a private repository',
      { [TESTS]: { ...tests([{ as: 'e2e' }]), prowgen: { private: true } } },
      'acme/app',
    ],
    ["a tenant's repository", { [MAIN]: tenants }, 'acme/app'],
    [
      'a hidden job that has not run',
      { [MORE_JOBS]: presubmits({ name: 'embargoed', hidden: true }) },
      'embargoed',
    ],
    ['anything, while the tree loads', null, 'acme/app'],
  ])('is withheld from comments and errors: %s', async (_, files, name) => {
    const state = { report: files && (await check(files)), error: null };
    const { get, change } = instanceOf({
      jobs: [],
      config: definedIn('config.yaml', `For ${name}.`),
      check: state,
    });
    await change({
      config: { error: faultIn(name.includes('/') ? `config/${name}/_prowconfig.yaml` : 'config.yaml') },
    });
    expect(JSON.stringify(await get('/queues/gpu'))).not.toContain(name);
  });

  it('leaves a public repository named', async () => {
    const state = { report: await check({ [JOBS]: presubmits({ name: 'unit' }) }), error: null };
    const { get } = instanceOf({
      jobs: [],
      config: definedIn('config.yaml', 'For unit in acme/app.'),
      check: state,
    });
    expect((await get('/queues/gpu')).comment).toBe('For unit in acme/app.');
  });
});

it('names no hidden job in what needs attention', async () => {
  const hidden = { name: 'secret-job', hidden: true, cluster: 'secret-cluster', maxConcurrency: 1 };
  const jobs = [
    runningJob('secret-a', hidden),
    waitingJob('secret-b', { ...hidden, createdAt: minutesAgo(900) }),
    waitingJob('secret-c', { ...hidden, name: 'secret-other', createdAt: minutesAgo(900) }),
    ...pastRuns('secret-periodic', 10, { hidden: true, queue }),
    runningJob('secret-d', { ...hidden, name: 'secret-periodic', queue, startedAt: minutesAgo(900) }),
  ];
  const { attention } = await instanceOf({ jobs, config: prowConfig({ gpu: 1 }) }).get('/overview');
  expect(attention.map(({ kind }) => kind).sort()).toEqual(['long-wait', 'overdue', 'stalled']);
  expect(JSON.stringify(attention)).not.toContain('secret');
});

describe('what a finding is about, and not its words, decides whether it is shown', () => {
  const mistake = (repo) => ({
    [`ci-operator/jobs/${repo}/${repo.replace('/', '-')}-main.yaml`]: {
      presubmits: {
        [repo]: [{ name: `pull-${repo.slice(5)}-test`, job_queue_name: 'gpu', agent: 'jenkins' }],
      },
    },
  });
  const findingsFor = async (jobs, hiddenRepos, repo) => {
    const report = await check({ ...mistake(repo), [MAIN]: { deck: { hidden_repos: hiddenRepos } } });
    const config = prowConfig({ gpu: 2 }, { hiddenRepos });
    const { findings } = await instanceOf({ jobs, config, check: { report, error: null } }).get('/config');
    return findings.filter(({ code }) => code === 'unenforced-queue');
  };

  it("shows a public repository whose name begins with a hidden one's, and withholds the hidden one", async () => {
    expect(await findingsFor([], ['acme/embargo'], 'acme/embargo-docs')).toMatchObject([
      { place: { file: expect.stringContaining('embargo-docs') } },
    ]);
    expect(await findingsFor([], ['acme/embargo'], 'acme/embargo')).toEqual([]);
  });

  it.each(['test', 'job', 'queue', 'ci-operator'])(
    'is not put off by a hidden job named %s',
    async (name) => {
      expect(await findingsFor([waitingJob('h', { name, hidden: true })], [], 'acme/docs')).toHaveLength(1);
    },
  );

  it('withholds the path of a repository whose every job is hidden, until one is not', async () => {
    const job = (id, hidden) => waitingJob(id, { hidden, refs: pullRefs('acme/vault') });
    const { get, change } = instanceOf({
      jobs: [job('a', true)],
      config: definedIn('acme/vault/_prowconfig.yaml'),
    });
    expect((await get('/queues/gpu')).definedAt).toBeNull();
    await change({ events: [{ type: 'added', job: job('b', false) }] });
    expect((await get('/queues/gpu')).definedAt).not.toBeNull();
  });
});
