import type { Admission } from '@/lib/admission/admit';
import { jobLimitOf } from '@/lib/admission/line-status';
import { NO_MEMBERS } from '@/lib/admission/lines';
import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { type LineRef, lineKey } from '@/lib/domain/line';
import { PLANK_RECHECK, endOf } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import { hashOfJobs } from './fingerprint';
import { mix } from './hash';
import { normalCdf, normalQuantile } from './normal';
import { type LineRecord, MAX_PAST_WAITING, type PastForecast, forecastsAt } from './past-forecasts';
import { recentOf } from './recent-runs';
import { type FinishedRuns, mainLineOf } from './run-times';
import { NO_WIDENING, type Widening, type Widenings, factorToReach } from './widening';

/** How many of a line's past forecasts had the real time between their p10 and p90. */
export interface Score {
  readonly forecasts: number;
  readonly cameTrue: number;
}

interface CalibrationInput {
  readonly admission: Admission;
  readonly finishedRuns: FinishedRuns;
}

interface Calibration {
  readonly widening: Widening;
  readonly results: readonly Result[];
}

/** How a past forecast turned out. */
interface Result extends Pick<PastForecast, 'of' | 'name'> {
  readonly cameTrue: boolean;
  /** The least widening with which it would have. */
  readonly needed: number;
}

/** A line is scored at one moment for every so many of its finished jobs. */
const JOBS_PER_MOMENT = 20;
/** On a large Prow moments are spaced further apart, so that all its lines together have no more than this many. */
const MOMENTS_PER_PROW = 400;
const MIN_MOMENTS = 3;
const MAX_MOMENTS = 24;
const MOMENT_STEP = 5 * MINUTE;

const COVERAGE = 0.8;
const FACTORS = [0.7, 0.8, 0.9, 1, 1.1, 1.2, 1.35, 1.5, 1.75, 2, 2.5, 3];
/** A widening is chosen as if this many more forecasts had needed none, so that a few misses move it little. */
const ASSUMED_FORECASTS = 12;
const ENOUGH_TO_SCORE = 10;

const UNCALIBRATED: Calibration = { widening: NO_WIDENING, results: [] };
const spacings = new WeakMap<Admission, { readonly finishedRuns: FinishedRuns; readonly jobs: number }>();
const cache = new WeakMap<readonly Job[], { readonly key: string; readonly calibration: Calibration }>();

/** The widening of each of the jobs' main lines. */
export function* wideningsFor(input: CalibrationInput, jobs: readonly Job[]): Generator<void, Widenings> {
  const widenings = new Map<string, Widening>();
  for (const line of jobs.map(mainLineOf)) {
    const key = lineKey(line);
    if (!widenings.has(key)) widenings.set(key, (yield* calibrationOf(input, line)).widening);
  }
  return widenings;
}

/** The score of the line's start forecasts, or of its running jobs' ends where too few jobs had to wait. */
export function* scoreOf(input: CalibrationInput, line: LineRef): Generator<void, Score | null> {
  const { running, waiting } = input.admission.line(line);
  const job = waiting.at(-1) ?? running.at(-1);
  // Runs that wait in a queue were forecast together with the rest of that queue.
  const { results } = yield* calibrationOf(input, job ? mainLineOf(job) : line);
  for (const kind of ['starts', 'ends']) {
    const counted = results.filter(
      ({ of, name }) => of === kind && (line.kind === 'queue' || name === line.name),
    );
    if (counted.length < ENOUGH_TO_SCORE) continue;
    return { forecasts: counted.length, cameTrue: counted.filter(({ cameTrue }) => cameTrue).length };
  }
  return null;
}

/** How many of a line's finished jobs earn it one scored moment. It doubles in steps, so it seldom changes. */
export function jobsPerMoment({ admission, finishedRuns }: CalibrationInput): number {
  const known = spacings.get(admission);
  if (known?.finishedRuns === finishedRuns) return known.jobs;
  const lines = [...admission.queues(), ...admission.limitedJobs()];
  const finished = lines.reduce((sum, line) => sum + finishedRuns(line).length, 0);
  let jobs = JOBS_PER_MOMENT;
  while (finished / jobs > MOMENTS_PER_PROW) jobs *= 2;
  spacings.set(admission, { finishedRuns, jobs });
  return jobs;
}

