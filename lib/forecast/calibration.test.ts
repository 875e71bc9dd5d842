import { describe, expect, it } from 'vitest';
import { jobLine, lineKey, queueLine } from '@/lib/domain/line';
import { rewind } from '@/lib/domain/rewind';
import { MINUTE, SECOND } from '@/lib/domain/time';
import { NOW, limits } from '@/lib/testing/builders';
import { forecastInput, forecastOfLine, pastRuns, times, waiter } from '@/lib/testing/forecasts';
import { referencePlank } from '@/lib/testing/reference-plank';
import { jobsPerMoment, wideningsFor } from './calibration';
import { mix, toFraction } from './hash';
import { forecastsAt } from './past-forecasts';
import { recentOf } from './recent-runs';
import { runToEnd } from './simulate';
import { NO_WIDENING, factorToReach, widen } from './widening';

const gpu = queueLine('gpu');
const given = limits({ gpu: 1 });
const chance = (at) => toFraction(mix(7, at));

/** Twelve jobs arrive 5 minutes apart, every 8 hours, and wait for one slot. */
function recordOf(minutesOf, fields = {}) {
  const arrivals = Array.from({ length: 480 }, (_, at) => ({
    job: waiter(`pj-${at}`, 0, {
      createdAt: NOW + (480 * Math.floor(at / 12) + 5 * (at % 12)) * MINUTE,
      ...fields,
    }),
    runMs: Math.round(minutesOf(at) * 60) * SECOND,
    outcome: 'success',
    abortAt: null,
  }));
  return referencePlank(arrivals, given);
}

const lastArrival = NOW + (480 * 39 + 56) * MINUTE;
const inputOf = (record, limited = given) => forecastInput(rewind(record, lastArrival), limited, lastArrival);
const scoreIn = (input, line = gpu) => forecastOfLine(input, line).lines.get(lineKey(line)).score;
const wideningIn = (input) => runToEnd(wideningsFor(input, [waiter('a', 0)])).get('queue:gpu');

const independent = recordOf((at) => 10 + 20 * chance(at));
/** All of a day's runs are slow or fast together, which the run-time model knows nothing of. */
const drifting = recordOf((at) => 10 + 20 * chance(Math.floor(at / 12)) + chance(at));
/** A slow run always follows a fast one, so their sum is surer than it looks. */
const alternating = recordOf((at) => (at % 2 ? 10 : 30) + chance(at));

describe("a line's ranges", () => {
  it('stay about as they are where they held', () => {
    const input = inputOf(independent);
    const { forecasts, cameTrue } = scoreIn(input);
    expect(wideningIn(input).starts).toBeOneOf([0.8, 0.9, 1, 1.1, 1.2]);
    expect(forecasts).toBeGreaterThan(40);
    expect(Math.abs(cameTrue / forecasts - 0.8)).toBeLessThan(0.15);
  });

  it('widen where they were too narrow, and the score still shows the earlier misses', () => {
    const input = inputOf(drifting);
    const { forecasts, cameTrue } = scoreIn(input);
    expect(wideningIn(input).starts).toBeGreaterThanOrEqual(1.5);
    expect(cameTrue / forecasts).toBeLessThan(0.78);
    const { starts, lines } = forecastOfLine(input, gpu);
    expect(starts.get('pj-479')).toMatchObject(lines.get('queue:gpu').emptyBy);
  });

  it('narrow where they were too wide', () => {
    expect(wideningIn(inputOf(alternating)).starts).toBeLessThan(1);
  });

  it('do not depend on the order of the record', () => {
    expect(forecastOfLine(inputOf(drifting.toReversed()), gpu)).toEqual(
      forecastOfLine(inputOf(drifting), gpu),
    );
  });

  it('learn nothing of starts from the time before the capacity changed', () => {
    const changed = {
      ...given,
      queues: new Map([['gpu', { value: 1, changedAt: lastArrival - 60 * MINUTE }]]),
    };
    expect(wideningIn(inputOf(drifting, changed)).starts).toBe(1);
  });

  it('learn nothing of starts from waits that the capacity does not explain', () => {
    expect(wideningIn(inputOf(drifting, limits({ gpu: 20 }))).starts).toBe(1);
  });
});

it("scores a job's own limit as it does a queue", () => {
  // A line's name seeds its draws, so the job is named as the queue is.
  const own = recordOf((at) => 10 + 20 * chance(at), { name: 'gpu', queue: null, maxConcurrency: 1 });
  const queued = independent.map((job) => ({ ...job, name: 'gpu' }));
  expect(scoreIn(inputOf(own), jobLine('gpu')).forecasts).toBeGreaterThan(40);
  expect(scoreIn(inputOf(own), jobLine('gpu'))).toEqual(scoreIn(inputOf(queued)));
});

it('gives no score from a short record', () => {
  expect(scoreIn(forecastInput(pastRuns(times(20, 60)), given))).toBeNull();
});

it('makes a past forecast from nothing that happened after it', () => {
  const moment = NOW + (480 * 30 + 60) * MINUTE;
  const slowerSince = recordOf((at) => 10 + 20 * chance(at) + (at >= 366 ? 15 : 0));
  const [asItWent, otherwise] = [independent, slowerSince].map((record) =>
    runToEnd(
      forecastsAt({ line: gpu, finished: recentOf(record), active: [], limits: given }, moment, NO_WIDENING),
    ),
  );
  expect(otherwise.map(({ range }) => range)).toEqual(asItWent.map(({ range }) => range));
  expect(otherwise.map(({ actual }) => actual)).not.toEqual(asItWent.map(({ actual }) => actual));
});

it('scores fewer moments of each line on a large Prow', () => {
  const { admission } = forecastInput([], limits({ a: 1, b: 1 }));
  const spacing = (length) => jobsPerMoment({ admission, finishedRuns: () => Array(length) });
  expect([spacing(500), spacing(50_000)]).toEqual([20, 320]);
});

it('widens a range by the factor that is then found to reach its new bounds', () => {
  const [p10, p50, p90] = widen(new Float64Array([110, 120, 150]), 100, 2);
  expect([p10, p50, p90]).toEqual([105, 120, 180]);
  for (const bound of [p10, p90])
    expect(factorToReach({ p10: 110, p50: 120, p90: 150 }, 100, bound)).toBeCloseTo(2);
});
