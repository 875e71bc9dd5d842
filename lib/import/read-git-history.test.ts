import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { loadConfig } from '@/lib/config/load';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { LimitRecord } from '@/lib/history/limit-record';
import { FIRST_COMMIT_AT, gitRepository } from '@/lib/testing/git-repository';
import { findCommits } from './find-commits';
import { readGitHistory } from './read-git-history';

const queues = (capacities, more = '') =>
  `plank:\n  job_queue_capacities: ${JSON.stringify(capacities)}\n${more}`;
const main = (capacities, more = '') => `prowjob_namespace: ci\n${queues(capacities, more)}`;
const pathsIn = (baseDir, supplementalDirs = []) => ({
  baseDir,
  configPath: 'config.yaml',
  supplementalDirs,
  supplementalSuffix: '_prowconfig.yaml',
});
const changesOf = async (paths) =>
  (await readGitHistory(paths)).entries
    .filter(({ origin }) => origin === 'git')
    .map(({ queue, from, to, message }) => `${queue} ${from}>${to} ${message}`);
const LAB = 'more/acme/lab/_prowconfig.yaml';

it('gives each change of a capacity and of the global limit, at its commit time', async () => {
  const { dir, commit } = gitRepository();
  commit('Start', { 'config.yaml': main({ gpu: 4 }), [LAB]: queues({ lab: 2 }) });
  commit('Unrelated', { 'README.md': 'hello' });
  const pause = commit(
    'Rewire the lab\n\nIt takes a day.',
    { [LAB]: queues({ lab: 0 }) },
    { author: 'Zoë Dev' },
  );
  commit('Limit all', { 'config.yaml': main({ gpu: 4 }, '  max_concurrency: 50\n') });
  commit('Drop the lab', { [LAB]: null, 'more/keep': '' });
  const paths = pathsIn(dir, ['more']);
  expect(await changesOf(paths)).toEqual([
    'gpu null>4 Start',
    'lab null>2 Start',
    'lab 2>0 Rewire the lab',
    'null 0>50 Limit all',
    'lab 0>null Drop the lab',
  ]);
  const { entries, shallow } = await readGitHistory(paths);
  expect(entries.find(({ to, queue }) => queue === 'lab' && to === 0)).toMatchObject({
    at: FIRST_COMMIT_AT + 2 * HOUR,
    commit: pause,
    author: 'Zoë Dev',
  });
  expect([entries.at(-1).file, shallow]).toEqual([LAB, false]);
});

it.each(['more', 'more/', './more', '.'])(
  'names a file under %s as the config loader does',
  async (folder) => {
    const { dir, commit } = gitRepository();
    commit('Start', { 'config.yaml': main({}), 'more/é [a]*/_prowconfig.yaml': queues({ lab: 2 }) });
    const paths = pathsIn(dir, [folder]);
    expect((await readGitHistory(paths)).entries.at(-1).file).toBe(
      loadConfig(paths).queues.get('lab').definedAt.file,
    );
  },
);

it('sees no change in a queue that moves, or in files that are renamed', async () => {
  const { dir, commit, git } = gitRepository();
  commit('Start', {
    'old/main.yaml': main({ gpu: 4, lab: 2 }),
    'old/extra/x/_prowconfig.yaml': queues({ x: 1 }),
  });
  commit('Move', { 'old/main.yaml': main({ gpu: 4 }), 'old/extra/y/_prowconfig.yaml': queues({ lab: 2 }) });
  git('mv', 'old/main.yaml', 'config.yaml');
  git('mv', 'old/extra', 'more');
  commit('Rename', {});
  commit('Grow', { 'config.yaml': main({ gpu: 5 }) });
  expect(await changesOf(pathsIn(dir, ['more']))).toEqual([
    'gpu null>4 Start',
    'lab null>2 Start',
    'x null>1 Start',
    'gpu 4>5 Grow',
  ]);
});