function* calibrationOf(input: CalibrationInput, line: LineRef): Generator<void, Calibration> {
  const { admission, finishedRuns } = input;
  const finished = finishedRuns(line);
  const members = admission.lines[line.kind].get(line.name) ?? NO_MEMBERS;
  const moments = Math.min(MAX_MOMENTS, Math.floor(finished.length / jobsPerMoment(input)));
  if (moments < MIN_MOMENTS || (line.kind === 'job' && jobLimitOf(members) === null)) return UNCALIBRATED;
  const recent = recentOf(finished);
  // A job that was created since the last one ended is in no scored moment, so it need not cause a new score.
  const active = [...members.running, ...members.waiting.slice(0, MAX_PAST_WAITING)].filter(
    ({ createdAt }) => createdAt < endOf(recent.at(-1) as Job),
  );
  const limits = limitsOfOnly(line, admission.limits);
  const key = `${lineKey(line)} ${moments} ${JSON.stringify([...limits.queues.values()])} ${hashOfJobs(active)}`;
  const known = cache.get(finished);
  if (known?.key === key) return known.calibration;

  const calibration = yield* calibrate({ line, finished: recent, active, limits }, moments);
  cache.set(finished, { key, calibration });
  return calibration;
}

function limitsOfOnly({ kind, name }: LineRef, { namespace, queues }: Limits): Limits {
  const limit = kind === 'queue' ? queues.get(name) : undefined;
  return { namespace, global: { value: 0, changedAt: null }, queues: new Map(limit && [[name, limit]]) };
}

/** Walks through the record in order, so that each forecast is widened only by what had been learnt by then. */
function* calibrate(record: LineRecord, moments: number): Generator<void, Calibration> {
  const recordEnd = endOf(record.finished.at(-1) as Job);
  const made: PastForecast[] = [];
  for (const moment of momentsOf(record, recordEnd, moments)) {
    made.push(...(yield* forecastsAt(record, moment, wideningFor(resultsAt(made, moment)))));
    yield;
  }
  const results = resultsAt(made, recordEnd);
  return { widening: wideningFor(results), results };
}

/**
 * Moments soon after an arrival, which is when people look. They are picked by a hash, so they owe nothing to how
 * the jobs went, and mostly stay the same as the record moves on. Its first quarter is only there to learn from.
 */
function momentsOf({ finished, active }: LineRecord, recordEnd: number, count: number): number[] {
  const from = endOf(finished[finished.length >> 2] as Job);
  const steps = new Set(
    [...finished, ...active].map(({ createdAt }) => Math.floor(createdAt / MOMENT_STEP) + 1),
  );
  return [...steps]
    .filter((step) => step * MOMENT_STEP > from && step * MOMENT_STEP < recordEnd)
    .sort((a, b) => mix(1, a) - mix(1, b))
    .slice(0, count)
    .map((step) => step * MOMENT_STEP)
    .sort((a, b) => a - b);
}

/**
 * A forecast counts once its p90 has passed, whatever the job did. Counting it as soon as the job starts would
 * leave out just those that turn out late.
 */
function resultsAt(made: readonly PastForecast[], now: number): Result[] {
  return made
    .filter(({ range, abortedAt }) => range.p90 + PLANK_RECHECK < now && abortedAt > now)
    .map(({ of, name, madeAt, range, factor, actual }) => {
      const cameTrue = range.p10 - PLANK_RECHECK <= actual && actual <= range.p90 + PLANK_RECHECK;
      const reach = factorToReach(range, madeAt, Math.min(actual, now));
      // A range with no width that came true says nothing of how wide it should have been.
      return { of, name, cameTrue, needed: cameTrue && !(reach <= 1) ? factor : reach * factor };
    });
}

function wideningFor(results: readonly Result[]): Widening {
  const factorFor = (kind: keyof Widening): number => {
    const needed = results.filter(({ of }) => of === kind).map((result) => result.needed);
    const offTarget = (factor: number): number => {
      const assumed = ASSUMED_FORECASTS * (2 * normalCdf(factor * normalQuantile(0.9)) - 1);
      const held = needed.filter((least) => least <= factor).length;
      return Math.abs((held + assumed) / (needed.length + ASSUMED_FORECASTS) - COVERAGE);
    };
    const misses = FACTORS.map(offTarget);
    return FACTORS[misses.indexOf(Math.min(...misses))] as number;
  };
  return { starts: factorFor('starts'), ends: factorFor('ends') };
}
