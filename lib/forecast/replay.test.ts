import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jobLine, queueLine } from '@/lib/domain/line';
import { rewind } from '@/lib/domain/rewind';
import { MINUTE, SECOND } from '@/lib/domain/time';
import { NOW, limits, minutesAgo } from '@/lib/testing/builders';
import { holder, pastRuns, times, waiter } from '@/lib/testing/forecasts';
import { referencePlank } from '@/lib/testing/reference-plank';
import { lineHistory } from '@/lib/testing/line-history';
import { PLANK_RECHECK } from '@/lib/domain/run-interval';
import { prepareReplay, replay } from './replay';
import { finishedRunsAmong } from '@/lib/testing/forecasts';
import { MAX_ARRIVALS, MAX_JOBS } from './replay-traffic';

const twoHours = { from: minutesAgo(120), to: NOW };
const inputFor = (jobs, window = twoHours) => ({
  jobs,
  namespace: 'ci',
  line: queueLine('gpu'),
  window,
  now: window.to,
  finishedRuns: finishedRunsAmong(jobs, 'ci'),
});
const ran = (id, created, started, ended, fields = {}) =>
  holder(id, started, {
    state: 'success',
    createdAt: minutesAgo(created),
    completedAt: minutesAgo(ended),
    ...fields,
  });
const aborted = (id, created, ended) =>
  waiter(id, created, { state: 'aborted', completedAt: minutesAgo(ended) });
const waits = (p50, p90, max = p90) => ({ p50: p50 * MINUTE, p90: p90 * MINUTE, max: max * MINUTE });

describe('a replay across a gap in the record', () => {
  // A run of 10 minutes arrives every 10, and each waits for 30. Those that ended in the gap are lost.
  const gap = { from: minutesAgo(500), to: minutesAgo(395) };
  const standing = Array.from({ length: 57 }, (_, at) => 610 - 10 * at)
    .map((created) => ran(`run-${created}`, created, created - 30, created - 40))
    .filter((job) => job.createdAt <= gap.from || job.completedAt > gap.to);
  const at = prepareReplay({ ...inputFor(standing, { from: minutesAgo(575), to: NOW }), gaps: [gap] });

  it('keeps a standing backlog', () => {
    expect(at(1)).toMatchObject({ waitMs: waits(30, 30), recordedWaitMs: waits(30, 30) });
  });

  it('lets more slots clear it, and counts the waits that they cannot undo', () => {
    expect(at(2)).toMatchObject({ waitMs: { p50: 0 }, inherited: 3 + 4 });
  });
});

