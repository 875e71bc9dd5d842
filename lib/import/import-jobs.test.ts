import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchDir } from '@/e2e/support/berth';
import { prowJob } from '@/e2e/support/deck-jobs';
import { DAY, HOUR, MINUTE, toTimestamp } from '@/lib/domain/time';
import { IN_MEMORY } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import { importJobs } from './import-jobs';
import { inputsAt } from './inputs';

const START = Date.parse('2026-11-10T00:00:00Z');
const NOW = START + 30 * DAY;

/** A run that was created this many hours after START, started at once, and took half an hour. */
function run(name, hours, { host = 'deck.example.org', metadata = {}, spec = {}, status = {} } = {}) {
  const created = START + hours * HOUR;
  return prowJob(name, {
    metadata: { creationTimestamp: toTimestamp(created), ...metadata },
    spec,
    status: {
      state: 'success',
      url: `https://${host}/view/${name}`,
      pendingTime: toTimestamp(created),
      completionTime: toTimestamp(created + 30 * MINUTE),
      ...status,
    },
  });
}
const list = (items) => JSON.stringify({ items });
const bucket = (folder, jobs) =>
  Object.fromEntries(jobs.map((job) => [`${folder}/${job.metadata.name}/prowjob.json`, JSON.stringify(job)]));

function history(files, config = null) {
  const dir = scratchDir(files);
  const store = new SqlStore({ location: IN_MEMORY, writable: true, lockWaitMs: 0 });
  onTestFinished(() => store.close());
  return {
    store,
    add: async (...names) => {
      const failures = [];
      const result = await importJobs(await inputsAt(names.map((name) => join(dir, name))), {
        store,
        config,
        now: NOW,
        keptSince: START,
        onFailure: (name, cause) => failures.push(`${name.replace(`${dir}/`, '')}: ${cause}`),
        onCheck: () => {},
        onProgress: () => {},
      });
      return { ...result, failures: failures.sort() };
    },
    runs: async () =>
      (await store.runsDuring({ from: 0, to: NOW }, null)).map(({ id, state }) => `${id} ${state}`).sort(),
    spans: async () =>
      (await store.catalog()).spans.map(
        ({ kind, from, to, partial }) =>
          `${kind} ${(from - START) / HOUR} to ${(to - START) / HOUR}${partial ? ' partial' : ''}`,
      ),
  };
}

const running = run('a', 0, { status: { state: 'pending', completionTime: null } });

it('reads lists, single jobs and folders, and changes nothing the second time', async () => {
  const { add, runs } = history({
    'list.json': list([
      run('a', 0),
      run('old', -5),
      { kind: 'ProwJob' },
      run('x', 0, { metadata: { namespace: 'other' } }),
    ]),
    'one.json': JSON.stringify(run('b', 1)),
    ...bucket('logs', [run('c', 2), run('a', 0)]),
    'logs/d/prowjob.json.gz': gzipSync(JSON.stringify(run('d', 3))),
    'logs/e/prowjob.json': gzipSync(JSON.stringify(run('e', 3))),
    'logs/e/finished.json': '{}',
  });
  const paths = ['list.json', 'one.json', 'logs'];
  const skipped = { files: 6, malformed: 1, otherNamespace: 1, old: 1, namespace: 'ci', failures: [] };
  expect(await add(...paths)).toMatchObject({ ...skipped, stored: 6, alreadyThere: 1 });
  expect(await add(...paths)).toMatchObject({ ...skipped, stored: 0, alreadyThere: 7 });
  expect(await runs()).toHaveLength(6);
});

it.each([[['early.json', 'late.json']], [['late.json', 'early.json']], [['joined.json']]])(
  'keeps the latest state from %j',
  async (names) => {
    const [early, late] = [list([running, run('b', 9)]), list([run('a', 0), run('b', 9)])];
    const { add, runs } = history({ 'early.json': early, 'late.json': late, 'joined.json': late + early });
    await add(...names);
    expect(await runs()).toEqual(['a success', 'b success']);
  },
);

it('counts a job by its uid, even where another has its name', async () => {
  const twin = run('a', 1, { metadata: { uid: 'other' } });
  const { add, runs } = history({ 'both.json': list([run('a', 0), twin]), 'twin.json': list([twin]) });
  await add('both.json', 'twin.json');
  expect(await runs()).toHaveLength(2);
});

it("ends an active job when its list was saved, or at a single file's own last time", async () => {
  const alone = run('alone', 1, { status: { state: 'pending', completionTime: null } });
  const { add, store } = history({ 'list.json': list([running, run('b', 9)]), ...bucket('logs', [alone]) });
  await add('list.json', 'logs');
  const ends = (await store.runsDuring({ from: 0, to: NOW }, null)).map((job) => [
    job.id,
    (job.completedAt - START) / HOUR,
  ]);
  expect(Object.fromEntries(ends)).toEqual({ a: 9.5, b: 9.5, alone: 1 });
});

it('names each broken path, and imports the rest', async () => {
  const { add, runs } = history({
    ...bucket('logs', [run('a', 0)]),
    'logs/b/prowjob.json': '{"kind": "Prow',
    'logs/c/prowjob.json': '',
    'lists/list.json': list([]),
  });
  expect((await add('gone.json', 'logs', 'lists')).failures).toEqual([
    'gone.json: no such file or directory',
    expect.stringContaining('lists: there is no prowjob.json under it'),
    'logs/b/prowjob.json: it is truncated: the JSON ends early',
    'logs/c/prowjob.json: it is empty',
  ]);
  expect(await runs()).toEqual(['a success']);
});

