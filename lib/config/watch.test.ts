import { mkdirSync, renameSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { scratchDir } from '@/e2e/support/berth';
import { DEFAULT_SUPPLEMENTAL_SUFFIX, loadConfig } from './load';
import { watchConfig } from './watch';

const PROMISED_MS = 3000;
const MAIN = 'prowjob_namespace: ci\n';
const queue = (line) => `plank:\n  job_queue_capacities:\n    ${line}\n`;
const capacities = ({ queues }) => [...queues.values()].map(({ name, capacity }) => `${name}: ${capacity}`);
const pathsIn = (baseDir) => ({
  baseDir,
  configPath: 'config.yaml',
  supplementalDirs: ['.'],
  supplementalSuffix: DEFAULT_SUPPLEMENTAL_SUFFIX,
});

function watching(dir) {
  const feed = watchConfig(pathsIn(dir));
  const seen = [];
  feed.start(() => seen.push(feed.read().error?.message ?? capacities(feed.read().config)));
  return { feed, seen };
}

/** Updates a folder as the kubelet updates a mounted ConfigMap. */
function mount(dir, version, keys) {
  mkdirSync(join(dir, `..${version}`));
  for (const [key, text] of Object.entries(keys)) writeFileSync(join(dir, `..${version}`, key), text);
  symlinkSync(`..${version}`, join(dir, '..data_tmp'));
  renameSync(join(dir, '..data_tmp'), join(dir, '..data'));
  if (version === 1) for (const key of Object.keys(keys)) symlinkSync(`..data/${key}`, join(dir, key));
}

describe('loading', () => {
  it('walks at any depth, but not through a link to a folder', () => {
    const dir = scratchDir({ 'config.yaml': MAIN, 'a/b/_prowconfig.yaml': queue('gpu: 1'), 'a/x.yaml': '[' });
    symlinkSync('a', join(dir, 'again'));
    expect(loadConfig(pathsIn(dir)).queues.get('gpu').definedAt).toEqual({
      file: './a/b/_prowconfig.yaml',
      line: 3,
    });
  });

  it.each([
    [{ configPath: 'none.yaml' }, 'none.yaml: no such file or directory'],
    [{ configPath: '.' }, '.: it is a directory, and a file is needed'],
    [{ supplementalDirs: ['none'] }, 'none: no such file or directory'],
  ])('refuses %j', (paths, message) => {
    expect(() => watchConfig({ ...pathsIn(scratchDir({ 'config.yaml': MAIN })), ...paths })).toThrow(message);
  });
});

describe('watching', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());
  const write = (path, text) => (dir) => writeFileSync(join(dir, path), text);

  it.each([
    ['an edit of the same size', write('config.yaml', queue('a: 7')), [['a: 7', 'b: 2']]],
    ['a new file', write('z_prowconfig.yaml', queue('c: 3')), [['a: 1', 'b: 2', 'c: 3']]],
    ['a removed file', (dir) => rmSync(join(dir, 'b_prowconfig.yaml')), [['a: 1']]],
    ['a file emptied for good', write('b_prowconfig.yaml', ''), [['a: 1']]],
    ['a rewrite that changes nothing', write('config.yaml', queue('a: 1')), []],
  ])('%s', (_, change, expected) => {
    const dir = scratchDir({ 'config.yaml': queue('a: 1'), 'b_prowconfig.yaml': queue('b: 2') });
    const { seen } = watching(dir);
    change(dir);
    vi.advanceTimersByTime(PROMISED_MS);
    expect(seen).toEqual(expected);
  });

  it('dates each file, and keeps the dates of the last good config', () => {
    const dir = scratchDir({ 'config.yaml': queue('a: 1'), 'b_prowconfig.yaml': queue('b: 2') });
    utimesSync(join(dir, 'config.yaml'), 1000, 1000);
    utimesSync(join(dir, 'b_prowconfig.yaml'), 2000, 2000);
    const { feed } = watching(dir);
    write('b_prowconfig.yaml', queue('a: 2'))(dir);
    vi.advanceTimersByTime(PROMISED_MS);
    const { config, error, modifiedAt } = feed.read();
    expect(error.files).toEqual(['./b_prowconfig.yaml', 'config.yaml']);
    expect(modifiedAt.main).toBe(1_000_000);
    expect(modifiedAt.byFile.get(config.queues.get('b').definedAt.file)).toBe(2_000_000);
  });

  it('a mounted ConfigMap is read once, and followed through a swap', () => {
    const dir = scratchDir();
    mount(dir, 1, { 'config.yaml': MAIN, 'a-_prowconfig.yaml': queue('a: 1') });
    const { seen } = watching(dir);
    mount(dir, 2, { 'config.yaml': MAIN, 'a-_prowconfig.yaml': queue('a: 0') });
    vi.advanceTimersByTime(PROMISED_MS);
    expect(seen).toEqual([['a: 0']]);
  });

  it('a file caught empty while it is written never shows as having no queues', () => {
    const dir = scratchDir({ 'config.yaml': queue('a: 1') });
    const { seen } = watching(dir);
    for (const [text, wait] of [
      ['', 2000],
      [queue('a: 2'), PROMISED_MS],
    ]) {
      write('config.yaml', text)(dir);
      vi.advanceTimersByTime(wait);
    }
    expect(seen).toEqual([['a: 2']]);
  });

  describe.each(['', '\n', '# deck: {}\n', '{}', 'null', '---\n', '\ufeff'])('a main file of %j', (blank) => {
    const error = { message: expect.stringContaining('config.yaml: it is empty'), files: ['config.yaml'] };

    it('stops start-up', () =>
      expect(() => watching(scratchDir({ 'config.yaml': blank }))).toThrow('config.yaml: it is empty'));

    it.each([[[]], [['a: b: c']], [['']]])(
      'is a failed load after %j, and so reveals no hidden repository',
      (earlier) => {
        const dir = scratchDir({ 'config.yaml': 'deck:\n  hidden_repos: [vault]\n' });
        const { feed } = watching(dir);
        for (const text of [...earlier, blank]) {
          write('config.yaml', text)(dir);
          vi.advanceTimersByTime(10_000);
        }
        expect(feed.read()).toMatchObject({ config: { hiddenRepos: ['vault'] }, error });
      },
    );
  });

  it("follows the supplemental keys of a manifest, and dates them by the manifest's time", () => {
    const manifest = (line) =>
      JSON.stringify({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        data: { 'config.yaml': MAIN, 'a-_prowconfig.yaml': queue(line) },
      });
    const dir = scratchDir({ 'config.yaml': manifest('a: 1') });
    const { feed, seen } = watching(dir);
    write('config.yaml', manifest('a: 2'))(dir);
    vi.advanceTimersByTime(PROMISED_MS);
    expect(seen).toEqual([['a: 2']]);
    const { main, byFile } = feed.read().modifiedAt;
    expect(byFile.get('a-_prowconfig.yaml')).toBe(main);
  });

  it('a bad reload keeps the last good config until the file is mended', () => {
    const dir = scratchDir({ 'config.yaml': queue('a: 1') });
    const { feed, seen } = watching(dir);
    const good = feed.read().config;
    write('config.yaml', queue('a: many'))(dir);
    vi.advanceTimersByTime(10_000);
    expect(feed.read().config).toBe(good);
    write('config.yaml', queue('a: 1'))(dir);
    vi.advanceTimersByTime(PROMISED_MS);
    expect(seen).toEqual([expect.stringMatching(/^config\.yaml:3: .*whole number/), ['a: 1']]);
    feed.stop();
    expect(vi.getTimerCount()).toBe(0);
  });
});
