import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseLocation } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import { gitRepository } from '@/lib/testing/git-repository';
import { bothDatabases } from '../history/support';
import { BUILT_CLI, eventually, runBerth, scratchDir, serveBerth } from '../support/berth';
import { startDeck } from '../support/deck';
import { prowJob } from '../support/deck-jobs';
import { pastJobs } from '../support/past-jobs';
import { POSTGRES_PASSWORD } from '../support/postgres';
import { configWith, threeJobs } from '../support/saved-prow';

const HISTORY = ['--history', 'berth.db'];
const OTHER_WRITERS = `select pid from pg_stat_activity
  where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`;
const list = (items) => JSON.stringify({ items });

async function json(cwd, ...args) {
  const { code, stdout, stderr } = await runBerth([...args, '-o', 'json'], { cwd });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

async function contentsOf(address) {
  const store = new SqlStore({
    location: parseLocation(address),
    writable: false,
    lockWaitMs: 10_000,
  });
  try {
    const { spans } = await store.catalog();
    const runs = await store.runsDuring({ from: 0, to: Date.now() }, null);
    return { spans, runs: runs.sort((a, b) => a.uid.localeCompare(b.uid)) };
  } finally {
    await store.close();
  }
}

it.each([
  [['list.json'], 'needs --history'],
  [['list.json', '--history', 'off'], 'needs --history'],
  [HISTORY, 'There is nothing to import'],
  [['list.json', '--from-git', ...HISTORY], 'takes no paths'],
  [['--from-git', ...HISTORY], 'needs --config-path'],
  [['--from-git', '--config-path', 'config.yaml', ...HISTORY], 'it is not in a git repository'],
  [['list.json', '--history', 'config.yaml'], 'is not a SQLite database'],
])('refuses berth import %j, and makes no file', async (args, message) => {
  const cwd = scratchDir({ 'list.json': list(threeJobs), 'config.yaml': configWith({ gpu: 1 }) });
  const { code, stderr } = await runBerth(['import', ...args], { cwd });
  expect([code, stderr, existsSync(join(cwd, 'berth.db'))]).toEqual([
    2,
    expect.stringContaining(message),
    false,
  ]);
});

const CONFIG = ['--config-path', 'config.yaml', '--supplemental-prow-config-dir', 'more'];
const hiding = (gpu) => `${configWith({ gpu })}deck:\n  hidden_repos: [secret-org]\n`;
const vault = (size) => ({
  'more/secret-org/repo/_prowconfig.yaml': `plank: {job_queue_capacities: {lab: ${size}}}`,
});

function pausedInGit() {
  const repository = gitRepository();
  repository.commit('Add queues', {
    'config.yaml': hiding(2),
    ...vault(1),

    '.gitignore': '*.db*',
  });
  repository.commit('The launch needs more', vault(3), { author: 'insider' });
  const commit = repository.commit('Rewire the lab', { 'config.yaml': hiding(0) });
  return { ...repository, cwd: repository.dir, pause: commit };
}

it('says that a clone is shallow', async () => {
  const { cwd, git } = pausedInGit();
  git('clone', '--depth=1', `file://${cwd}`, '../clone');
  const clone = join(cwd, '../clone');
  const { code, stderr } = await runBerth(['import', '--from-git', ...CONFIG, ...HISTORY], { cwd: clone });
  expect([code, stderr]).toEqual([0, expect.stringContaining('The clone is shallow')]);
  expect((await json(clone, 'changes', ...HISTORY)).items).toEqual([]);
});

it('says who paused a queue from the checkout alone', async () => {
  const deck = await startDeck({ jobs: threeJobs, config: hiding(0) });
  const berth = await serveBerth(['--from-deck', deck.url, ...CONFIG], { cwd: pausedInGit().cwd });
  try {
    await expect
      .poll(async () => JSON.stringify(await berth.json('/api/v1/queues/gpu')), { timeout: 60_000 })
      .toContain('"author":"dev-1","message":"Rewire the lab"');
  } finally {
    await berth.stop();
    await deck.stop();
  }
});

for (const database of bothDatabases()) {
  describe.skipIf(database.missing)(`berth import, into ${database.name}`, () => {
    it('imports from standard input, names a broken file, and says that old runs will be deleted', async () => {
      const address = await database.create();
      const cwd = scratchDir({ 'broken.json': '<html>' });
      const old = prowJob('old', { metadata: { creationTimestamp: '2020-01-01T00:00:00Z' } });
      const { code, stdout, stderr } = await runBerth(['import', 'broken.json', '-', '--history', address], {
        cwd,
        stdin: list([...threeJobs, old]),
      });
      expect([code, stdout]).toEqual([
        2,
        'Read 4 jobs in 1 file, from 2020-01-01 to 2026-12-01: 4 new or updated, 0 already there, 0 skipped. 1 path could not be imported.\n',
      ]);
      expect(stderr).toMatch(
        /^berth: Cannot import broken.json: it is an HTML page.*\nnote: .* older than 400 days.*--keep \d+d or more.\n$/,
      );
    });

    it('makes the same history from files in any order', async () => {
      const jobs = pastJobs(300);
      const waiting = jobs.slice(100, 200).map((job) => ({ ...job, status: { state: 'triggered' } }));
      const files = { 'a.json': list([...jobs.slice(0, 100), ...waiting]), 'b.json': list(jobs.slice(100)) };
      const cwd = scratchDir(files);
      const [forwards, backwards] = [await database.create(), await database.create()];
      await json(cwd, 'import', 'a.json', 'b.json', '--history', forwards);
      await json(cwd, 'import', 'b.json', 'a.json', '--history', backwards);
      const contents = await contentsOf(forwards);
      expect(contents.runs.filter(({ startedAt }) => startedAt !== null)).toHaveLength(300);
      expect(await contentsOf(backwards)).toEqual(contents);
    });

    it('claims no span after kill -9, and then completes the import', async () => {
      const address = await database.create();
      const jobs = pastJobs(1000);
      const cwd = scratchDir(
        Object.fromEntries(jobs.slice(1).map((job, at) => [`logs/${at}/prowjob.json`, JSON.stringify(job)])),
      );
      // Standard input stays open, so the import cannot end before it is killed.
      const child = spawn(process.execPath, [BUILT_CLI, 'import', 'logs', '-', '--history', address], {
        cwd,
      });
      const exited = once(child, 'exit');
      try {
        await eventually(async () => (await contentsOf(address).catch(() => null))?.runs.length);
      } finally {
        child.kill('SIGKILL');
        await exited;
      }
      // Postgres may still be committing a batch that the killed process had sent.
      if (database.server)
        await eventually(async () => (await database.rows(address, OTHER_WRITERS)).length === 0);
      const killed = await contentsOf(address);
      expect(killed.spans).toEqual([]);

      const again = await runBerth(['import', 'logs', '-', '--history', address, '-o', 'json'], {
        cwd,
        stdin: JSON.stringify(jobs[0]),
      });
      expect(JSON.parse(again.stdout)).toMatchObject({
        stored: 1000 - killed.runs.length,
        alreadyThere: killed.runs.length,
      });
      const { runs, spans } = await contentsOf(address);
      expect([runs.length, spans.map(({ kind }) => kind)]).toEqual([1000, ['files']]);
    });

    it("lists the changes from git once, and withholds a hidden repository's commit", async () => {
      const address = await database.create();
      const { cwd, pause } = pausedInGit();
      const importGit = () => json(cwd, 'import', '--from-git', ...CONFIG, '--history', address);
      expect(await importGit()).toMatchObject({ commits: 3, stored: 4, alreadyThere: 0, shallow: false });
      expect(await importGit()).toMatchObject({ stored: 0, alreadyThere: 4 });
      const changes = await json(cwd, 'changes', '--history', address);
      expect(changes.items).toMatchObject([
        {
          queue: 'gpu',
          at: '2026-11-01T02:00:00Z',
          from: 2,
          to: 0,
          author: 'dev-1',
          message: 'Rewire the lab',
          commit: pause,
        },
        { queue: 'lab', from: 1, to: 3, author: null, message: null, commit: null },
        { queue: 'gpu', from: null, to: 2, message: 'Add queues' },
        { queue: 'lab', from: null, to: 1, message: null },
      ]);
      expect(JSON.stringify(changes)).not.toMatch(/secret|launch|insider|@/);
      expect((await json(cwd, 'changes', 'lab', '--show-hidden', '--history', address)).items[0].author).toBe(
        'insider',
      );
    });

    it('corrects an import from git that left out the supplemental files', async () => {
      const address = await database.create();
      const { dir: cwd, commit } = gitRepository();
      const lab = (capacities) => ({
        'more/_prowconfig.yaml': `plank: {job_queue_capacities: ${capacities}}`,
      });
      commit('Add', { 'config.yaml': configWith({ gpu: 1 }), ...lab('{lab: 3}'), '.gitignore': '*.db*' });
      commit('Move in', { 'config.yaml': configWith({ gpu: 1, lab: 3 }), ...lab('{}') });
      commit('Move out', { 'config.yaml': configWith({ gpu: 1 }), ...lab('{lab: 3}') });
      const importGit = (flags) => json(cwd, 'import', '--from-git', ...flags, '--history', address);
      const messages = async () =>
        (await json(cwd, 'changes', 'lab', '--history', address)).items.map(({ message }) => message);
      await importGit(CONFIG.slice(0, 2));
      expect(await messages()).toEqual(['Move out', 'Move in']);
      expect(await importGit(CONFIG)).toMatchObject({ stored: 1, alreadyThere: 1, removed: 2 });
      expect(await messages()).toEqual(['Add']);
      expect(await importGit(CONFIG.slice(0, 2))).toMatchObject({ removed: 0 });
    });

    it('stores each job once when two imports begin on a new history together', async () => {
      const address = await database.create();
      const cwd = scratchDir({ 'list.json': list(pastJobs(600)) });
      const both = await Promise.all(
        [1, 2].map(() => json(cwd, 'import', 'list.json', '--history', address)),
      );
      expect(both[0].stored + both[1].stored).toBe(600);
      expect(JSON.stringify(both)).not.toContain(POSTGRES_PASSWORD);
      const report = await json(
        cwd,
        'report',
        '--since',
        '2026-10-31',
        '--until',
        '2026-12-01',
        '--history',
        address,
      );
      expect(report.items.reduce((sum, { jobs }) => sum + jobs, 0)).toBe(600);
    });

    it('stores text that a database may refuse, and two copies of a job in one batch', async () => {
      const address = await database.create();
      const [job] = pastJobs(1);
      const odd = { ...job, spec: { ...job.spec, job: 'nul\0 \ud800 🙂', max_concurrency: 2 ** 40 } };
      const cwd = scratchDir({
        'joined.json': list([{ ...odd, status: { state: 'triggered' } }]) + list([odd]),
      });
      await json(cwd, 'import', 'joined.json', '--history', address);
      expect((await contentsOf(address)).runs).toMatchObject([
        { state: 'aborted', name: expect.stringMatching(/^nul.*🙂$/) },
      ]);
    });

    it("refuses another Prow's jobs, alone or mixed with its own", async () => {
      const address = await database.create();
      const jobs = pastJobs(8);
      const theirs = (job) => ({ ...job, status: { ...job.status, url: 'https://other.example.org/view' } });
      const mixed = jobs
        .slice(2)
        .map((job, at) => [`logs/${at}/prowjob.json`, JSON.stringify(at % 2 ? theirs(job) : job)]);
      const cwd = scratchDir({
        'ours.json': list([jobs[0]]),
        'theirs.json': list([theirs(jobs[1])]),
        ...Object.fromEntries(mixed),
      });
      const { code, stderr } = await runBerth(
        ['import', 'ours.json', 'theirs.json', 'logs', '--history', address],
        { cwd },
      );
      expect([code, stderr]).toEqual([
        2,
        expect.stringMatching(/theirs.json: .*another Deck.*\n.*logs: .*mix two Prows/),
      ]);
      expect((await contentsOf(address)).runs).toMatchObject([{ id: 'run-0' }]);
    });

    if (database.server)
      it('says why it cannot log in, without the password', async () => {
        const address = (await database.create()).replace(POSTGRES_PASSWORD, 'wr0ng');
        const cwd = scratchDir({ 'list.json': list(threeJobs) });
        const { code, stdout, stderr } = await runBerth(['import', 'list.json', '--history', address], {
          cwd,
        });
        expect([code, stdout, stderr]).toEqual([
          2,
          '',
          expect.stringMatching(/cannot be written: .*password/),
        ]);
        expect(stderr).not.toContain('wr0ng');
      });
  });
}