const hourly = (from, to, options = {}) =>
  Array.from({ length: to - from + 1 }, (_, at) => run(`run-${from + at}`, from + at, options));

it.each([
  ['no config', null, 1, 49],
  ["the config's sinker age", { namespace: 'ci', hiddenRepos: [], maxJobAgeMs: 48 * HOUR }, 1, 49],
])(
  "does not let a periodic's last run or a stuck job start a list's span, with %s",
  async (_, config, from, to) => {
    const leftovers = [
      run('weekly', -70, { spec: { type: 'periodic' } }),
      run('daily', -10, { spec: { type: 'periodic' } }),
      run('stuck', -30, { status: { state: 'triggered', pendingTime: null, completionTime: null } }),
    ];
    const { add, store } = history({ 'list.json': list([...leftovers, ...hourly(0, 48)]) }, config);
    await add('list.json');
    const [span, ...others] = (await store.catalog()).spans;
    expect([span.kind, span.to, others]).toEqual(['listed', START + to * HOUR - 30 * MINUTE, []]);
    expect(span.from).toBeGreaterThan(START);
    expect(span.from).toBeLessThanOrEqual(START + from * HOUR);
  },
);

it("marks the span of Deck's list as partial", async () => {
  const { add, spans } = history({ 'prowjobs.js': `var allBuilds = ${list(hourly(0, 5))};` });
  await add('prowjobs.js');
  expect(await spans()).toEqual(['listed 0 to 5.5 partial']);
});

it('breaks the span of loose files at a long silence, whether they come together or apart', async () => {
  const files = { ...bucket('one', hourly(0, 2)), ...bucket('two', [run('near', 14), ...hourly(27, 28)]) };
  const [together, apart] = [history(files), history(files)];
  await together.add('.');
  await apart.add('two');
  await apart.add('one');
  for (const { spans } of [together, apart])
    expect(await spans()).toEqual(['files 0 to 14.5', 'files 27 to 28.5']);
});

it.each([
  ['another Deck', { host: 'other.example.org' }, 'link to another Deck'],
  ['another namespace', { metadata: { namespace: 'other' } }, 'in the namespace "other"'],
])('stores nothing of a Prow with %s', async (_, options, cause) => {
  const theirs = [run('no-link', 9, { ...options, status: { url: '' } }), ...hourly(10, 12, options)];
  const { add, runs, spans } = history({
    'ours.json': list([run('a', 0)]),
    'theirs.json': list(theirs),
    ...bucket('theirs', theirs),
  });
  const { failures } = await add('ours.json', 'theirs.json', 'theirs');
  expect(failures).toEqual([expect.stringContaining(cause), expect.stringContaining(cause)]);
  expect([await runs(), await spans()]).toEqual([['a success'], ['listed 0 to 0.5']]);
});

it("takes a Prow's own jobs from before its Deck moved, wherever they come in the order", async () => {
  const host = 'old.example.org';
  const { add, runs } = history({
    'now.json': list([run('now', 600)]),
    'retired.json': list([run('retired', 0, { host })]),
    ...bucket('logs/a', hourly(1, 250, { host })),
    ...bucket('logs/z', [run('moved', 500)]),
  });
  await add('now.json');
  expect((await add('retired.json', 'logs')).failures).toEqual([]);
  expect(await runs()).toHaveLength(253);
});

describe('jobs that link to two Decks in the same period', () => {
  const second = (hours) => run(`second-${hours}`, hours, { host: 'second.example.org' });
  // The second Deck's jobs come after more than a batch of the first one's.
  const [ours, theirs] = [hourly(0, 250), [second(10), second(20)]];
  const files = {
    ...bucket('logs/a', ours),
    ...bucket('logs/z', theirs),
    'joined.json': list(ours) + list(theirs),
    'ours.json': list([run('now', 600)]),
    'both.json': list([run('now', 600), second(601), run('later', 602)]),
  };
  const named = Object.keys(files).filter((path) => path.startsWith('logs/'));
  const refusal = expect.stringMatching(/mix two Prows.* deck.example.org and to second.example.org/);

  it.each([
    ['a folder', ['logs']],
    ['files that are named one by one', named],
    ['lists that are joined in one file', ['joined.json']],
  ])('are refused in %s, by a new history and by one that knows only one Deck', async (_, paths) => {
    const { add, runs, spans } = history(files);
    expect((await add(...paths)).failures).toEqual([refusal]);
    expect([await runs(), await spans()]).toEqual([[], []]);
    await add('ours.json');
    expect((await add(...paths)).failures).toEqual([refusal]);
    expect(await runs()).toEqual(['now success']);
  });

  it("are taken once a list shows both Decks to be one Prow's", async () => {
    const { add, runs } = history(files);
    expect((await add('logs', 'both.json')).failures).toEqual([]);
    expect(await runs()).toHaveLength(256);
  });

  it('are taken if they were only running while Deck moved', async () => {
    const { add, runs } = history(bucket('logs', [run('a', 0), run('b', 1.2), second(1), second(2)]));
    expect((await add('logs')).failures).toEqual([]);
    expect(await runs()).toHaveLength(4);
  });
});

it("uses the config's namespace, and stores its hidden repositories", async () => {
  const config = { namespace: 'rare', hiddenRepos: ['vault'], maxJobAgeMs: DAY };
  const jobs = [...hourly(0, 2), run('rare', 0, { metadata: { namespace: 'rare' } })];
  const { add, store } = history({ 'list.json': list(jobs) }, config);
  expect(await add('list.json')).toMatchObject({ stored: 1, otherNamespace: 3 });
  expect(await store.catalog()).toMatchObject({ namespace: 'rare', hiddenRepos: ['vault'] });
});
