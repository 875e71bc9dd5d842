import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { dump } from 'js-yaml';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BUILT_CLI, eventually, runBerth, scratchDir, serveBerth } from '../support/berth';
import { startDeck } from '../support/deck';
import { configWith, savedProw, threeJobs } from '../support/saved-prow';

const capacities = (line: string) => `plank:\n  job_queue_capacities:\n    ${line}\n`;
const configMap = (data: object, binaryData?: object) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  data,
  binaryData,
});
const zipped = (text: string) => gzipSync(text).toString('base64');
const jobs = (repo: string, name: string, queue = 'gpu') =>
  dump({ presubmits: { [repo]: [{ name, job_queue_name: queue }] } });

async function serve(flags: string[], cwd?: string) {
  const berth = await serveBerth(flags, { cwd });
  onTestFinished(async () => void (await berth.stop()));
  return berth;
}

const check = (files: Record<string, string>, ...flags: string[]) =>
  runBerth(['check', '--config-path', 'config.yaml', ...flags], { cwd: scratchDir(files) });

describe('a ConfigMap manifest', () => {
  const config = configMap(
    { 'config.yaml': 'prowjob_namespace: ci\ndeck: {hidden_repos: [acme/embargo]}', VERSION: 'abc' },
    {
      'config-acme-embargo-_prowconfig.yaml': zipped(capacities('lab: 3')),
      'config-acme-embargo-docs-_prowconfig.yaml': zipped(capacities('gpu: 1')),
    },
  );

  it.each([
    ['YAML', dump(config)],
    ['a JSON list', JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [config] })],
  ])('as --config-path, in %s, gives its supplemental queues and hides a hidden key', async (_, text) => {
    const { stdout } = await runBerth(['status', '-o', 'json', ...savedProw(threeJobs, text).flags]);
    expect(JSON.parse(stdout).queues).toMatchObject([
      { name: 'gpu', capacity: 1, definedAt: { file: 'config-acme-embargo-docs-_prowconfig.yaml', line: 3 } },
      { name: 'lab', capacity: 3, definedAt: null },
    ]);
  });

  it('as --job-config-path gives its jobs', async () => {
    const manifest = configMap(
      { 'a.yaml': jobs('acme/a', 'one'), VERSION: 'abc' },
      { 'b.yaml': zipped(jobs('acme/b', 'two', 'gp')) },
    );
    const files = { 'config.yaml': dump(config), 'jobs.yaml': dump(manifest) };
    const { code, stdout } = await check(files, '--job-config-path', 'jobs.yaml');
    expect(code).toBe(1);
    expect(stdout).toMatch(/^b\.yaml:4: error \[undefined-queue\][^]*Checked 2 queues and 2 member jobs/);
  });

  it('can hold the config and the jobs, for both flags', async () => {
    const manifests = [
      { 'config.yaml': capacities('gpu: 1') },
      { 'plugins.yaml': 'plugins: {}' },
      { 'a.yaml': jobs('acme/a', 'one') },
    ];
    const files = { 'config.yaml': manifests.map((data) => dump(configMap(data))).join('---\n') };
    expect((await check(files, '--job-config-path', 'config.yaml')).stdout).toBe(
      'Checked 1 queue and 1 member job: no findings.\n',
    );
  });

  it('can come through a pipe', () => {
    const { dir } = savedProw(threeJobs, dump(config));
    const script = '"$0" "$1" status -o json --prowjobs jobs.json --config-path <(cat config.yaml)';
    const stdout = execFileSync('bash', ['-c', script, process.execPath, BUILT_CLI], {
      cwd: dir,
      encoding: 'utf8',
    });
    expect(JSON.parse(stdout).queues[0]).toMatchObject({ capacity: 1, definedAt: { line: 3 } });
  });
});

describe('a file of the wrong kind', () => {
  const plugins = dump(configMap({ 'plugins.yaml': 'plugins: {acme: {}}' }));
  const base64 = Buffer.from(capacities('gpu: 1')).toString('base64');

  it.each([
    ['', 'it is empty'],
    [plugins, "it is Prow's plugin config"],
    ['<!DOCTYPE html><title>Sign in</title>', 'it is an HTML page'],
    [base64, 'it is base64'],
  ])('fails the check as --config-path: %j', async (text, found) => {
    const { code, stdout } = await check({ 'config.yaml': text });
    expect(code).toBe(1);
    expect(stdout).toMatch(new RegExp(`${found}.*Berth needs Prow's main config`));
  });

  it.each([
    [plugins, 'no job definitions in a ConfigMap key'],
    ['plugins: {acme: {}}', "it is Prow's plugin config"],
    ['<html>', 'it is an HTML page'],
    [base64, 'it is base64'],
  ])('is refused as --job-config-path: %j', async (text, found) => {
    const files = { 'config.yaml': capacities('gpu: 1'), 'jobs.yaml': text };
    const { code, stderr } = await check(files, '--job-config-path', 'jobs.yaml');
    expect(code).toBe(2);
    expect(stderr).toMatch(
      new RegExp(`jobs.yaml: .*${found}.*Berth needs a file or tree of job definitions`),
    );
  });
});

