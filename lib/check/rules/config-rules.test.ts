import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { BOSKOS, E2E_JOB, JOBS, MAIN, MORE_JOBS, OTHER, OWNER, TESTS } from '../fixtures/release';
import { E2E_TEST, capacities, check, presubmits, tests } from '../fixtures/release';

const found = async (changes, inputs?) => (await check(changes, inputs)).findings;
const finding = (code, file, line, text) => ({ code, file, line, message: expect.stringContaining(text) });

it('a sound repository has no findings', async () => expect(await found({})).toEqual([]));

describe('invalid-config', () => {
  it.each([
    ['a config that does not parse', OWNER, `${capacities('gpu: 2')}\tx: 1`, 4, 'invalid YAML'],
    ['a quoted capacity', OWNER, capacities('gpu: "2"'), 3, 'job queue gpu must be a whole number'],
    ['a main-only field', OTHER, 'deck:\n  hidden_repos: [a]', 2, 'only in the main config'],
    ['a negative global limit', MAIN, 'plank:\n  max_concurrency: -1', 2, 'must not be negative'],
    ['a Helm template', MAIN, '{{- if .Values.on }}\nplank: {}\n{{- end }}', 1, 'unrendered Helm template'],
    ['a broken job file', JOBS, 'a: b: c\n# pull-ci-acme-app-main-e2e', 1, 'invalid YAML'],
    ['a list of queues on a job', MORE_JOBS, 'periodics:\n- job_queue_name: [gpu]', 2, 'must be a string'],
    ['a negative job limit', MORE_JOBS, 'periodics:\n- max_concurrency: -1', 2, 'must not be negative'],
    [
      'a repeated base name',
      'ci-operator/jobs/z/acme-app-main-presubmits.yaml',
      '',
      1,
      'duplicated basename',
    ],
    ['a broken ci-operator config', TESTS, 'a: b: c', 1, 'invalid YAML'],
    ['a boskos config without resources', BOSKOS, 'plank: {}', 1, 'not a boskos config'],
  ])('%s is the one finding', async (_, file, content, line, text) => {
    expect(await found({ [file]: content })).toMatchObject([finding('invalid-config', file, line, text)]);
  });

  it.each([
    ['a gzipped file', { [OWNER]: gzipSync(capacities('gpu: 2')) }],
    ["Prow's own templates", { [MAIN]: "plank:\n  job_url_template: '{{if .Spec.Refs}}a{{end}}'" }],
    ['a file that is not YAML by name', { 'ci-operator/jobs/OWNERS': 'a: b: c' }],
    ['an ignored file', { [MORE_JOBS]: 'a: b: c', 'ci-operator/jobs/.prowignore': 'acme/**/*-other.yaml' }],
    ['an ignored folder', { 'ci-operator/jobs/a/b/c.yaml': '[', 'ci-operator/jobs/a/.prowignore': 'b/\r\n' }],
  ])('%s stays quiet', async (_, changes) => expect(await found(changes)).toEqual([]));

  it('a deeper .prowignore takes a file back', async () => {
    const changes = {
      [MORE_JOBS]: '[',
      'ci-operator/jobs/.prowignore': '*-other.yaml',
      'ci-operator/jobs/acme/.prowignore': '!*-other.yaml',
    };
    expect(await found(changes)).toMatchObject([{ code: 'invalid-config', file: MORE_JOBS }]);
  });

  it('one run reports every fault, and a broken file excuses only the names in it', async () => {
    const findings = await found({
      [OWNER]: capacities('gpu: 2.5', 'lab: many'),
      [OTHER]: 'a: b: c',
      [MORE_JOBS]: presubmits({ name: 'x', job_queue_name: 'gp' }),
    });
    expect(findings.map(({ code, line }) => [code, line])).toEqual([
      ['invalid-config', 3],
      ['undefined-queue', 4],
      ['invalid-config', 4],
      ['invalid-config', 1],
    ]);
  });
});

describe('duplicate-queue', () => {
  it('names both places', async () => {
    expect(await found({ [OTHER]: capacities('gpu: 2') })).toMatchObject([
      finding(
        'duplicate-queue',
        OTHER,
        3,
        `job queue gpu passed more than once: in ${OWNER}:3 and in ${OTHER}:3`,
      ),
    ]);
  });

  it('a name in another letter case is another queue', async () => {
    expect(await found({ [OTHER]: capacities('GPU: 2') })).toMatchObject([{ code: 'unused-queue' }]);
  });
});

describe('pauses', () => {
  it.each([
    ['gpu:', 'implicit-pause', 'warning'],
    ['gpu: ~', 'implicit-pause', 'warning'],
    ['gpu: 0', 'paused-queue', 'info'],
  ])('`%s` is %s alone', async (line, code, severity) => {
    expect(await found({ [OWNER]: capacities(line) })).toMatchObject([
      { code, severity, line: 3, queue: 'gpu' },
    ]);
  });

  it('no limit is no pause', async () => expect(await found({ [OWNER]: capacities('gpu: -1') })).toEqual([]));
});