it.each([
  ['bad YAML', { [LAB]: 'plank: [' }],
  ['a queue defined twice', { [LAB]: queues({ gpu: 1 }) }],
  ['a fault in a file with no queues', { [LAB]: 'prowjob_namespace: other\n' }],
])('changes nothing while the config has %s', async (_, broken) => {
  const { dir, commit } = gitRepository();
  commit('Start', { 'config.yaml': main({ gpu: 4 }), [LAB]: '' });
  commit('Break', broken);
  commit('Shrink', { 'config.yaml': main({ gpu: 3 }) });
  commit('Shrink more', { 'config.yaml': main({ gpu: 2 }) });
  commit('Mend', { [LAB]: '' });
  expect(await changesOf(pathsIn(dir, ['more']))).toEqual(['gpu null>4 Start', 'gpu 4>2 Mend']);
});

it('reads a history whose last commit is broken, with the hidden repositories of the one before', async () => {
  const { dir, commit } = gitRepository();
  commit('Start', { 'config.yaml': main({ gpu: 4 }, 'deck: {hidden_repos: [vault]}\n') });
  commit('Break', { 'config.yaml': 'plank: [' });
  expect(await readGitHistory(pathsIn(dir))).toMatchObject({
    unloadable: 1,
    settings: { hiddenRepos: ['vault'] },
  });
});

it.each([
  ['an alias', (n) => `x: &size ${n}\nplank:\n  job_queue_capacities:\n    gpu: *size\n`],
  ['a merge key', (n) => `x: &all {job_queue_capacities: {gpu: ${n}}}\nplank:\n  <<: *all\n`],
  ['JSON', (n) => JSON.stringify({ plank: { job_queue_capacities: { gpu: n } } })],
  ['a blank line and a comment', (n) => `plank:\n\n# Why.\n  job_queue_capacities:\n    gpu: ${n}`],
  ['CRLF', (n) => main({ gpu: n }).replaceAll('\n', '\r\n')],
  ['gzip', (n) => gzipSync(main({ gpu: n }))],
  ['a long file', (n) => `${'# padding\n'.repeat(30_000)}${main({ gpu: n })}`],
  [
    'a ConfigMap',
    (n) => `apiVersion: v1\nkind: ConfigMap\ndata:\n  config.yaml: ${JSON.stringify(main({ gpu: n }))}\n`,
  ],
])('sees a change in a config with %s', async (_, text) => {
  const { dir, commit } = gitRepository();
  commit('Start', { 'config.yaml': text(4) });
  commit('Grow', { 'config.yaml': text(5) });
  expect(await changesOf(pathsIn(dir))).toEqual(['gpu null>4 Start', 'gpu 4>5 Grow']);
});

it("credits a merged pull request to its author, under its title, at the merge's time", async () => {
  const { dir, commit, git } = gitRepository();
  commit('Start', { 'config.yaml': main({ gpu: 4 }) });
  git('switch', '--create', 'topic');
  commit('wip', { 'config.yaml': main({ gpu: 9 }) }, { author: 'Ada' });
  commit('fixup', { 'config.yaml': main({ gpu: 0 }) }, { author: 'Ada' });
  commit('Fix a typo', { 'README.md': 'hello' }, { author: 'Someone else' });
  git('switch', 'main');
  commit('Meanwhile', { other: '' });
  git('merge', '--no-ff', 'topic', '--message', 'Merge pull request #7 from acme/topic\n\nPause the GPUs');
  const { entries } = await readGitHistory(pathsIn(dir));
  expect(entries.filter(({ queue }) => queue === 'gpu').slice(1)).toMatchObject([
    {
      from: 4,
      to: 0,
      author: 'Ada',
      message: 'Pause the GPUs',
      commit: git('rev-parse', 'HEAD'),
      at: FIRST_COMMIT_AT + 4 * HOUR,
    },
  ]);
});

