import { join } from 'node:path';
import { dump } from 'js-yaml';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { scratchDir } from '@/e2e/support/berth';
import { SIX_AT_ONCE, compare, member, minutes, queue, raw, run, tree } from '@/e2e/support/config-change';
import { startDeck } from '@/e2e/support/deck';
import { JOBS, MAIN, OWNER, presubmits } from '@/lib/check/fixtures/release';
import { parseLocation } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import { NOW, minutesAgo } from '@/lib/testing/builders';
import { MORNINGS_ONLY, bursts, historyFile, historyOfFiles, ranAt } from '@/lib/testing/planning';

it('finds nothing in an unchanged tree, however overloaded it is', async () =>
  expect(await compare(tree(1), tree(1), SIX_AT_ONCE)).toMatchObject({ code: 0, changes: [], findings: [] }));

it('tells of long waits that are too few to move the p90', async () => {
  const jobs = [
    ...bursts('e2e', 2, { queue }),
    ...[1, 2].map((at) => ranAt('e2e', 80, 40, { queue, id: `-${at}` })),
    ranAt('e2e', 79, 5, { queue }),
  ];
  const { changes } = await compare(tree(10), tree(2), jobs);
  expect(changes[0].summary).toContain('0s → 0s');
  expect(changes[0].caveats[0]).toBe(
    'A few runs wait much longer than the p90 shows: up to 39m, where it was 0s.',
  );
});

it.each([
  [10, 6, 0, ['capacity-changed']],
  [10, 3, 30, ['capacity-changed']],
  [10, 2, 60, ['capacity-changed', 'waits-grow']],
  [2, -1, 0, ['capacity-changed']],
  [0, 2, 60, ['capacity-changed']],
])('from %i to %i, the p90 wait is %i minutes, with %j', async (from, to, p90, codes) => {
  const report = await compare(tree(from), tree(to), SIX_AT_ONCE);
  expect(report.changes).toMatchObject([
    { queue, from, to, joined: 0, left: 0, before: { capacity: from }, after: { jobs: 72 } },
  ]);
  expect([minutes(report.changes[0].after), report.codes]).toEqual([p90, codes]);
});

it('says in one line what a cut does, and what that rests on', async () => {
  const { stdout, code } = await compare(tree(10), tree(1), SIX_AT_ONCE, { output: 'text' });
  expect(stdout).toMatch(/^gpu 10 → 1: p90 wait 0s → \d+h\d\dm, and more work arrives than 1 slot can do$/m);
  expect(stdout).toMatch(
    /\[overloaded\].*72 runs in the 22h30m to 2026-12-01 10:30 UTC.*understates periodics/s,
  );
  expect(code).toBe(1);
});

it.each([
  [2, true],
  [6, false],
])('with %i slots deployed and six runs at once on record, doubts the replay: %s', async (from, doubts) => {
  const [{ caveats }] = (await compare(tree(from), tree(3), SIX_AT_ONCE)).changes;
  expect(/does not match the record.*1h00m, where the jobs really had 0s/.test(caveats.join(' '))).toBe(
    doubts,
  );
});

it('takes a pause for deliberate', async () => {
  const { changes, code } = await compare(tree(10), tree(0), SIX_AT_ONCE);
  expect([changes[0].summary, changes[0].after.neverStarted, code]).toEqual([
    'gpu 10 → 0: p90 wait 0s → no run starts',
    72,
    0,
  ]);
});

it.each([
  ['no list', undefined, 'Give --prowjobs'],
  ['an empty list', [], 'no ProwJob'],
  ["other queues' runs", bursts('other', 1), 'No run of this queue'],
])('with %s, lists the change and says that it could not estimate', async (_, jobs, why) =>
  expect(await compare(tree(10), tree(2), jobs)).toMatchObject({
    codes: ['capacity-changed'],
    changes: [
      {
        before: null,
        after: null,
        summary: expect.stringContaining('could not estimate'),
        caveats: [expect.stringContaining(why)],
      },
    ],
  }),
);