describe('a flag given twice', () => {
  it.each([
    ['check', '--job-config-path', 'a', '--job-config-path=b'],
    ['check', '-o', 'json', '--output', 'text'],
    ['serve', '--port', '0', '--port', '0'],
    ['--from-deck', 'http://127.0.0.1:1', '--from-deck', 'http://127.0.0.1:2'],
    ['status', '--at', '1h', '--at', '2h'],
    ['why', 'gpu', '--config-path', 'a', '--config-path', 'b'],
    ['replay', 'gpu', '--capacity', '1', '--capacity', '2'],
  ])('is a usage error: %s %s %s', async (...args) => {
    expect(await runBerth(args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('takes one value'),
    });
  });

  it('is fine if it is repeatable, or if one of the two is a variable', async () => {
    const cwd = scratchDir({
      'config.yaml': capacities('gpu: 1'),
      'a/_prowconfig.yaml': capacities('a: 1'),
      'b/_prowconfig.yaml': capacities('b: 1'),
    });
    const dirs = ['a', 'b'].flatMap((dir) => ['--supplemental-prow-config-dir', dir]);
    const { stdout } = await runBerth(['check', '--config-path', 'config.yaml', ...dirs], {
      cwd,
      env: { BERTH_CONFIG_PATH: 'none' },
    });
    expect(stdout).toContain('Checked 3 queues');
  });
});

it("job definitions can be given beside a Deck, and are hidden by Deck's config", async () => {
  const hiding =
    'deck:\n  hidden_repos:\n  - vault\nprowjob_default_entries:\n- config:\n    tenant_id: red\n  repo: red\n';
  const deck = await startDeck({ jobs: threeJobs, config: configWith({ gpu: 1 }, hiding) });
  onTestFinished(() => deck.stop());
  const cwd = scratchDir({
    'jobs/a.yaml': jobs('acme/api', 'open'),
    'jobs/b.yaml': jobs('vault/keys', 'secret'),
    'jobs/c.yaml': jobs('red/app', 'tenant'),
  });
  const berth = await serve(
    ['--from-deck', deck.url, '--job-config-path', 'jobs', '--config-url', 'https://git.example.org/main'],
    cwd,
  );
  const members = await eventually(async () => {
    const list = await berth.json('/api/v1/queues/gpu/members');
    return list.jobTree === 'loaded' && list;
  });
  expect(members).toMatchObject({
    total: 3,
    hidden: 2,
    items: [{ job: 'open', definedAt: { url: 'https://git.example.org/main/jobs/a.yaml#L4' } }],
  });
});

it('a main config that is blanked under a running server reveals no hidden job', async () => {
  const secret = threeJobs.map((job: any) => ({
    ...job,
    spec: { ...job.spec, job: 'secret-job', refs: { org: 'vault', repo: 'keys' } },
  }));
  const { flags, configPath, dir } = savedProw(
    secret,
    configWith({ gpu: 1 }, 'deck: {hidden_repos: [vault]}\n'),
    {
      'jobs/a.yaml': jobs('vault/keys', 'secret-job'),
      'jobs/b.yaml': jobs('acme/api', 'open'),
    },
  );
  const berth = await serve([...flags, '--job-config-path', join(dir, 'jobs')]);
  await eventually(async () => (await berth.json('/api/v1/config')).jobTree === 'loaded');
  writeFileSync(configPath, '# Restored soon.\n');
  await eventually(async () => {
    const { config, findings } = await berth.json('/api/v1/config');
    return config.error?.includes('it is empty') && findings[0]?.message.includes('it is empty');
  });
  const [status, members] = await Promise.all(
    ['status', 'queues/gpu/members'].map((route) => berth.json(`/api/v1/${route}`)),
  );
  expect(status.queues).toMatchObject([{ capacity: 1, waiting: 2 }]);
  expect(members.items).toMatchObject([{ job: 'open' }]);
  expect(JSON.stringify([status, members])).not.toMatch(/secret-job|vault/);
});

it.each([
  ['hidden_repos', `${configWith({ gpu: 1 })}deck:\n  hidden_repo: [vault]\n`, 'Prow silently ignores'],
  ['job_queue_capacities', 'prowjob_namespace: ci\nplank:\n  job_queue_capacity: {gpu: 1}\n', 'Rename it to'],
])('a misspelt %s is a warning beside every answer that it changes', async (_, config, words) => {
  const { stdout } = await runBerth(['status', '-o', 'json', ...savedProw(threeJobs, config).flags]);
  expect(JSON.parse(stdout).warnings).toEqual([expect.stringContaining(words)]);
});