describe('a replay', () => {
  const inTurn = [ran('a', 120, 120, 90), ran('b', 119, 90, 60), ran('c', 118, 60, 30)];
  const backlog = [waiter('a', 100), waiter('b', 99), waiter('c', 98)];
  const once = { maxConcurrency: 1 };

  it.each([
    ['repeats the record', inTurn, 1, { jobs: 3, waitMs: waits(29, 58), utilisation: 0.75, neverStarted: 0 }],
    ['shortens waits with more slots', inTurn, 2, { waitMs: waits(0, 28), utilisation: 0.375 }],
    ['has no waits without a limit', inTurn, -1, { waitMs: waits(0, 0), utilisation: null }],
    ['starts nothing when paused', inTurn, 0, { waitMs: null, utilisation: null, neverStarted: 3 }],
    ['has no figures without jobs', [], 1, { jobs: 0, waitMs: null, utilisation: 0 }],
    [
      'follows jobs that really ran beyond the end of the window',
      [ran('a', 60, 60, 0), ran('b', 59, 59, 0), ran('c', 58, 58, 0)],
      1,
      { waitMs: waits(59, 117), utilisation: 0.5, neverStarted: 0 },
    ],
    ['keeps per-job limits', inTurn.map((job) => ({ ...job, ...once })), 5, { waitMs: waits(29, 58) }],
    [
      'counts runs in other queues against those limits',
      [ran('other', 110, 100, 70, { queue: 'arm' }), ran('a', 105, 70, 40, once)],
      5,
      { jobs: 1, waitMs: waits(35, 35), utilisation: 0.05 },
    ],
    [
      'leaves the slot with a job that already ran when the window began',
      [ran('early', 200, 150, 100), ran('a', 130, 100, 90)],
      1,
      { jobs: 1, waitMs: waits(30, 30), utilisation: 0.25 },
    ],
    [
      'drops a job that is aborted before its turn',
      [...inTurn, aborted('d', 117, 100)],
      1,
      { jobs: 4, neverStarted: 1 },
    ],
    [
      'runs that job until its abort if a slot is free',
      [...inTurn, aborted('d', 117, 100)],
      4,
      { neverStarted: 0, guessedRuns: 1, utilisation: (90 + 17) / 480 },
    ],
    [
      "gives a paused queue's backlog the run times of earlier runs",
      [...pastRuns(times(5, 60)), ...backlog],
      1,
      { jobs: 3, waitMs: waits(0, 59), neverStarted: 1, guessedRuns: 2 },
    ],
    ['counts on no end for a backlog without history', backlog, 2, { waitMs: waits(0, 0), neverStarted: 1 }],
    [
      'never starts an abandoned job, nor one that it blocks',
      [waiter('a', 100, { completedAt: minutesAgo(99) }), waiter('b', 90)],
      1,
      { waitMs: null, neverStarted: 2 },
    ],
    [
      'leaves out jobs that Plank does not count',
      [
        waiter('a', 9, { agent: 'jenkins' }),
        waiter('b', 9, { namespace: 'x' }),
        waiter('c', 9, { state: 'scheduling' }),
      ],
      1,
      { jobs: 0 },
    ],
  ])('%s', (_, jobs, capacity, expected) => {
    expect(replay({ ...inputFor(jobs), capacity })).toMatchObject(expected);
  });

  it('leaves a shared limit to the tied job of another queue that really won it', () => {
    const jobs = [
      ran('first', 120, 120, 60, once),
      ran('winner', 119, 59.9, 30, { ...once, queue: 'arm' }),
      ran('loser', 119, 30, 10, once),
    ];
    expect(replay({ ...inputFor(jobs), capacity: 1 }).waitMs.max).toBe(89 * MINUTE);
  });

  it('gives the same answer for a capacity whichever came before it', () => {
    const at = prepareReplay(inputFor(inTurn));
    expect([at(1), at(0), at(1)][2]).toEqual(replay({ ...inputFor(inTurn), capacity: 1 }));
  });

  it('shortens a window that holds too many jobs, and says so', () => {
    const jobs = Array.from({ length: 2 * MAX_ARRIVALS }, (_, at) => ran(`pj-${at}`, at + 1, at + 1, at));
    const result = replay({ ...inputFor(jobs, { from: 0, to: NOW }), capacity: 1 });
    expect(result).toMatchObject({
      jobs: MAX_ARRIVALS,
      from: minutesAgo(MAX_ARRIVALS),
      utilisation: 1,
      complete: true,
    });
  });

  it('plays only part of a vast backlog, and says so', () => {
    const jobs = Array.from({ length: MAX_JOBS + 1 }, (_, at) => waiter(`pj-${at}`, 5));
    expect(replay({ ...inputFor(jobs), capacity: 1 })).toMatchObject({ jobs: MAX_JOBS, complete: false });
  });
});

