import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BUILT_CLI, ROOT, eventually, runBerth, serveBerth } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { AT_DEMO_TIME } from '../support/demo';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';

const { flags, configPath, dir } = savedProw();
const json = async (args, options?) => JSON.parse((await runBerth([...args, '-o', 'json'], options)).stdout);

function watchGpu(saved) {
  const child = spawn(process.execPath, [
    BUILT_CLI,
    'status',
    'gpu',
    '--watch',
    '-o',
    'json',
    ...saved.flags,
  ]);
  onTestFinished(() => void child.kill());
  return child;
}

describe('berth status', () => {
  it("gives the API's JSON", async () => {
    const berth = await serveBerth(flags);
    onTestFinished(berth.stop);
    const status = await json(['status', ...flags]);
    expect(status).toEqual(await berth.json('/api/v1/status'));
    expect(status).toMatchObject({
      now: at('11:10'),
      source: { kind: 'file', observedAt: at('11:10'), stale: false, partial: false },
      config: { namespace: 'ci', error: null },
      global: { limit: 0, running: 1 },
      queues: [
        {
          name: 'gpu',
          capacity: 1,
          state: 'full',
          running: 1,
          waiting: 2,
          definedAt: { file: configPath, line: 4 },
        },
      ],
      running: [{ id: 'holder', job: 'job-holder', queue: 'gpu' }],
      waiting: [
        { id: 'first', position: 1, tied: false, reason: 'queue-full', forecast: null },
        { id: 'second', position: 2, blockers: [{ reason: 'queue-full', limit: 1, running: 1, older: 1 }] },
      ],
    });
  });

  it('prints plain tables to a pipe, without the control characters of a name', async () => {
    const hostile = prowJob('evil', { spec: { job: 'a\u001b]0;title\u0007\nb' } });
    const { stdout, stderr, code } = await runBerth(['status', ...savedProw([...threeJobs, hostile]).flags]);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toMatch(/^gpu +full +1 running of 1 +3 +10m/m);
    expect(stdout).toMatch(/^gpu +1 +a\]0;title b +queue-full/m);
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
  });

  it('reads a gzipped list from stdin, and sets the clock', async () => {
    const stdin = gzipSync(JSON.stringify({ items: threeJobs }));
    const status = await json(
      ['status', '--prowjobs', '-', '--config-path', configPath, '--at', at('11:06')],
      { stdin },
    );
    expect(status).toMatchObject({ now: at('11:06'), past: true, waiting: [{ id: 'first' }] });
  });

  it('does not show a time with no record as a quiet one', async () => {
    const { stdout } = await runBerth(['status', ...flags, '--at', '2026-10-01T00:00:00Z']);
    expect(stdout).toMatch(/^No record: Berth cannot tell what ran or waited in ci/);
    expect(stdout).toMatch(/^gpu +no record$/m);
    expect(stdout).not.toMatch(/open|0 running/);
  });

  it('takes flags from the environment, with commas between repeated values', async () => {
    const part = (name) => `plank:\n  job_queue_capacities:\n    ${name}: 2\n`;
    const saved = savedProw(threeJobs, undefined, {
      'a/_prowconfig.yaml': part('a'),
      'b/_prowconfig.yaml': part('b'),
    });
    const env = {
      BERTH_PROWJOBS: 'jobs.json',
      BERTH_CONFIG_PATH: 'missing.yaml',
      BERTH_SUPPLEMENTAL_PROW_CONFIG_DIR: 'a, b',
      BERTH_HIDDEN_ONLY: 'false',
      BERTH_CONFIG_URL: 'https://code.example.org/blob/main/',
    };
    const { queues, waiting } = await json(['status', '--config-path', 'config.yaml'], {
      env,
      cwd: saved.dir,
    });
    expect(queues.map(({ name }) => name)).toEqual(['a', 'b', 'gpu']);
    expect(queues[0].definedAt).toEqual({
      file: 'a/_prowconfig.yaml',
      line: 3,
      url: 'https://code.example.org/blob/main/a/_prowconfig.yaml#L3',
    });
    expect(waiting[0].hidden).toBe(false);
  });

  it('calls no job stalled when the holder of its slot had to be skipped', async () => {
    const holder = prowJob('holder', { status: { state: 'pending', pendingTime: 'noon' } });
    const status = await json(['status', ...savedProw([holder, ...threeJobs.slice(1)]).flags]);
    expect(status).toMatchObject({
      source: { partial: true },
      warnings: [expect.stringContaining('Skipped 1 malformed')],
    });
    expect(status.waiting[0].reason).toBe('ready');
  });

  it('stays live with --watch', async () => {
    const saved = savedProw();
    const child = watchGpu(saved);
    let output = '';
    child.stdout.on('data', (text) => (output += text));
    await eventually(() => output.endsWith('\n'));
    writeFileSync(saved.configPath, configWith({ gpu: 0 }));
    await eventually(() => output.includes('"paused"') && output.endsWith('\n'));
    const lines = output.trim().split('\n');
    expect(lines.map((line) => JSON.parse(line).queues[0].state)).toEqual(['full', 'paused']);
  });

  it('goes on watching a queue that disappears, and ends when its reader does', async () => {
    const saved = savedProw([]);
    const child = watchGpu(saved);
    await once(child.stdout, 'data');
    writeFileSync(saved.configPath, configWith({ other: 1 }));
    expect(String(await once(child.stdout, 'data'))).toContain('"queues":[]');
    child.stdout.destroy();
    writeFileSync(saved.configPath, configWith({ gpu: 2 }));
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  it('shows the demo, and says so, when given nothing', async () => {
    const { stdout, stderr } = await runBerth(['status', '-o', 'json'], { env: AT_DEMO_TIME });
    expect(stderr).toContain('demo');
    const { queues, waiting } = JSON.parse(stdout);
    expect(queues.map(({ state }) => state)).toEqual(
      expect.arrayContaining(['full', 'paused', 'unlimited', 'undefined']),
    );
    expect(waiting.some(({ forecast }) => forecast?.samples > 20)).toBe(true);
  });
});

describe('berth why', () => {
  it('prints the sentence, the gates and the jobs in the way', async () => {
    const { stdout } = await runBerth(['why', 'second', ...flags]);
    expect(stdout).toContain(
      '2nd in line for gpu: its only slot is held by job-holder and 1 older job is ahead.',
    );
    expect(stdout).toContain('Blocks  Queue gpu: 1 running of 1, 1 older waiting');
    expect(stdout).toContain("Passes  Prow's global limit");
    expect(stdout).toMatch(/JOB +WHY +FOR +STARTS +FINISHES/);
    expect(stdout).toMatch(/In the way\n.*\n.*job-holder.*\n.*job-first/);
  });

  it("quotes Prow's description only where it tells something", async () => {
    const saved = savedProw(
      [
        ['pending', 'Job triggered.'],
        ['success', 'Job succeeded.'],
        ['failure', 'Job failed.'],
        ['aborted', 'Job triggered.'],
        ['error', 'Pod pending timeout.'],
      ].map(([state, description]) =>
        prowJob(state, { status: { state, description, pendingTime: at('11:00') } }),
      ),
    );
    const { stdout } = await runBerth(['why', 'acme/lab#12', ...saved.flags]);
    expect(stdout.match(/^job-\w+$/gm)).toHaveLength(5);
    expect(stdout.match(/^(Prow says|Job ).*/gm)).toEqual(['Prow says: Pod pending timeout.']);
  });

  it("uses the pages' words for what a pod is doing", async () => {
    const { stdout } = await runBerth(['status', 'gpu', '--demo'], { env: AT_DEMO_TIME });
    expect(stdout).toMatch(/ running +Testing for \d/);
  });

  it('explains the first 100 jobs of a long queue, and says so', async () => {
    const saved = savedProw(Array.from({ length: 150 }, (_, index) => prowJob(`n${index}`)));
    const { stdout, stderr } = await runBerth(['why', 'gpu', '-o', 'json', ...saved.flags]);
    expect([JSON.parse(stdout).length, stderr]).toEqual([100, expect.stringContaining('first 100 of 150')]);
  });

  it("gives a list of a pull request's jobs", async () => {
    const jobs = await json(['why', 'https://github.com/ACME/lab/pull/12/files', ...flags]);
    expect(jobs.map(({ id, state }) => `${id} ${state}`)).toEqual([
      'first triggered',
      'second triggered',
      'holder pending',
    ]);
  });
});

it('berth replay plays the traffic at another capacity', async () => {
  const run = (name, created, started, ended) =>
    prowJob(name, {
      metadata: { creationTimestamp: at(created) },
      status: { state: 'success', pendingTime: at(started), completionTime: at(ended) },
    });
  const saved = savedProw([run('a', '10:00', '10:00', '10:30'), run('b', '10:10', '10:30', '11:00')]);
  const replay = (capacity) => json(['replay', 'gpu', '--capacity', capacity, ...saved.flags]);
  expect(await replay('1')).toMatchObject({
    queue: 'gpu',
    capacity: 1,
    jobs: 2,
    utilisation: 1,
    waitSeconds: { max: 1200 },
  });
  expect(await replay('2')).toMatchObject({ utilisation: 0.5, waitSeconds: { p50: 0, p90: 0, max: 0 } });
  expect((await runBerth(['replay', 'gpu', '--capacity', '2', ...saved.flags])).stdout).toMatch(
    /config.yaml:4:\n.*\n.*\n +gpu: 2/,
  );
});

it('berth replay adds a row as configured if the limit changed', async () => {
  const run = (name, limit, created, started, ended) =>
    prowJob(name, {
      metadata: { creationTimestamp: at(created) },
      spec: { job: 'publish', job_queue_name: '', max_concurrency: limit },
      status: { state: 'success', pendingTime: at(started), completionTime: at(ended) },
    });
  const saved = savedProw([
    run('a', 1, '10:00', '10:00', '10:30'),
    run('b', 1, '10:10', '10:30', '11:00'),
    run('c', 2, '11:10', '11:10', '11:20'),
  ]);
  const { stdout } = await runBerth(['replay', '--job', 'publish', '--capacity', '2', ...saved.flags]);
  expect(stdout).toMatch(/^ +2 +0s +0s +0s .* now, tried$[^]*^ +varied +0s +20m +20m .* as configured$/m);
});

it('berth check fails on an undefined queue', async () => {
  const saved = savedProw([], undefined, {
    'jobs/a.yaml': 'periodics:\n- name: nightly\n  job_queue_name: gpus\n',
  });
  const { code, stdout } = await runBerth(
    ['check', '--config-path', 'config.yaml', '--job-config-path', 'jobs', '-o', 'json'],
    { cwd: saved.dir },
  );
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings[0]).toMatchObject({
    code: 'undefined-queue',
    file: 'jobs/a.yaml',
    line: 3,
  });
});

