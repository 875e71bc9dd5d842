import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { prowJob } from '@/e2e/support/deck-jobs';
import { InputError } from '@/lib/domain/input-error';
import { trimProwJob } from '../trim';
import { readJobList } from '.';

const items = [prowJob('a'), prowJob('b', { status: { state: 'pending' } })];
const list = { apiVersion: 'v1', items, kind: 'List', metadata: { resourceVersion: '' } };
const json = (value) => JSON.stringify(value);
const yaml = (value) => dump(value, { seqNoIndent: true });
const utf16 = (text) => Buffer.from(text, 'utf16le');

function read(content, size = 65536) {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
    bytes.subarray(index * size, (index + 1) * size),
  );
  return readJobList(Readable.from(chunks));
}

const forms = {
  "kubectl's JSON": JSON.stringify(list, null, 4),
  'JSON with the items last': json({ kind: 'ProwJobList', metadata: { items: [1] }, other: [2], items }),
  'JSON with an escaped key': json(list).replace('"items"', '"\\u0069tems"'),
  'a bare JSON list': json(items),
  'JSON values in a row': items.map(json).join('\n'),
  "Deck's feed": json({ items }),
  "kubectl's YAML": yaml(list),
  'YAML with the items last, indented': dump({ kind: 'List', apiVersion: 'v1', items }),
  'a bare YAML list under a comment': `# saved\n${yaml(items)}`,
  'YAML documents': `%YAML 1.2\n---\n${items.map(yaml).join('...\n--- # next\n')}---\n`,
  'YAML in flow style': dump(list, { flowLevel: 0 }),
};
const encodings = {
  'UTF-8': (text) => text,
  'UTF-8 with a byte order mark and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'UTF-16LE': (text) => utf16(`\uFEFF${text}`),
  'UTF-16BE': (text) => utf16(`\uFEFF${text}`).swap16(),
  gzip: (text) => gzipSync(text),
  'gzipped UTF-16': (text) => gzipSync(utf16(`\uFEFF${text}`)),
};

describe.each(Object.entries(forms))('%s', (_, text) => {
  it.each(Object.entries(encodings))('reads the same in %s, whole or in small chunks', async (_, encode) => {
    const expected = { jobs: items.map(trimProwJob), warnings: [], partial: false };
    expect(await read(encode(text))).toEqual(expected);
    expect(await read(encode(text), 7)).toEqual(expected);
  });
});

it.each(Object.entries(encodings))(
  "marks Deck's feed as a variable, in %s, as partial",
  async (_, encode) => {
    expect(await read(encode(`var allBuilds = ${json({ items })};\n`), 7)).toEqual({
      jobs: items.map(trimProwJob),
      warnings: [expect.stringContaining('saved from Deck')],
      partial: true,
    });
  },
);

describe.each([
  ['Warning: secret is deprecated\n', 'its first line is a warning'],
  ['\nwarning: secret\nWarning: secret\n', 'its line 2 is a warning'],
  ['HTTP/1.1 200 OK\r\nSet-Cookie: secret\r\n\r\n', 'its first line is an HTTP status line'],
  ['HTTP/2 200 \r\n\r\n', 'its first line is an HTTP status line'],
  ['E1201 12:00:00.1 7 memcache.go:265] secret: no: more\n', 'its first line is a log line'],
  ['$ kubectl get prowjobs secret\n\n', 'its first line is not part of the list, which starts on line 3'],
  ['[secret@host ~]$ kubectl get prowjobs\n', 'which starts on line 2'],
  ['```\n', 'which starts on line 2'],
])('after the stray text %j', (stray, cause) => {
  it.each(["kubectl's JSON", "Deck's feed", 'a bare JSON list', 'a bare YAML list under a comment'])(
    'names that line before %s',
    (form) => expectRefusal(stray + forms[form], form.includes('comment') ? cause.replace(/\d$/, '') : cause),
  );
});

