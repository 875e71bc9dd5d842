import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isRunning, isTriggered } from '@/lib/domain/job';
import { rewind } from '@/lib/domain/rewind';
import { DAY, MINUTE } from '@/lib/domain/time';
import { NOW, minutesAgo, waitingJob } from '@/lib/testing/builders';
import { lineHistory } from '@/lib/testing/line-history';
import { holdersDuring, occupancy } from './line-history';
import { historyWindow, lineWindow } from './coverage';

/** A job that was created, started and ended so many minutes ago. */
function job(id, [created, started = null, ended = null], fields = {}) {
  const at = (minutes) => (minutes === null ? null : minutesAgo(minutes));
  const [active, finished] = started === null ? ['triggered', 'aborted'] : ['pending', 'success'];
  const state = ended === null ? active : finished;
  return waitingJob(id, {
    state,
    createdAt: at(created),
    startedAt: at(started),
    completedAt: at(ended),
    ...fields,
  });
}
const twoHours = { from: minutesAgo(120), to: NOW };

describe('the window', () => {
  const presubmit = { type: 'presubmit' };
  const days = (count, fields) =>
    Array.from({ length: count }, (_, day) => (day + 1) * 1440).map((age) =>
      job(`${age}`, [age, age, age - 9], fields),
    );
  it.each([
    ["ends at sinker's limit", [job('a', [1480, 1480, 1470], presubmit)], 1440],
    ['ignores a long run that sinker has yet to see finished', [job('a', [2000, 2000, 50], presubmit)], 1440],
    [
      'ignores one job left over from long ago',
      [job('a', [9e4, 9e4, 8e4], presubmit), job('b', [100])],
      1440,
    ],
    ['covers all 30 days of a list that sinker did not cut', days(30, presubmit), 30 * 1440],
    ['covers them if they are runs of one periodic, too', days(30, { name: 'nightly' }), 30 * 1440],
    ['begins with the first job of a young cluster', [job('a', [300, 290, 280]), job('b', [100])], 300],
    ['ignores the last run of a periodic, kept for ever', [job('a', [9e4, 9e4, 8e4]), job('b', [100])], 100],
    ["reaches sinker's limit if a job has waited longer", [job('a', [9e4]), job('b', [100])], 1440],
    ['is empty without jobs', [], 0],
  ])('%s', (_, jobs, minutes) => {
    expect(historyWindow(jobs, NOW, DAY)).toMatchObject({ from: minutesAgo(minutes), to: NOW });
  });

  it.each([
    [
      'skips the backlog that sinker removed',
      [job('a', [1435, 1345, 1315]), job('b', [900, 900, 860])],
      1305,
    ],
    [
      'takes no wait behind listed jobs for a backlog that sinker removed',
      [job('a', [9e4, 9e4, 9e4 - 30], presubmit), job('b', [600, 600, 540]), job('c', [600, 540, 480])],
      1380,
    ],
    ['is whole in a young cluster', [job('a', [300, 200, 100])], 300],
    [
      'is whole where sinker removes nothing',
      [job('a', [3000, 2900, 2800], presubmit), job('b', [1435, 1345, 1315])],
      3000,
    ],
    ['keeps half of itself after a freak run', [job('a', [1435, 1435, 5])], 717.5],
  ])('of one queue %s', (_, jobs, minutes) => {
    expect(lineWindow(jobs, historyWindow(jobs, NOW, DAY))).toEqual({ from: minutesAgo(minutes), to: NOW });
  });
});