it('berth check fails even when nothing reads its output', async () => {
  const child = spawn(process.execPath, [
    BUILT_CLI,
    'check',
    '--config-path',
    savedProw([], 'plank: [').configPath,
  ]);
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([1, null]);
});

it('has help and a version', async () => {
  expect((await runBerth(['--version'])).stdout.trim()).toBe(
    JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version,
  );
  expect(await runBerth(['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/serve[^]*status[^]*why[^]*replay[^]*check/),
  });
  expect((await runBerth(['status', '--help'])).stdout).toMatch(/--from-deck[^]*BERTH_CONFIG_PATH/);
});

const broken = savedProw(threeJobs, 'plank:\n  job_queue_capacities:\n    gpu: "2"\n');
it.each([
  [1, ['status', 'GPU', ...flags], 'there is a queue "gpu"'],
  [1, ['why', 'nothing', ...flags], 'No job, pull request or queue matches "nothing"'],
  [1, ['replay', 'nothing', '--capacity', '1', ...flags], 'No queue is named'],
  [1, ['why', 'org/repo#12'], 'This is the demo'],
  [2, ['stats'], '"stats" is not a command'],
  [2, ['status', '--nope'], "unknown option '--nope'"],
  [2, ['status', '--prowjobs', 'jobs.json'], "--prowjobs needs Prow's config"],
  [2, ['status', '--config-path', ''], 'Expected a value'],
  [2, ['status', '--demo', ...flags], 'Give one'],
  [2, ['status', '--show-hidden', '--tenant-id', 'a'], 'exclude each other'],
  [2, ['status', '--at', '2026-12-01T11:00'], 'a time with its zone'],
  [2, ['status', '--deck-url', 'javascript:alert(1)'], 'http or https URL'],
  [2, ['status', '--prowjobs', configPath, '--config-path', configPath], configPath],
  [2, ['replay', 'gpu', ...flags], '--capacity is required'],
  [2, ['replay', 'gpu', '--capacity', '1e9', ...flags], 'a whole number'],
  [2, ['serve', '--port', '70000'], 'a whole number'],
  [2, ['serve', '--port', '0', ...broken.flags], 'config.yaml:3'],
  [2, ['check'], 'nothing to check'],
  [2, ['check', '--config-path', join(dir, 'missing.yaml')], 'missing.yaml'],
])('exits %i on mistake %#, with the cause and no stack', async (code, args, cause) => {
  const result = await runBerth(args);
  expect(result).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(cause) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});