describe("a replay of a job's own limit", () => {
  const own = { queue: null, maxConcurrency: 1 };
  const inTurn = (fields) => [
    ran('a', 120, 120, 90, fields),
    ran('b', 119, 90, 60, fields),
    ran('c', 118, 60, 30, fields),
  ];
  const replayAt = (jobs, capacity, capacityOf) =>
    replay({ ...inputFor(jobs), line: jobLine('e2e'), capacity, capacityOf });

  it.each([
    ['repeats the record', 1, { jobs: 3, waitMs: waits(29, 58), utilisation: 0.75 }],
    ['shortens waits at a higher limit', 2, { waitMs: waits(0, 28), utilisation: 0.375 }],
    ['has no waits without a limit', -1, { waitMs: waits(0, 0), utilisation: null }],
  ])('%s', (_, capacity, expected) => {
    const jobs = [...inTurn(own), ran('other', 119, 119, 5, { name: 'other', queue: null })];
    expect(replayAt(jobs, capacity)).toMatchObject(expected);
  });

  it('applies the tried limit to runs that had none', () => {
    const jobs = [ran('a', 60, 60, 0, { queue: null }), ran('b', 59, 59, 0, { queue: null })];
    expect(replayAt(jobs, 1).waitMs.max).toBe(59 * MINUTE);
  });

  it('lets the queue hold the runs back', () => {
    expect(replayAt(inTurn({ maxConcurrency: 1 }), -1, () => 2).waitMs).toEqual(waits(0, 28));
  });

  it('gives a run the slot that a younger job of its queue really took, and counts only the runs', () => {
    const other = { name: 'other' };
    const jobs = [
      ran('a', 120, 120, 60, { maxConcurrency: 1 }),
      ran('x', 120, 120, 100, other),
      ran('y', 120, 120, 100, other),
      ran('b', 119, 60, 30, { maxConcurrency: 1 }),
      ran('z', 118, 100, 10, other),
    ];
    expect(replayAt(jobs, 2, () => 3)).toMatchObject({ jobs: 2, waitMs: waits(0, 19) });
  });
});

describe("at the true capacity, against the reference Plank's record", () => {
  const arrival = fc.record({
    gap: fc.oneof(fc.constant(0), fc.nat(30), fc.nat(900)),
    run: fc.integer({ min: 20, max: 3000 }),
    kind: fc.constantFrom(
      { name: 'a' },
      { name: 'b' },
      { name: 'c', maxConcurrency: 1 },
      { name: 'd', maxConcurrency: 2 },
    ),
    queue: fc.constantFrom('gpu', 'gpu', 'gpu', 'gpu', 'arm', null),
    abortAfter: fc
      .option(fc.integer({ min: 1, max: 4000 }), { freq: 2 })
      .map((after) => (after % 3 ? null : after)),
  });
  const traffic = fc.array(arrival, { minLength: 1, maxLength: 120, size: 'max' }).map((list) => {
    let createdAt = NOW;
    return list.map(({ gap, run, kind, queue, abortAfter }, index) => {
      createdAt += gap * SECOND;
      const job = waiter(`pj-${index}`, 0, { ...kind, queue, createdAt });
      return {
        job,
        runMs: run * SECOND,
        outcome: 'success',
        abortAt: abortAfter && createdAt + abortAfter * SECOND,
      };
    });
  });

  it.each([
    ['all of it', 0, 1],
    ['a window that cuts through waiting and running jobs', 0.2, 0.6],
  ])('reproduces the waits to within one recheck for each job ahead: %s', (_, begin, end) => {
    fc.assert(
      fc.property(traffic, fc.integer({ min: 1, max: 5 }), (arrivals, capacity) => {
        const record = referencePlank(arrivals, limits({ gpu: capacity, arm: 1 }));
        const span = Math.max(...record.map((job) => job.completedAt)) - NOW;
        const window = { from: Math.round(NOW + begin * span), to: Math.round(NOW + end * span) };
        const jobs = rewind(record, window.to);
        const recorded = lineHistory(
          jobs.filter((job) => job.queue === 'gpu'),
          capacity,
          window,
          1,
        );
        const replayed = replay({ ...inputFor(jobs, window), capacity });
        fc.pre(recorded.waitMs !== null);
        const tolerance = PLANK_RECHECK * (capacity + recorded.series[0].waiting);
        for (const figure of ['p50', 'p90', 'max']) {
          expect(Math.abs(replayed.waitMs[figure] - recorded.waitMs[figure])).toBeLessThanOrEqual(tolerance);
        }
        expect(replayed.jobs - replayed.neverStarted).toBe(recorded.started);
        expect(replayed.utilisation).toBeCloseTo(recorded.utilisation, 1);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});