it("reads kubectl's YAML after a warning, which YAML takes for one more key", async () => {
  expect((await read(`Warning: deprecated\n${yaml(list)}`)).jobs).toEqual(items.map(trimProwJob));
});

describe.each([
  ['JSON', json],
  ['YAML', yaml],
])('in %s', (_, write) => {
  it('reads a single ProwJob', async () => {
    expect((await read(write(items[0]))).jobs).toEqual([trimProwJob(items[0])]);
  });

  it.each([[{ ...list, items: [] }], [{ ...list, items: null }], [[]]])(
    'reads %j as no jobs',
    async (empty) => {
      expect(await read(write(empty))).toEqual({ jobs: [], warnings: [], partial: false });
    },
  );

  it('skips and counts a malformed job', async () => {
    const { jobs, warnings } = await read(write([items[0], prowJob('x', { spec: { job: 7 } }), items[1]]));
    expect(jobs).toHaveLength(2);
    expect(warnings).toEqual(['Skipped 1 malformed ProwJob (spec.job is missing). Counts may be too low.']);
  });

  it('marks one page of a longer list as partial', async () => {
    const page = await read(write({ ...list, metadata: { continue: 'abc' } }));
    expect(page).toMatchObject({ partial: true, warnings: [expect.stringContaining('metadata.continue')] });
  });

  it.each([
    [{}, 'only {}'],
    [{ kind: 'Status', code: 403, reason: 'Forbidden', message: 'secret' }, 'Kubernetes (403 Forbidden)'],
    [{ ...list, kind: 'PodList', items: [] }, 'it is a PodList'],
    [{ ...list, items: [{ kind: 'Pod' }] }, 'objects of kind Pod'],
    [{ ...list, kind: 'secret job' }, 'another kind'],
    [{ items: { secret: 1 } }, '`items` is not a list'],
    [{ plank: 'secret' }, 'not a list of ProwJobs'],
    [[{ metadata: { name: 'secret' } }], 'no valid ProwJob (in the first, spec.job is missing)'],
  ])('refuses %j', (value, cause) => expectRefusal(write(value), cause));

  it('refuses a kubectl list wherever it is cut before its kind', async () => {
    const text = write(list);
    for (let length = 0; length < text.indexOf('List') + 4; length++) {
      await expectRefusal(text.slice(0, length), length > 30 ? 'truncated' : '');
    }
  });
});

async function expectRefusal(content, cause) {
  const error = await read(content).catch((error) => error);
  expect(error, String(content)).toBeInstanceOf(InputError);
  expect(error.message, String(content)).toContain(cause);
  expect(error.message).not.toContain('secret');
}

it.each([
  ['an empty file', '', 'it is empty'],
  ['only comments', '\n# secret\n', 'it is empty'],
  ['a web page', '\n<!DOCTYPE html><title>secret</title>', 'HTML page'],
  ["Deck's failure as a variable", 'var allBuilds = {};', 'only {}'],
  ["kubectl's table", 'NAME  JOB\nsecret  secret\n', 'not a list of ProwJobs'],
  ["kubectl's error", 'Error from server (Forbidden): secret\n', 'an error from kubectl'],
  [
    'headers before gzip data',
    Buffer.concat([Buffer.from('HTTP/1.1 200 OK\r\n\r\n'), gzipSync('[]')]),
    'HTTP status line',
  ],
  ['UTF-16LE with no mark', utf16(json(list)), 'nor UTF-16 with a byte order mark'],
  ['UTF-16BE with no mark', utf16(yaml(list)).swap16(), 'nor UTF-16 with a byte order mark'],
  ['a cut gzip file', gzipSync(json(list)).subarray(0, -4), 'truncated'],
  [
    'a gzip file with a bad checksum',
    Buffer.concat([gzipSync(json(list)).subarray(0, -8), Buffer.alloc(8)]),
    'corrupt',
  ],
  ['broken JSON in an item', `[${json(items[0])},{"secret":secret}]`, 'not valid JSON in item 2'],
  ['text after the list', `${json(list)} secret`, 'other text follows'],
  ['broken YAML', 'items:\n- a: secret\n b: [secret\n', 'at line 3'],
  ['an unknown alias', '- *secret\n', 'no anchor'],
  ['YAML lists joined with no marker', yaml(list) + yaml(list), 'Put --- between'],
])('refuses %s with the cause, quoting nothing', (_, content, cause) => expectRefusal(content, cause));

