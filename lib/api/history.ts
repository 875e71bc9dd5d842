import * as z from 'zod/mini';
import { Context, JobRef, NoForecast, Place, maybeNumber, maybeText, timestamp } from './rows';

export const MAX_CAPACITY = 10_000;

const Window = z.object({ from: timestamp, to: timestamp });

/** Each is null when there is nothing to measure. */
export const Spread = z.object({ p50: maybeNumber, p90: maybeNumber, max: maybeNumber });
export type Spread = z.infer<typeof Spread>;

export const Usage = z.object({
  /** Null stands for all hidden jobs together. */
  name: maybeText,
  rehearsal: z.boolean(),
  runs: z.number(),
  slotHours: z.number(),
});
export type Usage = z.infer<typeof Usage>;

export const Hold = z.extend(JobRef, {
  state: z.string(),
  rehearsal: z.boolean(),
  lane: z.number(),
  from: timestamp,
  to: timestamp,
});
export type Hold = z.infer<typeof Hold>;

export const History = z.extend(Context, {
  queue: z.string(),
  capacity: maybeNumber,
  window: Window,
  /** The peak of each interval, from its `time`. */
  series: z.array(z.object({ time: timestamp, running: z.number(), waiting: z.number() })),
  started: z.number(),
  abortedWaiting: z.number(),
  utilisation: maybeNumber,
  waitSeconds: Spread,
  runSeconds: Spread,
  /** The most recent of `holdsTotal`. */
  holds: z.array(Hold),
  holdsTotal: z.number(),
  slotHours: z.number(),
  byJob: z.array(Usage),
  byRepo: z.array(Usage),
});
export type History = z.infer<typeof History>;

export const ReplayPoint = z.object({
  capacity: z.number(),
  jobs: z.number(),
  utilisation: maybeNumber,
  waitSeconds: Spread,
  neverStarted: z.number(),
  /** The longest that one of those waits, until it is aborted or the window ends. */
  neverStartedWaitSeconds: maybeNumber,
  /** Jobs that start in the replay but never really ran to their end, so that their run time is drawn. */
  guessedRuns: z.number(),
  /** False if there were too many jobs to play, so that the figures are those of the oldest. */
  complete: z.boolean(),
});
export type ReplayPoint = z.infer<typeof ReplayPoint>;

export const Replay = z.extend(Context, {
  queue: z.string(),
  ...ReplayPoint.shape,
  window: Window,
  /** What the figures leave out, such as a lease pool that is smaller than the capacity. */
  caveats: z.array(z.string()),
});
export type Replay = z.infer<typeof Replay>;

export const WhatIf = z.extend(Replay, {
  currentCapacity: maybeNumber,
  waiting: z.number(),
  wouldStart: z.array(JobRef),
  wouldStartTotal: z.number(),
  /** False if only the oldest waiting jobs were looked at, so that more may start. */
  wouldStartComplete: z.boolean(),
  /** Until the last job that waits now has started. */
  drainSeconds: z.nullable(z.object({ p10: z.number(), p50: z.number(), p90: z.number() })),
  noDrain: z.nullable(NoForecast),
  curve: z.array(ReplayPoint),
  yaml: z.string(),
  definedAt: z.nullable(Place),
});
export type WhatIf = z.infer<typeof WhatIf>;