describe('members', () => {
  const jobs = [...bursts('e2e', 2, { queue }), ...bursts('big', 4)];

  it('a job that joins brings its recorded runs, and one that leaves takes its runs and rehearsals', async () => {
    const joined = await compare(tree(2), tree(2, [member('e2e'), member('big')]), jobs);
    expect(joined.changes).toMatchObject([
      { from: 2, to: 2, joined: 1, before: { jobs: 24 }, after: { jobs: 72 } },
    ]);
    expect(joined.codes).toContain('waits-grow');
    const all = [...jobs, ...bursts('rehearse-1-e2e', 1, { queue })];
    expect((await compare(tree(2), tree(2, [member('big')]), all)).changes).toMatchObject([
      { joined: 1, left: 1, before: { jobs: 36 }, after: { jobs: 48 } },
    ]);
  });

  it('counts definitions, and says when only some of a name join', async () => {
    const { changes } = await compare(
      tree(2),
      tree(2, [member('e2e'), member('big'), member('big'), { name: 'big' }]),
      jobs,
    );
    expect(changes).toMatchObject([
      { joined: 2, caveats: expect.arrayContaining([expect.stringContaining('shares a name')]) },
    ]);
  });

  it('a periodic with no runs brings its schedule, and any other job a warning that it is left out', async () => {
    const after = tree(2, [member('e2e'), member('new')], [member('hourly', { cron: '30 * * * *' })]);
    const [change] = (await compare(tree(2), after, jobs)).changes;
    expect(change.after.jobs).toBe(24 + 23);
    expect(change.caveats.join(' ')).toMatch(/1 periodic is played by schedule.*1 joining job has no run/);
  });

  it("sees a job's own limit change", async () => {
    const { changes } = await compare(tree(9), tree(9, [member('e2e', { max_concurrency: 2 })]), SIX_AT_ONCE);
    expect([changes[0].limitsChanged, minutes(changes[0].after)]).toEqual([1, 60]);
  });

  it("names a job's own limit where more capacity cannot help", async () => {
    const fixOf = async (after) =>
      (await compare(tree(9), after, SIX_AT_ONCE)).findings.find(({ code }) => code === 'waits-grow').fix;
    expect(await fixOf(tree(9, [member('e2e', { max_concurrency: 2 })]))).toMatch(
      /^More capacity cannot cure it: the p90 wait is 1h00m .* of e2e \(2\)\. `berth size --job e2e /,
    );
    expect(await fixOf(tree(2, [member('e2e', { max_concurrency: 5 })]))).toMatch(/^Give it more capacity/);
  });

  describe('with runs from before they joined', () => {
    const jobs = [...bursts('e2e', 6), ranAt('e2e', 60, 30, { queue })];

    it('counts them on both sides', async () =>
      expect(await compare(tree(10), tree(1), jobs)).toMatchObject({
        changes: [
          {
            before: { jobs: 73 },
            after: { jobs: 73 },
            caveats: expect.arrayContaining([expect.stringContaining('before they joined')]),
          },
        ],
        codes: ['capacity-changed', 'overloaded', 'waits-grow'],
      }));

    it('counts those of a job that leaves only before', async () =>
      expect((await compare(tree(2), tree(2, [{ name: 'e2e' }]), jobs)).changes).toMatchObject([
        { before: { jobs: 73 }, after: null },
      ]));

    it('leaves them out if the name is also defined outside the queue', async () => {
      const both = [member('e2e'), { name: 'e2e' }];
      expect((await compare(tree(10, both), tree(1, both), jobs)).changes).toMatchObject([
        { before: { jobs: 1 }, after: { jobs: 1 } },
      ]);
    });
  });

  it('judges a new queue by what its jobs waited before, so that a rename is not a loss', async () => {
    const waited = SIX_AT_ONCE.map((job) => ({
      ...job,
      queue: 'old',
      startedAt: job.startedAt + 36e5,
      completedAt: job.completedAt + 36e5,
    }));
    const report = await compare(tree(null, []), tree(2), waited);
    expect(report).toMatchObject({
      changes: [{ from: null, before: null, recordedP90Seconds: 3600 }],
      codes: ['not-deployed'],
    });
  });

  it.each([
    [JOBS, 'presubmits: [name: e2e'],
    [JOBS, 'presubmits: ['],
    [OWNER, 'plank: {job_queue_capacities: {gpu: 2'],
    [OWNER, 'plank: {'],
  ])('takes nothing of a broken file for removed or new: %s with %s', async (file, text) => {
    const broken = { ...tree(2), [file]: text };
    const breaking = await compare(tree(2), broken, jobs);
    expect([breaking.changes, breaking.codes.includes('not-deployed')]).toEqual([[], false]);
    const stderr = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
    expect(await compare(broken, tree(2), jobs)).toMatchObject({ changes: [], findings: [] });
    expect(stderr).toHaveBeenCalledWith(expect.stringContaining('the deployed config has faults in 1 file'));
  });
});

describe('with --history', () => {
  it('replays what is stored, and takes no gap in the record for a quiet time', async () => {
    const history = await historyFile(SIX_AT_ONCE);
    const { changes, codes } = await compare(tree(10), tree(1), undefined, { history });
    expect(changes).toMatchObject([{ after: { jobs: 144 }, demand: 1.5 }]);
    expect(changes[0].caveats).toContainEqual(expect.stringContaining('gaps of 9d00h'));
    expect(codes).toContain('overloaded');
  });

  it('counts the quiet nights between imported files as time with no work', async () => {
    const history = await historyOfFiles(MORNINGS_ONLY);
    const { changes, codes } = await compare(tree(3), tree(2), undefined, { history });
    expect(changes[0].demand).toBeCloseTo(0.27, 1);
    expect(changes[0].caveats).toContainEqual(expect.stringContaining('taken to have been quiet'));
    expect(codes).not.toContain('overloaded');
  });

  it("refuses a store that is missing, or another namespace's", async () => {
    await expect(
      compare(tree(2), tree(2), undefined, { history: join(scratchDir(), 'none.db') }),
    ).rejects.toThrow(/none.db cannot be read/);
    const elsewhere = { ...tree(2), [MAIN]: 'prowjob_namespace: other' };
    await expect(
      compare(elsewhere, elsewhere, undefined, { history: await historyFile([]) }),
    ).rejects.toThrow('namespace ci');
  });
});

describe('with a Deck', () => {
  const cron = `0 ${Array.from({ length: 24 }, (_, hour) => hour).join()} 1,2,3,4,5,6,7,8,9 * *`;
  const periodics = [member('nightly', { cron, max_concurrency: 1 })];
  const config = dump({
    periodics,
    plank: { job_queue_capacities: { gpu: 10 } },
    ...presubmits(member('e2e')),
    prowjob_namespace: 'ci',
  });
  async function against(after, jobs) {
    const deck = await startDeck({
      jobs,
      config: config.replace(/cron: .*\n(?: {6}.*\n)*/, `cron: ${cron.replace(' * *', '\n      * *')}\n`),
    });
    onTestFinished(() => deck.stop());
    return run(after, { deployed: deck.url });
  }

  it('finds no change in the same jobs, even in a cron that Deck folds', async () =>
    expect(await against(tree(10, undefined, periodics), [])).toMatchObject({ changes: [], findings: [] }));

  it('replays its jobs, and says that hidden ones are missing', async () =>
    expect((await against(tree(2, undefined, periodics), raw(SIX_AT_ONCE))).changes).toMatchObject([
      { after: { jobs: 72 }, caveats: expect.arrayContaining([expect.stringContaining('hidden ones')]) },
    ]));
});

describe('with a pause on record', () => {
  /** The last day's jobs, and a pause of the queue from 20 to 10 hours ago. */
  async function pausedHistory(paused, jobs) {
    const path = join(scratchDir(), 'history.db');
    const store = new SqlStore({ location: parseLocation(path), writable: true, lockWaitMs: 0 });
    const change = (hours, from, to) => ({
      ...{ queue: paused, at: minutesAgo(60 * hours), from, to, origin: 'git' as const },
      ...{ commit: `commit-${hours}`, author: null, message: null, file: null },
    });
    await store.write({
      sightings: jobs.map((job) => ({ job, seenAt: NOW, last: true })),
      entries: [change(30, null, 9), change(20, 9, 0), change(10, 0, 9)],
      spans: (['listed', 'git'] as const).map((kind) => ({
        kind,
        from: minutesAgo(1440),
        to: NOW,
        partial: false,
      })),
    });
    await store.close();
    return path;
  }
  const heldUntilResumed = (job) =>
    job.createdAt < minutesAgo(1200) || job.createdAt >= minutesAgo(600)
      ? job
      : { ...job, startedAt: minutesAgo(600), completedAt: minutesAgo(570) };

  it('says that the record lacks the periodics that were skipped', async () => {
    const jobs = [1300, 1100, 300].map((ago) => ranAt('e2e', ago, 30, { queue, type: 'periodic' }));
    const history = await pausedHistory(queue, jobs.map(heldUntilResumed));
    const { changes } = await compare(tree(9), tree(1), undefined, { history });
    expect(changes[0].caveats).toContainEqual(
      expect.stringContaining('queue gpu was paused for 10h00m. Prow skips'),
    );
  });

  it('does not let the waits of that pause hide what a new queue costs', async () => {
    const history = await pausedHistory('old', bursts('e2e', 3, { queue: 'old' }).map(heldUntilResumed));
    const { changes, codes } = await compare(tree(null, [{ name: 'e2e' }]), tree(1), undefined, { history });
    expect(changes).toMatchObject([
      {
        recordedP90Seconds: 0,
        caveats: expect.arrayContaining([expect.stringContaining('leaves out 15 runs')]),
      },
    ]);
    expect(codes).toContain('waits-grow');
  });
});