it.each(['  status:', 'ding'])('warns when a bare YAML list stops before its last "%s"', async (rest) => {
  const text = yaml(items);
  const { warnings } = await read(text.slice(0, text.lastIndexOf(rest)));
  expect(warnings).toEqual([expect.stringContaining('may be truncated')]);
});

it('counts the last copy of a repeated job once', async () => {
  const { jobs, warnings } = await read(json(list) + json(prowJob('a', { status: { state: 'aborted' } })));
  expect(jobs.map((job) => `${job.id} ${job.state}`)).toEqual(['a aborted', 'b pending']);
  expect(warnings).toEqual([expect.stringContaining('1 repeated ProwJob')]);
});

it('gives jobs that share a name an id and a uid each', async () => {
  const named = (name, job) => prowJob(name, { metadata: { uid: undefined }, spec: { job } });
  const { jobs, warnings } = await read(json([named('a', 'x'), named('a', 'y'), named('a~2', 'z')]));
  expect(jobs.map((job) => job.id)).toEqual(['a', 'a~3', 'a~2']);
  expect(new Set(jobs.map((job) => job.uid)).size).toBe(3);
  expect(warnings).toEqual([expect.stringContaining('id of 1 ProwJob')]);
});

it('follows YAML anchors and merge keys across items', async () => {
  const text = `${yaml([items[0]]).replace('spec:', 'spec: &spec')}- metadata: {name: c}
  spec: {<<: *spec, job: other}
  status: {startTime: 2026-12-01T11:00:00Z, state: pending}`;
  expect((await read(text)).jobs[1]).toMatchObject({ id: 'c', name: 'other', queue: 'gpu' });
});

describe('a YAML list of several batches', () => {
  const script = `- not an item\n---\nitems:\n${'echo\n'.repeat(4000)}`;
  const many = Array.from({ length: 150 }, (_, index) => prowJob(`j${index}`, { spec: { script } }));

  it.each([
    ["kubectl's", yaml({ ...list, items: many })],
    ['a bare one', yaml(many)],
    ['an indented one with comments', dump({ items: many }).replaceAll('\n  - api', '\n# next\n\n  - api')],
  ])('reads whole: %s', async (_, text) => {
    expect(await read(text)).toEqual({ jobs: many.map(trimProwJob), warnings: [], partial: false });
  });

  it.each([60, 149])('gives the line in the file of a fault in item %i', async (index) => {
    const text = `${yaml(items)}---\n${yaml(many)}`.replace(`job: job-j${index}\n`, 'job: a: b\n');
    const line = text.split('\n').indexOf('    job: a: b') + 1;
    await expect(read(text)).rejects.toThrow(`at line ${line}`);
  });
});

it('answers garbage, and a damaged list, with jobs or an InputError', async () => {
  const damaged = fc
    .tuple(fc.constantFrom(...Object.values(forms)), fc.nat(), fc.nat(20), fc.string({ maxLength: 4 }))
    .map(
      ([text, at, cut, junk]) =>
        text.slice(0, at % text.length) + junk + text.slice((at % text.length) + cut),
    );
  const gzipHeader = fc.uint8Array().map((bytes) => Buffer.from([0x1f, 0x8b, ...bytes]));
  const input = fc.oneof(damaged, fc.uint8Array(), gzipHeader, fc.json());
  await fc.assert(
    fc.asyncProperty(input, fc.integer({ min: 16, max: 500 }), async (content, size) => {
      const result = await read(content, size).catch((error) => error);
      expect(result instanceof InputError || Array.isArray(result.jobs), String(result)).toBe(true);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
