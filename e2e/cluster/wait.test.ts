import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type TestCluster, clusterToolsMissing, startCluster } from '../support/apiserver';
import { BUILT_CLI, eventually, oldConfigFile, runBerth } from '../support/berth';

/** Makes the command take its stderr for a terminal, on which it shows its progress. */
const AS_TERMINAL = ['--import', 'data:text/javascript,process.stderr.isTTY=true;process.stderr.columns=200'];

describe.skipIf(clusterToolsMissing)('berth wait on a cluster', () => {
  let cluster: TestCluster;
  let namespaces = 0;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  function newProw(capacity = 1) {
    const namespace = `wait-${++namespaces}`;
    const config = `prowjob_namespace: ${namespace}\nplank: {job_queue_capacities: {gpu: ${capacity}}}\n`;
    const flags = ['--kubeconfig', cluster.kubeconfig, '--config-path', oldConfigFile(config)];
    const refs = { org: 'acme', repo: 'api', pulls: [{ number: 12, author: 'dev-1', sha: 'abc' }] };
    return {
      flags,
      create: (name, job, state = 'triggered') =>
        cluster.createJob({ name, namespace, job, state, queue: 'gpu', spec: { type: 'presubmit', refs } }),
      set: (name, state) => cluster.setStatus(name, { state }, namespace),
      remove: (name) => cluster.deleteJob(name, namespace),
      wait(...args) {
        const env = { ...process.env, TERM: 'xterm', NO_COLOR: '1' };
        const child = spawn(process.execPath, [...AS_TERMINAL, BUILT_CLI, 'wait', ...args, ...flags], {
          env,
        });
        onTestFinished(() => void child.kill());
        const output = { stdout: '', stderr: '' };
        child.stdout.on('data', (text) => (output.stdout += text));
        child.stderr.on('data', (text) => (output.stderr += text));
        const ended = once(child, 'close').then(([code]) => ({ code, stdout: output.stdout }));
        const progressLine = () => output.stderr.split('\r').at(-1);
        return { ended, shows: (text) => eventually(() => progressLine().includes(text)) };
      },
    };
  }

  it('blocks until a job starts, with its reason on a live line', async () => {
    const prow = newProw();
    await prow.create('holder', 'unit', 'pending');
    await prow.create('mine', 'e2e');
    const waiting = prow.wait('mine');
    await waiting.shows('its only slot is held by unit');
    await prow.set('holder', 'success');
    await waiting.shows('Nothing blocks it');
    await prow.set('mine', 'pending');
    expect(await waiting.ended).toEqual({ code: 0, stdout: expect.stringMatching(/^e2e: Running/) });
  });

  it.each([
    ['finish', 'failure', 0],
    ['success', 'success', 0],
    ['success', 'failure', 1],
    ['start', 'aborted', 1],
    ['finish', 'deleted', 1],
  ])('for %s, of a job that ends as %s, exits %i', async (goal, state, code) => {
    const prow = newProw();
    await prow.create('mine', 'e2e');
    const waiting = prow.wait('mine', '--for', goal);
    await waiting.shows('Nothing blocks it');
    await (state === 'deleted' ? prow.remove('mine') : prow.set('mine', state));
    expect((await waiting.ended).code).toBe(code);
  });

  it("follows a pull request's superseded run to its replacement", async () => {
    const prow = newProw(5);
    await prow.create('lint', 'lint', 'success');
    await prow.create('first', 'e2e', 'pending');
    const waiting = prow.wait('acme/api#12', '--for', 'success');
    await waiting.shows('1 of 2 jobs have succeeded');
    await prow.set('first', 'aborted');
    await waiting.shows('Waiting for its replacement');
    await prow.create('second', 'e2e', 'pending');
    await waiting.shows('1 of 2 jobs have succeeded');
    await prow.set('second', 'success');
    expect(await waiting.ended).toEqual({
      code: 0,
      stdout: 'All 2 jobs have succeeded. Hidden jobs, if there are any, are not counted.\n',
    });
  });

  it('takes a paused queue to be idle once its last run ends, though jobs still wait', async () => {
    const prow = newProw(0);
    await prow.create('holder', 'unit', 'pending');
    await prow.create('next', 'e2e');
    const waiting = prow.wait('gpu', '--for', 'idle');
    await waiting.shows('gpu has 1 running');
    await prow.set('holder', 'success');
    expect(await waiting.ended).toEqual({ code: 0, stdout: 'gpu is idle.\n' });
  });

  it('exits 3 at the timeout, and writes no progress to a pipe', async () => {
    const prow = newProw();
    await prow.create('next', 'e2e');
    const { code, stdout, stderr } = await runBerth([
      'wait',
      'gpu',
      '--for',
      'idle',
      '--timeout',
      '2s',
      '-o',
      'json',
      ...prow.flags,
    ]);
    expect([code, stderr]).toEqual([3, '']);
    expect(JSON.parse(stdout)).toMatchObject({
      outcome: 'pending',
      message: expect.stringContaining('1 more will start'),
    });
  });
});
