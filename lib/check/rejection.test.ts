import { describe, expect, it } from 'vitest';
import { prowConfig } from '@/lib/testing/builders';
import { BOSKOS, JOBS, MAIN, MORE_JOBS, OTHER, OWNER, PROFILES, TESTS } from './fixtures/release';
import { E2E_JOB, capacities, check, presubmits, releaseRepo } from './fixtures/release';
import { runCheck } from './run';

const BROKEN = 'a: b: c';
const MISSPELT = 'plank:\n  job_queue_capacites:\n    gpu: 2\n';

it("reads boskos's config from its mounted ConfigMap, which may be empty", async () => {
  const poolsWith = async (files) =>
    (await check(files, { boskosConfig: 'mount' })).queues.flatMap(({ pools }) =>
      pools.map(({ size }) => size),
    );
  const config = 'resources: [{type: gpu-hosts, names: [a, b, c]}]';
  expect(await poolsWith({ 'mount/config': config })).toEqual([3]);
  expect(await poolsWith({ 'mount/..data/.keep': '' })).toEqual([]);
});

it.each([TESTS, BOSKOS, PROFILES])('a broken %s is an error, but Plank never reads it', async (file) => {
  const { findings, rejection } = await check({ [file]: BROKEN });
  expect(findings).toMatchObject([
    { file, severity: 'error', fix: expect.stringContaining('Plank never reads it') },
  ]);
  expect(rejection).toBeNull();
});

it.each([
  [
    'a broken job file, not a broken ci-operator file',
    { [TESTS]: BROKEN, [MORE_JOBS]: BROKEN },
    'invalid-config',
    MORE_JOBS,
  ],
  [
    'a broken supplemental file, not a broken job file',
    { [OTHER]: BROKEN, [MORE_JOBS]: BROKEN },
    'invalid-config',
    OTHER,
  ],
  ['a duplicate', { [OTHER]: capacities('gpu: 1') }, 'duplicate-queue', OTHER],
  ['misspelt capacities', { [OWNER]: MISSPELT }, 'ignored-setting', OWNER],
  ['capacities outside plank', { [OWNER]: 'job_queue_capacities: {gpu: 2}' }, 'ignored-setting', OWNER],
  [
    'a capacity that is not indented',
    { [OWNER]: 'plank:\n  job_queue_capacities:\n  gpu: 2' },
    'ignored-setting',
    OWNER,
  ],
  ['a misnamed file', { [OWNER]: null, [`${OTHER}l`]: capacities('gpu: 2') }, 'ignored-setting', `${OTHER}l`],
  ['a blank main config that held the queues', { [OWNER]: null, [MAIN]: '\n' }, 'invalid-config', MAIN],
  ['the job, if its queue is removed', { [OWNER]: null }, 'undefined-queue', JOBS],
  [
    'the job, if the ignored capacities are of other queues',
    { [OWNER]: MISSPELT.replace('gpu', 'lab') },
    'undefined-queue',
    JOBS,
  ],
  [
    'a public job before a hidden one',
    { [OWNER]: null, [MORE_JOBS]: presubmits({ name: 'a', hidden: true, job_queue_name: 'gpu' }) },
    'undefined-queue',
    JOBS,
  ],
])('the root cause, which leads the findings, is %s', async (_, changes, code, file) => {
  const { findings, rejection } = await check(changes);
  expect(rejection).toMatchObject({ code, file });
  expect(findings[0]).toBe(rejection);
});

it('jobs that lost their queue to a misspelling point to its fix', async () => {
  const { findings, rejection } = await check({ [OWNER]: MISSPELT });
  expect(rejection).toMatchObject({
    message: expect.stringContaining('leaves job queue gpu undefined, so Plank refuses the whole config'),
    fix: 'Rename it to job_queue_capacities.',
    queue: 'gpu',
  });
  expect(findings.find(({ file }) => file === JOBS)).toMatchObject({
    fix: expect.stringContaining(`Correct job_queue_capacites at ${OWNER}:2`),
    files: [JOBS, OWNER],
  });
});

it('a blank main config is an error, but no rejection while every queue is defined', async () => {
  expect(await check({ [MAIN]: '' })).toMatchObject({
    findings: [{ file: MAIN, severity: 'error' }],
    rejection: null,
  });
});

it("Deck's config has loaded, whatever the local job tree holds", async () => {
  const report = await runCheck({
    baseDir: releaseRepo(),
    jobConfigPath: 'ci-operator/jobs',
    supplementalSuffix: '_prowconfig.yaml',
    remote: { merged: prowConfig({ gp: 1 }) },
  });
  expect(report.findings[0].message).toContain(`gpu on job ${E2E_JOB.name}`);
  expect(report.rejection).toBeNull();
});

describe('hidden_repos', () => {
  it.each([
    ['deck:\n  hidden_repo: [vault]', 2],
    ['deck:\n  hiddenRepos: [vault]', 2],
    ['deck:\n  hidden-repositories: [vault]', 2],
    ['deck:\nhidden_repos: [vault]', 2],
    ['deck:\n  spyglass:\n    hidden_repos: [vault]', 3],
    ['plank:\n  hidden_repos: [vault]', 2],
    ['deck:\n  hidden_repos: [vault]\ndeck: {}', 2],
  ])('in %j is a warning that names no repository', async (main, line) => {
    const { findings } = await check({ [MAIN]: main });
    expect(findings).toMatchObject([{ code: 'ignored-setting', severity: 'warning', file: MAIN, line }]);
    expect(JSON.stringify(findings)).not.toContain('vault');
  });

  it.each(['deck:\n  Hidden_Repos: [vault]', 'x: &x\n  hidden_repos: [vault]\ndeck: *x'])(
    'in %j counts',
    async (main) => expect((await check({ [MAIN]: main })).findings).toEqual([]),
  );
});