describe("a queue's history", () => {
  it('tells the wait from the run: created 10:00, pending 11:15, finished 11:45', () => {
    expect(lineHistory([job('a', [120, 45, 15])], 1, twoHours, 4)).toMatchObject({
      waitMs: { p50: 75 * MINUTE, p90: 75 * MINUTE, max: 75 * MINUTE },
      runMs: { p50: 30 * MINUTE, p90: 30 * MINUTE, max: 30 * MINUTE },
      started: 1,
      utilisation: 0.25,
    });
  });

  it('does not chart the moment that Plank takes to notice a job', () => {
    expect(occupancy([job('a', [60, 59.9, 30])], twoHours, 1)).toMatchObject([{ running: 1, waiting: 0 }]);
  });

  it.each(['success', 'failure'])(
    'takes a %s with no pending time to have run, after an unknown wait',
    (state) => {
      expect(lineHistory([job('a', [90, null, 30], { state })], 1, twoHours, 1)).toMatchObject({
        series: [{ running: 1, waiting: 0 }],
        started: 1,
        waitMs: null,
        runMs: null,
      });
    },
  );

  it('counts what happened in the window, and clips holds to it', () => {
    const jobs = [
      job('before', [400, 300, 200]),
      job('aborted-before', [400, null, 200]),
      job('across', [200, 150, 90]),
      job('beside', [100, 100, 60]),
      job('next', [100, 90]),
      job('aborted', [80, null, 70]),
      job('no-pod', [50, null, 50], { state: 'error' }),
      job('scheduling', [50], { state: 'scheduling' }),
      job('waiting', [10]),
    ];
    const history = lineHistory(jobs, 2, twoHours, 4);
    expect(history.holds.map(({ job, lane, from, to }) => [job.id, lane, from, to])).toEqual([
      ['across', 0, minutesAgo(120), minutesAgo(90)],
      ['beside', 1, minutesAgo(100), minutesAgo(60)],
      ['next', 0, minutesAgo(90), NOW],
    ]);
    expect(history.series).toEqual([
      { time: minutesAgo(120), running: 2, waiting: 1 },
      { time: minutesAgo(90), running: 2, waiting: 1 },
      { time: minutesAgo(60), running: 1, waiting: 0 },
      { time: minutesAgo(30), running: 1, waiting: 1 },
    ]);
    expect(history).toMatchObject({ started: 2, abortedWaiting: 1, utilisation: 160 / 240 });
    expect(history.waitMs).toEqual({ p50: 0, p90: 10 * MINUTE, max: 10 * MINUTE });
  });

  it('shows a running job that is marked complete as still holding its slot', () => {
    const { holds, runMs } = lineHistory([job('a', [60, 60, 30], { state: 'pending' })], 1, twoHours, 1);
    expect([holds[0].to, runMs]).toEqual([NOW, null]);
  });

  it.each([0, -1, null])('has no utilisation at capacity %s', (capacity) => {
    expect(lineHistory([job('a', [60, 60])], capacity, twoHours, 1).utilisation).toBeNull();
  });

  it('has no figures for an empty window', () => {
    expect(lineHistory([], 1, { from: NOW, to: NOW }, 2)).toMatchObject({
      waitMs: null,
      runMs: null,
      utilisation: null,
    });
  });
});

it('names the holders during a wait, but not those that ended as it began or started as it ended', () => {
  const jobs = [
    job('late', [50, 40]),
    job('early', [90, 90, 45]),
    job('gone', [90, 90, 60]),
    job('own', [60, 30]),
  ];
  expect(holdersDuring(jobs, minutesAgo(60), minutesAgo(30)).map(({ id }) => id)).toEqual(['early', 'late']);
});

describe('any history', () => {
  const minute = fc.nat(150);
  const jobs = fc
    .array(fc.tuple(fc.tuple(minute, minute, minute), fc.boolean(), fc.boolean()), { maxLength: 15 })
    .map((list) =>
      list.map(([minutes, started, ended], index) => {
        const [first, second, third] = minutes.toSorted((a, b) => b - a);
        return job(`pj-${index}`, [first, started ? second : null, ended ? third : null]);
      }),
    );

  it('peaks in each bucket where the rewound cluster does', () => {
    fc.assert(
      fc.property(jobs, (all) => {
        occupancy(all, twoHours, 12).forEach(({ time, running, waiting }, bucket) => {
          const moments = Array.from({ length: bucket === 11 ? 11 : 10 }, (_, at) =>
            rewind(all, time + at * MINUTE),
          );
          const peak = (counts) => Math.max(...moments.map((then) => then.filter(counts).length));
          expect([running, waiting]).toEqual([peak(isRunning), peak(isTriggered)]);
        });
      }),
      { seed: 1 },
    );
  });

  it('never overlaps two holds in one lane', () => {
    fc.assert(
      fc.property(jobs, (all) => {
        const freeFrom = new Map();
        for (const { lane, from, to } of lineHistory(all, 1, twoHours, 1).holds) {
          expect(from).toBeGreaterThanOrEqual(freeFrom.get(lane) ?? twoHours.from);
          freeFrom.set(lane, to);
        }
      }),
      { seed: 1 },
    );
  });
});