describe('ignored-setting', () => {
  const PLUGINS = OWNER.replace('_prow', '_plugin');
  const VARIANT = TESTS.replace('main', 'main__arm');

  it.each([
    ['camel case', OTHER, 'plank:\n  jobQueueCapacities: {a: 1}', 2, 'no setting has that name'],
    ['the singular', OTHER, 'plank:\n  job_queue_capacity: {a: 1}', 2, 'no setting has that name'],
    ['the top level', OTHER, 'job_queue_capacities: {a: 1}', 1, 'not directly under plank'],
    ['a misspelt plank', MAIN, 'planck:\n  job_queue_capacities: {a: 1}', 2, 'not directly under plank'],
    ['a repeated queue', OWNER, capacities('gpu: 5', 'gpu: 2'), 3, 'repeated key'],
    ['a repeated plank', OWNER, capacities('a: 1') + capacities('gpu: 2'), 2, 'repeated key'],
    ['a merge after the key', OWNER, capacities('gpu: 5', '<<: {gpu: 2}'), 3, 'repeated key'],
    ['a queue not indented', OTHER, 'plank:\n  job_queue_capacities:\n  a: 1', 3, 'not inside it'],
    [
      'a second document',
      OWNER,
      `${capacities('gpu: 2')}---\n${capacities('a: 1')}`,
      6,
      'first YAML document',
    ],
    ['a job file', MORE_JOBS, capacities('a: 1'), 2, 'main config'],
    ['a .yml file', OTHER.replace('.yaml', '.yml'), capacities('a: 1'), 2, '*_prowconfig.yaml'],
    ['a misspelt field of a job', MORE_JOBS, 'periodics:\n- jobQueueName: gpu', 2, 'joins no queue'],
    [
      'a name under spec',
      MORE_JOBS,
      'periodics:\n- spec:\n    job_queue_name: a',
      3,
      'not directly on a job',
    ],
    [
      'a name in a container',
      MORE_JOBS,
      'periodics:\n- spec: {containers: [jobQueueName: a]}',
      2,
      'not directly',
    ],
    [
      "a queue's name among labels",
      MORE_JOBS,
      'periodics:\n- labels: {job_queue_name: gpu}',
      2,
      'not directly',
    ],
    ['camel case on a test', VARIANT, 'tests:\n- jobQueueName: gpu', 2, 'no test field'],
    ['a short name on a test', VARIANT, 'tests:\n- job_queue: gpu', 2, 'no test field'],
    ['a name under steps', VARIANT, 'tests:\n- steps:\n    job_queue_name: gpu', 3, 'not directly on a test'],
    [
      'a name above all tests, once',
      VARIANT,
      'tests: [as: a, as: b]\njob_queue_name: gpu',
      2,
      'not directly',
    ],
    ['a plugin config', PLUGINS, capacities('a: 1'), 2, '*_prowconfig.yaml'],
    ["an owner's _config.yaml", OWNER.replace('_prow', '_'), capacities('a: 1'), 2, '*_prowconfig.yaml'],
  ])('reports %s', async (_, file, content, line, text) => {
    expect(await found({ [file]: content })).toMatchObject([finding('ignored-setting', file, line, text)]);
  });

  it.each([
    ['another letter case', 'Plank:\n  Job_Queue_Capacities: {gpu: 2}'],
    ['a default that is overridden', `x: &q {gpu: 9}\n${capacities('<<: *q', 'gpu: 2')}`],
    ['an anchor outside plank', 'x: &p\n  job_queue_capacities: {gpu: 2}\nplank: *p'],
    ['a leading document marker', `# Queues\n---\n${capacities('gpu: 2')}`],
  ])('%s stays quiet', async (_, content) => expect(await found({ [OWNER]: content })).toEqual([]));

  it.each([
    ["a test's variable", TESTS, tests([E2E_TEST, { as: 'b', steps: { env: { JOB_QUEUE_NAME: 'gpu' } } }])],
    ['a label that names no queue', MORE_JOBS, 'periodics: [labels: {job_queue_name: batch}]'],
    ['a nested `queue`', MORE_JOBS, 'periodics: [reporter_config: {queue: gpu}]'],
    ['an empty name', MORE_JOBS, 'periodics: [job_queue_name: ""]'],
    ['a plugin config that does not parse', PLUGINS, 'a: b: job_queue_capacities'],
    ['a plugin config that is not text', PLUGINS, Buffer.from([0xff, 0])],
  ])('%s is no queue setting', async (_, file, content) =>
    expect(await found({ [file]: content })).toEqual([]),
  );

  it("outside a release repository, another file may be a second Prow's config", async () => {
    const changes = {
      [PLUGINS]: capacities('a: 1'),
      [MAIN.replace('_config', 'staging')]: capacities('a: 1'),
    };
    expect(await found(changes, { releaseLayout: false })).toMatchObject([{ file: PLUGINS }]);
  });

  it('a main config inside the job tree stays quiet', async () => {
    const changes = { [MAIN]: capacities('gpu: 2'), [OWNER]: null, [TESTS]: null, [BOSKOS]: null };
    const job = { [MAIN.replace('_config.yaml', 'jobs.yaml')]: presubmits(E2E_JOB) };
    expect(
      await found({ ...changes, ...job }, { jobConfigPath: 'core-services', releaseLayout: false }),
    ).toEqual([]);
  });
});

describe('unused-queue', () => {
  const spare = { [OTHER]: capacities('spare: 1') };

  it('reports a queue with no member', async () => {
    expect(await found(spare)).toMatchObject([finding('unused-queue', OTHER, 3, 'spare')]);
  });

  it('a job in the main config is a member', async () => {
    expect(await found({ ...spare, [MAIN]: 'periodics: [{name: a, job_queue_name: spare}]' })).toEqual([]);
  });

  it('says nothing without a job tree', async () => {
    expect(await check(spare, { jobConfigPath: undefined })).toMatchObject({ findings: [], hasJobs: false });
  });
});

describe('misplaced-queue', () => {
  const inMain = { [MAIN]: capacities('gpu: 2'), [OWNER]: null };

  it("reports a queue in a release repository's main config", async () => {
    expect(await found(inMain)).toMatchObject([finding('misplaced-queue', MAIN, 3, 'gpu')]);
  });

  it('any other layout may keep it there', async () => {
    expect(await found(inMain, { releaseLayout: false })).toEqual([]);
  });
});
