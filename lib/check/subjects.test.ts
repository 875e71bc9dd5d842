import { describe, expect, it } from 'vitest';
import { isVisible } from '@/lib/domain/visibility';
import { prowConfig } from '@/lib/testing/builders';
import { findingsOfConfig } from './run';
import { JOBS, MAIN, MORE_JOBS, capacities, check, presubmits, profile, tests } from './fixtures/release';

const SECRET_QUEUES = 'core-services/prow/02_config/vault/keys/_prowconfig.yaml';
const SECRET_JOBS = 'ci-operator/jobs/vault/keys/vault-keys-main.yaml';
const SECRET_TESTS = 'ci-operator/config/vault/keys/vault-keys-main.yaml';
const PUBLIC = { kind: 'public' };

function shownTo(audience, report, hiddenRepos = []) {
  const sees = (subject) => isVisible(subject, audience, new Set(hiddenRepos));
  return JSON.stringify([
    report.findings
      .filter(({ about }) => about.every(sees))
      .map(({ message, fix, file }) => [message, fix, file]),
    report.queues.flatMap(({ members }) => members.filter(sees)),
  ]);
}

const secretJobs = (fields) => ({
  [SECRET_QUEUES]: capacities('paused: 0', 'gpu: 1'),
  [SECRET_JOBS]: {
    presubmits: {
      'vault/keys': [
        { name: 'vault-a', job_queue_name: 'gpu', agent: 'jenkins', ...fields },
        { name: 'vault-b', job_queue_name: 'typo', ...fields },
        { name: 'vault-c', labels: profile('lab'), ...fields },
      ],
    },
  },
});
const secretTests = (fields = {}) => ({
  [SECRET_QUEUES]: capacities('paused: 0'),
  [SECRET_TESTS]: {
    ...tests([{ as: 'vault', job_queue_name: 'typo' }], { org: 'vault', repo: 'keys' }),
    ...fields,
  },
});
const tenants = (repo) => ({
  [MAIN]: { prowjob_default_entries: [{ repo, config: { tenant_id: 'blue' } }] },
});
const SHOW_HIDDEN = { kind: 'show-hidden' };
const BLUE = { kind: 'tenants', tenants: ['blue', 'GlobalDefaultID'] };

describe('the public sees no trace, and the right audience does', () => {
  it.each([
    ['hidden jobs', secretJobs({ hidden: true }), SHOW_HIDDEN, []],
    ['a hidden org', { ...secretJobs(), [MAIN]: 'deck: {hidden_repos: [vault]}' }, SHOW_HIDDEN, ['vault']],
    ['a tenant by default', { ...secretJobs(), ...tenants('vault') }, BLUE, []],
    ["a job's own tenant", secretJobs({ prowjob_defaults: { tenant_id: 'blue' } }), BLUE, []],
    ['a private config', secretTests({ prowgen: { private: true } }), SHOW_HIDDEN, []],
    [
      'a private org',
      { ...secretTests(), 'ci-operator/config/vault/.config.prowgen': 'private: true' },
      SHOW_HIDDEN,
      [],
    ],
    [
      'a broken file of hidden jobs',
      { [SECRET_JOBS]: 'periodics:\n- hidden: true\n\tname: a' },
      SHOW_HIDDEN,
      [],
    ],
  ])('%s', async (_, changes, audience, hiddenRepos) => {
    const report = await check(changes);
    expect(shownTo(PUBLIC, report, hiddenRepos)).not.toContain('vault');
    expect(shownTo(audience, report, hiddenRepos)).toContain('vault');
  });
});

it.each(['a: b: c', 'deck: {hidden_repos: vault}'])(
  'with a main config of %j, only its fault is public',
  async (main) => {
    const shown = shownTo(PUBLIC, await check({ ...secretJobs(), [MAIN]: main }));
    expect(shown).toContain(MAIN);
    expect(shown).not.toContain('vault');
  },
);

it.each([
  ['an exposed config', secretTests({ prowgen: { private: true, expose: true } })],
  ["another org's tenant", { ...secretJobs(), ...tenants('other') }],
  ['a broken file of public jobs', { [SECRET_JOBS]: 'a: b: c' }],
])('%s hides nothing', async (_, changes) =>
  expect(shownTo(PUBLIC, await check(changes))).toContain('vault'),
);

it('a bypass names the public jobs and counts the hidden ones', async () => {
  const outsider = (name, hidden) => ({ name, hidden, labels: profile('lab') });
  const report = await check({ [MORE_JOBS]: presubmits(outsider('vault', true), outsider('open', false)) });
  expect(shownTo(PUBLIC, report)).toContain('2 jobs outside queue gpu: open and 1 more');
});

