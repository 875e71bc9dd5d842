import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Libsql from 'libsql';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { finishedJob } from '@/lib/testing/builders';
import { clusterToolsMissing, startCluster, type TestCluster } from '../support/apiserver';
import { eventually, oldConfigFile, runBerth, scratchDir, serveBerth } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { POSTGRES_PASSWORD } from '../support/postgres';
import { onPath } from '../support/tools';
import { bothDatabases, newFile, seen, sqliteRows, storeAt } from './support';

const databases = bothDatabases();
const [sqlite, postgres] = databases;
const POLL = { timeout: 60_000, interval: 200 };
const configText = (namespace, gpu = 1) =>
  `prowjob_namespace: ${namespace}\nplank: {job_queue_capacities: {gpu: ${gpu}}}\n`;

async function serve(flags, options = {}) {
  const berth = await serveBerth(flags, options);
  onTestFinished(async () => void (await berth.stop()));
  return berth;
}

const historyState = (berth) => async () => (await berth.json('/api/v1/queues')).history.state;

const storedIds = (database, address) => async () =>
  (await database.rows(address, 'select id from berth_runs order by id').catch(() => [])).map(({ id }) => id);

describe.skipIf(clusterToolsMissing)('history beside a real cluster', () => {
  let cluster: TestCluster;
  let namespaces = 0;
  beforeAll(async () => void (cluster = await startCluster()));
  afterAll(() => cluster?.stop());

  async function newProw() {
    const namespace = `ci-${++namespaces}`;
    const create = (name, more = {}) =>
      cluster.createJob({ name, namespace, job: 'e2e', queue: 'gpu', ...more });
    await create('a', { state: 'pending' });
    const flags = ['--kubeconfig', cluster.kubeconfig, '--config-path', oldConfigFile(configText(namespace))];
    return { namespace, create, flags };
  }

  /** While the store fails a job comes and goes, and another stays. Afterwards the store has both. */
  async function expectToCatchUp(database, address, { fail, recover }, cause) {
    const { namespace, create, flags } = await newProw();
    const berth = await serve([...flags, '--history', address]);
    await expect.poll(storedIds(database, address), POLL).toEqual(['a']);

    await fail(berth);
    await create('b', { state: 'success' });
    await create('c');
    await eventually(async () => (await berth.json('/api/v1/status')).waiting.length === 1);
    await cluster.deleteJob('b', namespace);
    await expect.poll(async () => (await berth.json('/api/v1/status')).warnings.join(), POLL).toMatch(cause);
    expect(await berth.json('/api/v1/jobs/c')).toMatchObject({
      reason: 'queue-full',
      history: { error: expect.stringMatching(/^History is behind/) },
    });
    for (const path of ['/', '/queues/gpu', '/api/v1/queues/gpu/history', '/healthz/ready'])
      expect((await fetch(berth.url + path)).status, path).toBe(200);
    expect(await (await fetch(`${berth.url}/metrics`)).text()).toContain('berth_history_behind 1');
    const shown = JSON.stringify(await berth.json('/api/v1/status'));

    await recover(berth);
    await expect.poll(storedIds(database, address), POLL).toEqual(['a', 'b', 'c']);
    await expect.poll(historyState(berth), POLL).toBe('current');
    expect(berth.output.stderr).toContain('history-failed');
    expect(shown + berth.output.stderr).not.toContain(POSTGRES_PASSWORD);
  }

  it('catches up after its file was locked', async () => {
    const file = newFile();
    let other;
    const fail = () => (other = new Libsql(file, { timeout: 20_000 })).exec('begin immediate');
    await expectToCatchUp(sqlite, file, { fail, recover: () => other.exec('rollback') }, /has it locked/);
  });

  it.each([
    ['deleted', (file) => ['', '-wal', '-shm'].forEach((suffix) => rmSync(file + suffix))],
    ['moved', (file) => renameSync(file, `${file}.old`)],
  ])('starts anew when its file is %s, and claims no time whose jobs went with it', async (_, lose) => {
    const { namespace, create, flags } = await newProw();
    const file = newFile();
    const berth = await serve([...flags, '--history', file]);
    const watched = () =>
      sqlite.rows(file, "select * from berth_spans where kind = 'watched'").catch(() => []);
    await create('swept', { state: 'success' });
    await expect.poll(storedIds(sqlite, file), POLL).toEqual(['a', 'swept']);
    await cluster.deleteJob('swept', namespace);
    // Once Berth has this job, it has seen the deletion too.
    await create('b');
    await expect.poll(storedIds(sqlite, file), POLL).toEqual(['a', 'b', 'swept']);
    await expect.poll(watched, POLL).toSatisfy(([span]) => span?.to_at - span?.from_at >= 1000);
    const [lost] = await watched();

    lose(file);
    await create('c');
    await eventually(() => berth.output.stderr.includes('moved, replaced or deleted'));
    await expect.poll(historyState(berth), POLL).toBe('current');
    await expect.poll(storedIds(sqlite, file), POLL).toEqual(['a', 'b', 'c']);
    await expect.poll(watched, POLL).toHaveLength(1);
    expect((await watched())[0].from_at).toBeGreaterThanOrEqual(lost.to_at);
  });

  // The limit on the size of files refuses writes as a full disk does, and needs no root.
  it.skipIf(!onPath(['prlimit']))('catches up after its disk was full', async () => {
    const limit = (size) => (berth) =>
      execFileSync('prlimit', ['--pid', String(berth.child.pid), `--fsize=${size}:`]);
    await expectToCatchUp(
      sqlite,
      newFile(),
      { fail: limit(4096), recover: limit('unlimited') },
      /disk (is|may be) full/,
    );
  });

  it.skipIf(postgres.missing)('catches up after Postgres was stopped and started', async () => {
    const { halt, start } = postgres.server();
    await expectToCatchUp(
      postgres,
      await postgres.create(),
      { fail: halt, recover: start },
      /refuses connections|was lost/,
    );
  });

  for (const database of databases) {
    it.skipIf(database.missing)(
      `has each job and change once from two replicas that start at once on ${database.name}`,
      async () => {
        const [{ namespace, create, flags }, address] = [await newProw(), await database.create()];
        const replicas = await Promise.all([1, 2].map(() => serve([...flags, '--history', address])));
        for (const replica of replicas) await expect.poll(historyState(replica), POLL).toBe('current');
        await Promise.all([create('b'), create('c')]);
        writeFileSync(flags[3], configText(namespace, 0));
        await expect.poll(storedIds(database, address), POLL).toEqual(['a', 'b', 'c']);
        for (const replica of replicas)
          await eventually(async () => (await replica.json('/api/v1/queues/gpu')).state === 'paused');
        await expect
          .poll(
            () => database.rows(address, "select to_value from berth_limit_changes where origin <> 'first'"),
            POLL,
          )
          .toHaveLength(1);
        await Promise.all(replicas.map((replica) => replica.stop()));
        const { stdout } = await runBerth(['changes', '--history', address, '-o', 'json']);
        expect(JSON.parse(stdout).items).toMatchObject([{ queue: 'gpu', from: 1, to: 0 }]);
      },
    );
  }

  it('remembers by itself, privately, who paused a queue and who waited, after the cluster has dropped its jobs', async () => {
    const namespace = 'remembered';
    const env = { XDG_STATE_HOME: scratchDir() };
    const deploy = (gpu, VERSION) =>
      cluster.putConfigMap('config', namespace, {
        data: { 'config.yaml': configText(namespace, gpu), VERSION },
      });
    const flags = [
      '--kubeconfig',
      cluster.kubeconfig,
      '--config-map',
      'config',
      '--namespace',
      namespace,
      '--config-url',
      'https://git.example.org/acme/config/blob/main',
    ];
    await deploy(1, 'a'.repeat(40));
    const first = await serve(flags, { env });
    await deploy(0, 'b'.repeat(40));
    await eventually(async () => (await first.json('/api/v1/queues/gpu')).state === 'paused');
    await cluster.createJob({ name: 'waiter', namespace, job: 'e2e', queue: 'gpu' });
    const { now: during } = await eventually(async () => {
      const job = await first.json('/api/v1/jobs/waiter');
      return job.waitedSeconds >= 2 && job;
    });
    await eventually(async () => (await first.json('/api/v1/queues')).now > during);
    await deploy(1, 'c'.repeat(40));
    await cluster.setStatus('waiter', { state: 'pending' }, namespace);
    await cluster.setStatus('waiter', { state: 'success' }, namespace);
    await eventually(
      async () =>
        (await first.json('/api/v1/jobs/waiter')).state === 'success' &&
        (await first.json('/api/v1/changes')).total === 2,
    );
    const folder = join(env.XDG_STATE_HOME, 'berth');
    const [file] = readdirSync(folder).filter((name) => name.endsWith('.db'));
    await expect
      .poll(() => sqliteRows(join(folder, file), "select 1 from berth_runs where state = 'success'"), POLL)
      .toHaveLength(1);
    await expect
      .poll(
        () => sqliteRows(join(folder, file), "select 1 from berth_limit_changes where origin = 'seen'"),
        POLL,
      )
      .toHaveLength(2);
    expect(await first.stop()).toBe(0);
    for (const name of ['.', ...readdirSync(folder)])
      expect(statSync(join(folder, name)).mode & 0o077, name).toBe(0);
    await cluster.deleteJob('waiter', namespace);

    const second = await serve(flags, { env });
    await expect.poll(historyState(second), POLL).toBe('current');
    expect(await second.json(`/api/v1/queues/gpu?at=${during}`)).toMatchObject({
      state: 'paused',
      items: [{ id: 'waiter', reason: 'queue-paused' }],
      lastChange: {
        commit: 'b'.repeat(40),
        url: `https://git.example.org/acme/config/commit/${'b'.repeat(40)}`,
      },
    });
    expect((await runBerth(['why', 'waiter', ...flags], { env })).stdout).toMatch(
      /Succeeded after running for \w+\. It waited \d+s/,
    );
    expect((await runBerth(['changes', 'gpu', ...flags], { env })).stdout).toMatch(
      /gpu +0 +1 +ccccccc\n.*gpu +1 +0, paused +bbbbbbb/,
    );
  });

  it('goes on without history if it cannot write the default one, and says so', async () => {
    const berth = await serve((await newProw()).flags, {
      env: { XDG_STATE_HOME: join(scratchDir({ file: '' }), 'file') },
    });
    expect(await berth.json('/api/v1/status')).toMatchObject({
      history: { state: 'off' },
      warnings: [],
      running: [{ id: 'a' }],
    });
    expect(berth.output.stderr).toContain('Berth goes on without history');
  });
});

