import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { jobLine } from '@/lib/domain/line';
import { SECOND } from '@/lib/domain/time';
import { NOW, limits, minutesAgo } from '@/lib/testing/builders';
import {
  forecastInput,
  forecastOfJob,
  forecastOfLine,
  forecastTasks,
  holder,
  forecastsFor,
  pastRuns,
  waiter,
} from '@/lib/testing/forecasts';
import { CLOCK_STEP } from './forecast';
import { runToEnd } from './simulate';

const given = limits({ gpu: 2, arm: 1, off: 0 });
const arm = { queue: 'arm', name: 'arm-e2e' };
const jobs = [
  ...pastRuns([5, 20, 31, 44, 50, 58, 63, 90]),
  ...pastRuns([10, 15, 20], arm),
  ...[holder('h', 10), holder('i', 25), waiter('a', 9), waiter('b', 8)],
  ...[holder('j', 5, arm), waiter('c', 7, arm), waiter('d', 7, { queue: 'off', name: 'metal' })],
];

describe('the tasks to run again', () => {
  const fingerprints = (input) => new Map(forecastTasks(input).map((task) => [task.key, task.fingerprint]));
  const before = fingerprints(forecastInput(jobs, given));

  it.each([
    ['none for new copies of the jobs, in another order', structuredClone(jobs).reverse(), given, NOW, []],
    ['none within a step of the clock', jobs, given, NOW + CLOCK_STEP - 1, []],
    ['all but the paused at the next step', jobs, given, NOW + CLOCK_STEP, ['queue:gpu', 'queue:arm']],
    ['that of an arrival', [...jobs, waiter('e', 0, arm)], given, NOW, ['queue:arm']],
    ['that of a holder that went', jobs.filter(({ id }) => id !== 'i'), given, NOW, ['queue:gpu']],
    [
      'that of a job with a new run elsewhere',
      [...jobs, ...pastRuns([9], { queue: null })],
      given,
      NOW,
      ['queue:gpu'],
    ],
    ['that of a changed capacity', jobs, limits({ gpu: 1, arm: 1, off: 0 }), NOW, ['queue:gpu']],
    ['none for a job that runs elsewhere', [...jobs, holder('k', 0, { queue: null })], given, NOW, []],
  ])('are %s', (_, after, limitsAfter, now, expected) => {
    const changed = [...fingerprints(forecastInput(after, limitsAfter, now))].filter(
      ([key, fingerprint]) => before.get(key) !== fingerprint,
    );
    expect(changed.map(([key]) => key)).toEqual(expected);
  });
});

it('leaves the figures of other jobs alone when one more joins the line', () => {
  const after = forecastsFor(forecastInput([...jobs, waiter('e', 0)], given, NOW + 10 * SECOND));
  expect(after.delete('e')).toBe(true);
  expect(after).toEqual(forecastsFor(forecastInput(jobs, given)));
});

it('yields many times in a long line', () => {
  const line = Array.from({ length: 3000 }, (_, at) => waiter(`w${at}`, at));
  const task = forecastTasks(forecastInput([...jobs, ...line], given)).find(({ key }) => key === 'queue:gpu');
  expect([...task.run()].length).toBeGreaterThan(20);
});

describe('any cluster', () => {
  const anyJob = fc.record({
    name: fc.constantFrom('a', 'b', 'c', 'd'),
    queue: fc.constantFrom(null, 'x', 'x', '__proto__', 'y', 'undefined'),
    maxConcurrency: fc.nat(2),
    state: fc.constantFrom(
      'triggered',
      'triggered',
      'pending',
      'scheduling',
      'success',
      'success',
      'failure',
    ),
    age: fc.constantFrom(0, 1, 1, 5, 20, 45, 3000),
    abandoned: fc.nat(19).map((draw) => draw === 0),
  });
  const build = ({ age, abandoned, ...fields }, index) => {
    if (fields.state === 'success' || fields.state === 'failure')
      return pastRuns([age % 100], { ...fields, id: `pj-${index}` })[0];
    const completedAt = abandoned ? minutesAgo(0) : null;
    return (fields.state === 'pending' ? holder : waiter)(`pj-${index}`, age, { ...fields, completedAt });
  };
  const cluster = fc.array(anyJob, { maxLength: 40, size: 'max' }).map((list) => list.map(build));
  const capacity = fc.integer({ min: -1, max: 4 });
  const anyLimits = fc
    .tuple(capacity, capacity, fc.constantFrom(0, 0, 0, 6))
    .map(([x, y, global]) => limits({ x, y, ['__proto__']: 3 }, global));
  const seeded = { seed: 1, numRuns: 300 };

  it('gives each waiting job one forecast, in order and not in the past', () => {
    let given = 0;
    fc.assert(
      fc.property(cluster, anyLimits, (all, limited) => {
        const input = forecastInput(all, limited);
        const forecasts = forecastTasks(input).flatMap((task) => [...runToEnd(task.run()).starts]);
        expect(forecasts.map(([id]) => id).sort()).toEqual(
          input.admission.lines.all.waiting.map(({ id }) => id).sort(),
        );
        for (const [, { kind, why, p10, p50, p90, samples }] of forecasts) {
          expect(why).not.toBe('too-far');
          if (kind === 'none') continue;
          expect(NOW <= p10 && p10 <= p50 && p50 <= p90 && p90 < Infinity && samples > 0).toBe(true);
          given++;
        }
      }),
      seeded,
    );
    expect(given).toBeGreaterThan(100);
  });

  it('gives each active job a finish, no sooner than its start and the same in every group', () => {
    fc.assert(
      fc.property(cluster, anyLimits, (all, limited) => {
        const input = forecastInput(all, limited);
        const { running, waiting } = input.admission.lines.all;
        for (const job of [...running, ...waiting]) {
          const { starts, finishes, typical } = forecastOfJob(input, job);
          const finish = finishes.get(job.id);
          if (job.state === 'pending') {
            expect(forecastOfLine(input, jobLine(job.name)).finishes.get(job.id)).toEqual(finish);
          }
          if (finish.kind === 'none') expect(typical.has(job.id)).toBe(false);
          else expect(finish.p50).toBeGreaterThanOrEqual(starts.get(job.id)?.p50 ?? NOW);
        }
      }),
      { ...seeded, numRuns: 60 },
    );
  });

  it('gives replicas the same forecasts, whatever order they hold the jobs in', () => {
    fc.assert(
      fc.property(cluster, anyLimits, (all, limited) => {
        expect(forecastsFor(forecastInput(all.toReversed(), limited))).toEqual(
          forecastsFor(forecastInput(all, limited)),
        );
      }),
      seeded,
    );
  });

  it('keeps a fingerprint only while the forecasts hold', () => {
    fc.assert(
      fc.property(cluster, anyLimits, anyJob, (all, limited, extra) => {
        const before = forecastTasks(forecastInput(all, limited));
        for (const task of forecastTasks(forecastInput([...all.slice(1), build(extra, 99)], limited))) {
          const kept = before.find((old) => old.key === task.key && old.fingerprint === task.fingerprint);
          if (kept) expect(runToEnd(task.run())).toEqual(runToEnd(kept.run()));
        }
      }),
      seeded,
    );
  });
});