it("a ConfigMap's flattened key gives a hidden repository away", () => {
  const file = 'core-services-prow-02_config-vault-keys-_prowconfig.yaml';
  const queues = new Map([['a', { name: 'a', capacity: 0, definedAt: { file, line: 3 }, comment: null }]]);
  const report = findingsOfConfig(prowConfig({}, { queues, hiddenRepos: ['vault/keys'] }));
  expect(shownTo(PUBLIC, report)).not.toContain('vault');
  expect(shownTo(SHOW_HIDDEN, report)).toContain('capacity 0');
  expect(report.subjectsOfFile('vault/other/_prowconfig.yaml')).toEqual([]);
});

describe("a Gerrit repository's tenant", () => {
  const lab = (repo) => ({ presubmits: { [repo]: [{ name: 'vault', job_queue_name: 'gpu' }] } });
  const periodic = {
    periodics: [
      {
        name: 'vault',
        job_queue_name: 'gpu',
        extra_refs: [{ org: 'https://acme-review.example.org', repo: 'lab' }],
      },
    ],
  };

  it.each([
    ['acme.example.org/lab', lab('https://acme-review.example.org/lab')],
    ['acme.example.org', lab('http://acme-review.example.org/lab/deep')],
    ['acme.example.org/lab', lab('acme-review.example.org/lab')],
    ['https://acme-review.example.org/lab', lab('https://acme-review.example.org/lab')],
    ['acme.example.org/lab', periodic],
  ])('comes from the entry %s for %j', async (entry, jobs) => {
    const report = await check({ ...tenants(entry), [MORE_JOBS]: jobs });
    expect(shownTo(PUBLIC, report)).not.toContain('vault');
    expect(shownTo(BLUE, report)).toContain('vault');
  });
});

describe('beside a hidden repository', () => {
  const jobsOf = (repo, fields) => ({
    [`ci-operator/jobs/acme/${repo}/acme-${repo}-main-presubmits.yaml`]: {
      presubmits: { [`acme/${repo}`]: [fields] },
    },
  });
  const embargo = { [MAIN]: 'deck: {hidden_repos: [acme/embargo]}', ...jobsOf('embargo', { name: 'test' }) };

  it('a mistake in a public repository with a longer name stays public', async () => {
    const report = await check({
      ...embargo,
      ...jobsOf('embargo-docs', { name: 'acme-embargo-test', job_queue_name: 'typo' }),
      'core-services/prow/02_config/acme/embargo-docs/_prowconfig.yaml': capacities('docs:'),
    });
    expect(report.findings.map(({ code }) => code)).toEqual([
      'undefined-queue',
      'implicit-pause',
      'unused-queue',
    ]);
    const sees = (subject) => isVisible(subject, PUBLIC, new Set(['acme/embargo']));
    expect(report.findings.flatMap(({ about }) => about).every(sees)).toBe(true);
  });

  it.each([
    ['acme/embargo', true],
    ['embargo', true],
    ['acme-embargo', true],
    ['test', true],
    ['acme', false],
    ['app', false],
    ['acme/embargo-docs', false],
    ['pull-ci-acme-app-main-e2e', false],
  ])('the name %s is restricted: %s', async (name, restricted) =>
    expect((await check(embargo)).subjectsOfName(name).length > 0).toBe(restricted),
  );

  it("a finding lists every path that it names, and is about each one's repository", async () => {
    const first = 'core-services/prow/02_config/acme/embargo/_prowconfig.yaml';
    const again = 'core-services/prow/02_config/other/_prowconfig.yaml';
    const report = await check({ ...embargo, [first]: capacities('lab: 1'), [again]: capacities('lab: 1') });
    expect(report.rejection).toMatchObject({ code: 'duplicate-queue', files: [again, first] });
    expect(shownTo(PUBLIC, report)).not.toContain('embargo');
  });

  it.each([
    ['whose every job is hidden', { presubmits: { 'vault/keys': [{ name: 'a', hidden: true }] } }],
    [
      'that does not parse, and has a hidden repository as a key',
      'presubmits:\n  acme/embargo:\n  - a: b: c',
    ],
  ])('a file %s is withheld whatever its path', async (_, content) => {
    const report = await check({ ...embargo, 'ci-operator/jobs/misc.yaml': content });
    expect(report.subjectsOfFile('ci-operator/jobs/misc.yaml')[0]).toMatchObject({ hidden: true });
    expect(report.subjectsOfFile(JOBS)).toEqual([]);
  });

  it.each([
    ['', {}],
    [
      ', even while its job file does not parse',
      { [SECRET_JOBS]: 'presubmits:\n  vault/keys:\n  - hidden: true\n\tname: a' },
    ],
  ])('the paths of a repository whose every job is hidden are withheld%s', async (_, changes) => {
    const report = await check({ ...secretJobs({ hidden: true }), ...changes });
    for (const path of [SECRET_QUEUES, 'core-services-prow-02_config-vault-keys-_prowconfig.yaml'])
      expect(report.subjectsOfFile(path)).toMatchObject([{ hidden: true }]);
  });
});