it.each([
  ['Merge pull request #5 from acme/topic\n\nRewire the lab', ['Rewire the lab', 'Rewire the lab']],
  [
    "Merge branch 'topic' into 'main'\n\nRewire the lab\n\nSee merge request acme/config!5",
    ['Rewire the lab', 'Rewire the lab'],
  ],
  ["Merge branch 'topic'", ['Pause gpu', 'Grow arm']],
])(
  'credits each change of the merge %j to whoever made it, not to a later commit',
  async (message, messages) => {
    const { dir, commit, git } = gitRepository();
    commit('Start', { 'config.yaml': main({ gpu: 2, arm: 1 }) });
    git('switch', '--create', 'topic');
    commit('Pause gpu', { 'config.yaml': main({ gpu: 0, arm: 1 }) }, { author: 'pauser' });
    commit('Grow arm', { 'config.yaml': main({ gpu: 0, arm: 3 }) }, { author: 'grower' });
    commit('Explain', { 'config.yaml': `# Why.\n${main({ gpu: 0, arm: 3 })}` }, { author: 'bystander' });
    git('switch', 'main');
    git('merge', '--no-ff', 'topic', '--message', message);
    expect((await readGitHistory(pathsIn(dir))).entries.slice(-2)).toMatchObject([
      { queue: 'gpu', author: 'pauser', message: messages[0] },
      { queue: 'arm', author: 'grower', message: messages[1] },
    ]);
  },
);

it.each([
  ['ada@example.org', 'ada'],
  ['Ada L (ada@example.org)', 'Ada L'],
])('gives the author %s without the address', async (author, name) => {
  const { dir, commit } = gitRepository();
  commit('Start', { 'config.yaml': main({ gpu: 4 }) }, { author });
  expect((await readGitHistory(pathsIn(dir))).entries.at(-1).author).toBe(name);
});

it('lets no commit that is dated in the future move the later ones', async () => {
  const { dir, commit } = gitRepository();
  const times = [
    FIRST_COMMIT_AT,
    Date.now() + 1000 * HOUR,
    FIRST_COMMIT_AT + HOUR,
    FIRST_COMMIT_AT + 2 * HOUR,
  ];
  times.forEach((at, gpu) => commit('Set', { 'config.yaml': main({ gpu }) }, { at }));
  const { entries, misdated } = await readGitHistory(pathsIn(dir));
  const hours = entries
    .filter(({ queue }) => queue)
    .map(({ at }) => Math.round((at - FIRST_COMMIT_AT) / HOUR));
  expect([hours, misdated]).toEqual([[0, 1, 1, 2], 1]);
});

it('keeps the order of commits from one second, and of one from a slow clock', async () => {
  const { dir, commit } = gitRepository();
  for (const [gpu, late] of [
    [1, 0],
    [2, 0],
    [3, 0],
    [4, -HOUR],
  ])
    commit('Set', { 'config.yaml': main({ gpu }) }, { at: FIRST_COMMIT_AT + late });
  const record = new LimitRecord((await readGitHistory(pathsIn(dir))).entries.toReversed(), []);
  expect(record.changes(Infinity).map(({ to }) => to)).toEqual([4, 3, 2, 1]);
});

function cloneOf({ dir, git }, ...options) {
  git('config', 'uploadpack.allowFilter', 'true');
  git('clone', ...options, `file://${dir}`, '../clone');
  return join(dirname(dir), 'clone');
}

function threeCommits() {
  const repository = gitRepository();
  for (const gpu of [4, 0, 6]) repository.commit(`Set ${gpu}`, { 'config.yaml': main({ gpu }) });
  return repository;
}

it("credits nobody with what a shallow clone's first commit holds", async () => {
  const { entries, shallow } = await readGitHistory(pathsIn(cloneOf(threeCommits(), '--depth=2')));
  expect(shallow).toBe(true);
  expect(entries.filter(({ queue }) => queue === 'gpu')).toMatchObject([
    { origin: 'first', to: 0, author: null, message: null, commit: null },
    { origin: 'git', from: 0, to: 6, author: 'dev-1' },
  ]);
});