describe('history beside a saved list', () => {
  function savedList(count) {
    const items = Array.from({ length: count }, (_, at) =>
      prowJob(`job-${at}`, {
        status: {
          state: 'success',
          pendingTime: '2026-12-01T11:05:00Z',
          completionTime: '2026-12-01T11:30:00Z',
        },
      }),
    );
    const dir = scratchDir({ 'jobs.json': JSON.stringify({ items }), 'config.yaml': configText('ci') });
    return ['--prowjobs', join(dir, 'jobs.json'), '--config-path', join(dir, 'config.yaml')];
  }

  for (const database of databases) {
    it.skipIf(database.missing)(
      `loses nothing to kill -9 in the middle of a write to ${database.name}`,
      async () => {
        const address = await database.create();
        const flags = [...savedList(12_000), '--history', address];
        const stored = async (table) =>
          Number(
            (await database.rows(address, `select count(*) as n from ${table}`).catch(() => [{ n: 0 }]))[0].n,
          );
        const victim = await serveBerth(flags, { ready: false });
        await eventually(() => (database !== sqlite || existsSync(`${address}-wal`)) && stored('berth_runs'));
        victim.child.kill('SIGKILL');
        await once(victim.child, 'close');
        // Whatever the moment, the store claims no time whose jobs it lacks.
        expect((await stored('berth_spans')) === 0 || (await stored('berth_runs')) === 12_000).toBe(true);

        await serve(flags);
        await expect.poll(() => stored('berth_spans'), POLL).toBe(1);
        expect(await stored('berth_runs')).toBe(12_000);
      },
    );
  }

  async function realStore() {
    const file = newFile();
    const store = storeAt(file);
    await store.write(
      seen(
        Array.from({ length: 500 }, (_, at) => finishedJob(`old-${at}`)),
        0,
      ),
    );
    sqliteRows(file, `vacuum into '${file}.copy'`);
    return `${file}.copy`;
  }
  const changed = async (change) => {
    const file = await realStore();
    await change(file);
    return file;
  };

  it.each([
    [
      'is not a database',
      (file) => writeFileSync(file, 'These are my notes.\n'.repeat(100)),
      /is damaged, or is not a SQLite database/,
    ],
    [
      'is damaged in the middle',
      (file) => writeFileSync(file, readFileSync(file).fill(0xab, 80_000, 160_000)),
      /is damaged/,
    ],
    ['is cut short', (file) => writeFileSync(file, readFileSync(file).subarray(0, 100_000)), /is damaged/],
    [
      "is another program's",
      (file) => sqliteRows(file, 'alter table berth_meta rename to bookmarks'),
      /some other program's database/,
    ],
    [
      'is from a newer Berth',
      (file) => sqliteRows(file, "update berth_meta set value = '2000' where key = 'version'"),
      /written by a newer Berth/,
    ],
  ])('never overwrites a file that %s, and starts anew once it is moved away', async (_, change, cause) => {
    const file = await changed(change);
    const bytes = readFileSync(file);
    const berth = await serve([...savedList(2), '--history', file]);
    await expect.poll(async () => (await berth.json('/api/v1/status')).warnings.join(), POLL).toMatch(cause);
    expect(await berth.json('/api/v1/jobs/job-1')).toMatchObject({
      state: 'success',
      history: { state: 'unavailable' },
    });
    expect(readFileSync(file).equals(bytes)).toBe(true);

    renameSync(file, `${file}.old`);
    await expect.poll(historyState(berth), POLL).toBe('current');
    await expect.poll(storedIds(sqlite, file), POLL).toEqual(['job-0', 'job-1']);
    expect(readFileSync(`${file}.old`).equals(bytes)).toBe(true);
  });

  it("keeps another Prow's jobs out of a store, and that store's jobs out of its answers", async () => {
    const file = await realStore();
    await storeAt(file).claim({ namespace: 'elsewhere', hosts: [], uids: [] });
    const berth = await serve([...savedList(2), '--history', file]);
    await expect
      .poll(async () => (await berth.json('/api/v1/status')).warnings.join(), POLL)
      .toMatch(/belongs to another Prow/);
    expect((await berth.json('/api/v1/jobs/old-1')).error.code).toBe('not-found');
    expect(sqliteRows(file, "select id from berth_runs where id like 'job-%'")).toEqual([]);
  });

  it.each([
    [
      ['changes', '--history', '/absent/history.db'],
      /\/absent\/history.db cannot be read: there is no such file/,
    ],
    [['changes', '--history', 'mysql://berth:s3cr3t@127.0.0.1/berth'], /takes a SQLite file's path/],
    [['changes', '--history', 'host=127.0.0.1 password=s3cr3t'], /takes a SQLite file's path/],
    [['changes', '--history', 'postgres://berth:12/s3cr3t@127.0.0.1/berth'], /Percent-encode the password/],
    [['changes', '--history', 'a.db', '--history', 'postgres://berth:s3cr3t@127.0.0.1/berth'], /given twice/],
    [['postgres://berth:s3cr3t@127.0.0.1/berth'], /is not a command/],
    [['serve', '--history', 'real.db'], /needs the Prow that it belongs to/],
    [['why', 'e2e', '--history', 'real.db'], /needs the Prow that it belongs to/],
    [['report', '--demo', '--history', 'real.db'], /--demo has a history of its own/],
    [['serve', '--keep', '90'], /a duration of at least 1h/],
  ])('refuses %j clearly', async (flags, message) => {
    const { code, stderr } = await runBerth(flags);
    expect(code).toBe(2);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/s3cr3t|^\s+at /m);
  });

  it.skipIf(postgres.missing)('says that a password is refused without repeating it', async () => {
    const { code, stderr } = await runBerth([
      'changes',
      '--history',
      (await postgres.create()).replace('pa55', 'wrong'),
    ]);
    expect([code, stderr]).toEqual([
      2,
      expect.stringMatching(
        /postgres:\/\/127.0.0.1:\d+\/history_\d+ cannot be read: the server refuses the user or the password/,
      ),
    ]);
    expect(stderr).not.toContain('s3cr3t');
  });
});
