import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { DAY, MINUTE } from '@/lib/domain/time';
import { mergeConfig } from './merge';

const MAIN = 'prowjob_namespace: ci';
const file = (text, path = 'config.yaml') => ({ path, bytes: Buffer.from(text) });
const load = (text, ...supplemental) =>
  mergeConfig(
    file(text),
    supplemental.map((content, index) => file(content, `${index}/_prowconfig.yaml`)),
  );
const capacities = (config) =>
  new Map([...config.queues.values()].map((queue) => [queue.name, queue.capacity]));
const plank = (...lines) =>
  `plank:\n  job_queue_capacities:\n${lines.map((line) => `    ${line}\n`).join('')}`;

describe('answers recorded from Prow', () => {
  const cases = readFileSync(new URL('testdata/config-cases.jsonl', import.meta.url), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  it.each(cases)('$name', ({ yaml, prow }) => {
    if (prow.error) return expect(() => load(yaml)).toThrow(/^config\.yaml:\d+: /);
    // Prow loads an empty config, but Berth would then name every hidden job.
    if (yaml === '') return expect(() => load(yaml)).toThrow('config.yaml: it is empty');
    const config = load(yaml);
    expect(capacities(config)).toEqual(new Map(Object.entries(prow.capacities)));
    expect(config).toMatchObject({ maxConcurrency: prow.maxConcurrency, namespace: prow.namespace });
  });
});

describe('merging', () => {
  it('unites the queues of all files and remembers where each stands', () => {
    expect([...load(plank('gpu: 2'), `\n${plank('a: 1', 'lab: 0')}`).queues.values()]).toMatchObject([
      { name: 'gpu', capacity: 2, definedAt: { file: 'config.yaml', line: 3 } },
      { name: 'a' },
      { name: 'lab', capacity: 0, definedAt: { file: '0/_prowconfig.yaml', line: 5 } },
    ]);
  });

  it('names both places of a duplicate', () => {
    expect(() => load(plank('gpu: 2'), plank('gpu: 2'))).toThrow(
      expect.objectContaining({
        name: 'InputError',
        message: 'job queue gpu passed more than once: in config.yaml:3 and in 0/_prowconfig.yaml:3',
        file: '0/_prowconfig.yaml',
        otherFiles: ['config.yaml'],
      }),
    );
  });

  it.each([
    ['plank:\n  max_concurrency: 5', ':2: plank.max_concurrency may be set only in the main config'],
    ['tide:\n  sync_period: 1m', 'tide.sync_period'],
    ['Deck:\n  hidden_repos: [a]', ':2: deck.hidden_repos may be set only'],
    ['pipeline: {allow_concurrent_postsubmit_jobs: true}', 'pipeline.allow_concurrent_postsubmit_jobs'],
    ['tide: {github_merge_blocks_policy: {acme: block}}', 'tide.github_merge_blocks_policy'],
    ['plank: {max_revivals: 0}', 'plank.max_revivals'],
    ['plank: {jobURLPrefixDisableAppendStorageProvider: true}', 'plank.jobURLPrefix'],
    ['disabled_clusters: []', 'disabled_clusters'],
    ['in_repo_config: {enabled: {}}', 'in_repo_config.enabled'],
    ['deck: {branding: {}}', 'deck.branding'],
    ['deck: {spyglass: {size_limit: 5}}', 'deck.spyglass.size_limit'],
    ['sinker: 5', 'sinker must be a map'],
  ])('refuses %j in a supplemental file', (text, message) => expect(() => load(MAIN, text)).toThrow(message));

  it.each([
    'tide:\n  queries: [{repos: [a/b]}]\n  merge_method: {a: squash}\n  context_options: {orgs: {a: {}}}',
    'branch-protection: {orgs: {a: {protect: true}}}\nslack_reporter_configs: {a: {channel: c}}',
    'unknown: 1\nplank: {max_concurrency: 0}\ndeck: {}',
    'deck: {unknown_key: 1, spyglass: {unknown: [a], size_limit: 0}}\npipeline: {unknown: 1}',
    'plank: {max_revivals: null}\ndisabled_clusters:\nlog_level: ""',
    'log_level: debug\nlog_level:',
    'periodics: [name: a]',
    '',
  ])('takes %j in a supplemental file', (text) => expect(load(MAIN, text).queues.size).toBe(0));
});

describe('settings', () => {
  it('reads what Deck and sinker are set to', () => {
    const text = `
deck: {hidden_repos: [secret, a/b], branding: {header_color: black}}
plank: {job_url_prefix_config: {'*': 'https://prow.example.org/ci/view/gs/'}}
sinker: {max_prowjob_age: 24h30m0s}`;
    expect(load(text)).toMatchObject({
      hiddenRepos: ['secret', 'a/b'],
      branding: { headerColor: 'black', backgroundColor: null },
      deckUrl: 'https://prow.example.org/ci',
      maxJobAgeMs: DAY + 30 * MINUTE,
    });
  });

  it.each([
    'javascript:alert(1)/view/',
    'https://storage.example.org/logs/',
    'https://me:pw@example.org/view/',
  ])('finds no Deck in %s', (prefix) =>
    expect(load(`plank: {job_url_prefix_config: {'*': '${prefix}'}}`).deckUrl).toBeNull(),
  );

  it('reads the pod settings', () => {
    expect(load('plank: {}').pods).toEqual({
      namespace: 'default',
      timeouts: { unscheduled: 5 * MINUTE, pending: 10 * MINUTE },
    });
    expect(
      load('pod_namespace: test-pods\nplank: {pod_pending_timeout: 1h, pod_unscheduled_timeout: 30m}').pods,
    ).toEqual({ namespace: 'test-pods', timeouts: { unscheduled: 30 * MINUTE, pending: 60 * MINUTE } });
  });

  it.each([
    ['sinker: {max_prowjob_age: 2d}', 'must be a duration'],
    ['plank: {pod_pending_timeout: 2d}', 'plank.pod_pending_timeout must be a duration'],
    ['deck: {hidden_repos: secret}', 'deck.hidden_repos must be a list, not text'],
  ])('refuses %s', (text, message) => expect(() => load(text)).toThrow(message));
});

describe('comments', () => {
  it.each([
    ['beside', ['gpu: 2 # two leases'], 'two leases'],
    ['above and beside', ['# one', '## two', "'gpu': 2 # three"], 'one\ntwo\nthree'],
    ['beside an empty value', ['gpu: # paused'], 'paused'],
    ['of the queue before', ['lab: 1 # not mine', 'gpu: 2'], null],
    ['that is a queue commented out', ['# about lab', '# lab: 1', 'gpu: 2'], null],
    ['set apart by a blank line', ['# heading', '', 'gpu: 2'], null],
  ])('a comment %s', (_, lines, comment) =>
    expect(load(plank(...lines)).queues.get('gpu').comment).toBe(comment),
  );
});

describe('files as people save them', () => {
  const text = plank('# für Tests', 'équipe: 2');
  const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');

  it.each([
    ['gzip', gzipSync(text)],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16 LE', utf16()],
    ['gzipped UTF-16 BE', gzipSync(utf16().swap16())],
  ])('%s reads the same', (_, bytes) => expect(load(bytes)).toEqual(load(text)));

  it.each([
    ['Latin-1', Buffer.from(text, 'latin1'), 'neither UTF-8'],
    ['a cut gzip', gzipSync(text).subarray(0, 30), 'cut short'],
  ])('%s is refused, as Prow refuses it', (_, bytes, message) => expect(() => load(bytes)).toThrow(message));
});

describe('a ConfigMap manifest', () => {
  const head = 'apiVersion: v1\nkind: ConfigMap\n';
  const block = `  config.yaml: |\n${plank('gpu: 2').replace(/^(?=.)/gm, '    ')}`;

  it.each([
    ['a literal block', `${head}data:\n${block}`, 7],
    [
      'a later document',
      `---\n# Source: x\n---\n${head}data: {plugins.yaml: ''}\n---\n${head}data:\n${block}`,
      14,
    ],
    ['a quoted string', `${head}data:\n  prow: ${JSON.stringify(plank('gpu: 2'))}`, 4],
    [
      'gzipped binary data',
      `${head}binaryData:\n  config.yaml: ${gzipSync(plank('gpu: 2')).toString('base64')}`,
      4,
    ],
  ])('is unwrapped from %s', (_, text, line) => {
    expect(load(text).queues.get('gpu')).toMatchObject({ capacity: 2, definedAt: { line } });
  });

  it('is refused without the config', () => {
    expect(() => load(`${head}data: {a: '', b: ''}`)).toThrow('no ConfigMap key named config.yaml');
  });
});

describe('a main config that is another kind of file', () => {
  const configMap = (data) => JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', data });

  it.each([
    ['<html>Sign in</html>', 'it is an HTML page'],
    ['<!DOCTYPE html>\n<style>\na { color: red }\nb: c: d</style>', 'it is an HTML page'],
    [Buffer.from(plank('gpu: 2')).toString('base64').replace(/.{20}/g, '$&\n'), 'it is base64 text'],
    ['404 page not found', 'it is plain text'],
    ['- a', 'it is a YAML list'],
    ['plugins: {acme: {plugins: [trigger]}}', "it is Prow's plugin config"],
    [configMap({ 'plugins.yaml': 'plugins: {acme: {}}', VERSION: 'abc' }), "it is Prow's plugin config"],
    [configMap({ 'config.yaml': '' }), 'it is empty'],
    ['resources: [type: gpu]', 'it is a boskos config'],
    ['tests: [as: e2e]', 'it is a ci-operator config'],
    ['{"items": []}', 'it is a list of ProwJobs'],
    ['apiVersion: v1\nkind: List\nitems: [kind: ProwJob]', 'it holds ProwJobs'],
    ['apiVersion: v1\nkind: Config', 'it is a kubeconfig'],
    ['replicaCount: 2', 'none of its keys is a setting of Prow'],
  ])('%j is named for what it is, beside what is wanted', (text, found) =>
    expect(() => load(text)).toThrow(new RegExp(`^config.yaml: ${found}.*Berth needs Prow's main config`)),
  );
});