it("is not swayed by the repository's settings, and runs none of its programs", async () => {
  const { dir, git, commit } = threeCommits();
  commit('Attributes', { '.gitattributes': '* diff=own\n' });
  const program = join(dirname(dir), 'program');
  writeFileSync(program, `#!/bin/sh\ntouch "$0.ran"\n`, { mode: 0o755 });
  for (const key of [
    'core.pager',
    'pager.log',
    'core.fsmonitor',
    'diff.external',
    'diff.own.textconv',
    'gpg.program',
  ])
    git('config', key, program);
  for (const key of ['log.showSignature', 'log.follow']) git('config', key, 'true');
  git('config', 'log.showRoot', 'false');
  git('config', 'color.ui', 'always');
  expect(await changesOf(pathsIn(dir))).toEqual(['gpu null>4 Set 4', 'gpu 4>0 Set 0', 'gpu 0>6 Set 6']);
  expect(existsSync(`${program}.ran`)).toBe(false);
});

it('says what keeps it from reading a history', async () => {
  const { dir, write, commit } = gitRepository();
  const paths = pathsIn(dir, ['more']);
  write({ 'config.yaml': main({ gpu: 4 }), 'more/keep': '' });
  await expect(readGitHistory(paths)).rejects.toThrow('config.yaml: its repository has no commits.');
  commit('Other', { 'config.yaml': null });
  write({ 'config.yaml': 'plank: [' });
  await expect(readGitHistory(paths)).rejects.toThrow('it has never been committed');
  commit('Broken', {});
  await expect(readGitHistory(paths)).rejects.toThrow('does not load at any commit');
  write({ [LAB]: queues({ lab: 1 }) });
  await expect(readGitHistory(paths)).rejects.toThrow(`${LAB} defines queues, and has never been committed`);
  rmSync(join(dir, '.git'), { recursive: true });
  await expect(readGitHistory(paths)).rejects.toThrow('it is not in a git repository');
  await expect(readGitHistory(pathsIn(cloneOf(threeCommits(), '--filter=blob:none')))).rejects.toThrow(
    '--filter',
  );
  vi.stubEnv('PATH', dir);
  await expect(readGitHistory(paths).finally(vi.unstubAllEnvs)).rejects.toThrow('git is not installed');
});

describe('findCommits', () => {
  it('finds the newest change of each queue, however far back', async () => {
    const { dir, commit } = gitRepository();
    commit('Start', { 'config.yaml': main({ gpu: 4, lab: 1 }) });
    commit('Pause the lab', { 'config.yaml': main({ gpu: 4, lab: 0 }) });
    for (let gpu = 5; gpu <= 40; gpu++) commit(`Set ${gpu}`, { 'config.yaml': main({ gpu, lab: 0 }) });
    expect(await findCommits(pathsIn(dir), ['lab', 'gpu', 'none'], MINUTE)).toMatchObject([
      { queue: 'lab', from: 1, to: 0, message: 'Pause the lab', author: 'dev-1', origin: 'git' },
      { queue: 'gpu', from: 39, to: 40, message: 'Set 40' },
    ]);
  });

  it('follows a link that is moved from one worktree to the next, as git-sync does', async () => {
    const { dir, git } = threeCommits();
    const link = join(dirname(dir), 'current');
    mkdirSync(join(dir, '.worktrees'));
    for (const [revision, message] of [
      ['HEAD~', 'Set 0'],
      ['HEAD', 'Set 6'],
    ]) {
      git('worktree', 'add', '--detach', `.worktrees/${revision}`, revision);
      rmSync(link, { force: true });
      symlinkSync(join(dir, '.worktrees', revision), link);
      expect(await findCommits(pathsIn(link), ['gpu'], MINUTE)).toMatchObject([{ message }]);
    }
  });

  it('gives nothing for a shallow boundary, with no time, or with no checkout', async () => {
    const repository = threeCommits();
    expect(await findCommits(pathsIn(cloneOf(repository, '--depth=1')), ['gpu'], MINUTE)).toEqual([]);
    expect(await findCommits(pathsIn(repository.dir), ['gpu'], 0)).toEqual([]);
    rmSync(join(repository.dir, '.git'), { recursive: true });
    expect(await findCommits(pathsIn(repository.dir), ['gpu'], MINUTE)).toEqual([]);
  });
});
