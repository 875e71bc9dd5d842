import * as z from 'zod/mini';
import { PodStatus } from './live';
import {
  Context,
  Edit,
  JobRef,
  NoForecast,
  Place,
  Range,
  maybeNumber,
  maybeText,
  maybeTimestamp,
  timestamp,
} from './rows';

export const MAX_CAPACITY = 10_000;

export const Window = z.object({ from: timestamp, to: timestamp });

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

/** The line that an answer is about: one of the two is null. */
const ofLine = { queue: maybeText, job: maybeText };

export const History = z.extend(Context, {
  ...ofLine,
  capacity: maybeNumber,
  window: Window,
  /** The spans of the window that the record may not cover, and what else it may leave out. */
  gaps: z.array(Window),
  caveats: z.array(z.string()),
  /** The capacity over the window. Where it is not `recorded`, it is the nearest known one. */
  capacities: z.array(z.extend(Window, { capacity: maybeNumber, recorded: z.boolean() })),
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

/** The replay at the capacity of each moment, pauses included. Null if the capacity never changed in the window. */
export const AsConfigured = z.nullable(z.omit(ReplayPoint, { capacity: true }));
export type ReplayFigures = Omit<ReplayPoint, 'capacity'>;

export const Replay = z.extend(Context, {
  ...ofLine,
  ...ReplayPoint.shape,
  asConfigured: AsConfigured,
  window: Window,
  /** What the figures leave out, such as a lease pool that is smaller than the capacity. */
  caveats: z.array(z.string()),
  /** How the record differs from what is played: its gaps, and the capacities of the time. */
  notes: z.array(z.string()),
});
export type Replay = z.infer<typeof Replay>;

export const WhatIf = z.extend(Replay, {
  currentCapacity: maybeNumber,
  waiting: z.number(),
  /** Waiting runs keep their own `max_concurrency`, so `wouldStart` and `drainSeconds` hold only if all are retriggered. */
  onlyIfRetriggered: z.boolean(),
  /** `pull` is as in `acme/api#12`, for a visible run of one pull request. */
  wouldStart: z.array(z.extend(JobRef, { pull: maybeText })),
  wouldStartTotal: z.number(),
  /** False if only the oldest waiting jobs were looked at, so that more may start. */
  wouldStartComplete: z.boolean(),
  /** Until the last job that waits now has started. */
  drainSeconds: z.nullable(z.object({ p10: z.number(), p50: z.number(), p90: z.number() })),
  noDrain: z.nullable(NoForecast),
  curve: z.array(ReplayPoint),
  /** One for each file. `yaml` and `definedAt` are those of the first. */
  edits: z.array(Edit),
  yaml: z.string(),
  definedAt: z.nullable(Place),
});
export type WhatIf = z.infer<typeof WhatIf>;

/** One job's time in a slot: past, present or forecast. */
export const Bar = z.extend(JobRef, {
  state: z.string(),
  /** Short enough for a bar, such as `api#81`, or the end of the job's name. */
  label: z.string(),
  lane: z.number(),
  /** For a waiting job, these two are one typical future in which the bars of a lane never overlap. */
  from: timestamp,
  /** For a running job with no forecast, the present. */
  to: timestamp,
  start: z.nullable(Range),
  finish: z.nullable(Range),
  overdue: z.boolean(),
  pod: z.nullable(PodStatus),
  awaitedLease: maybeText,
});
export type Bar = z.infer<typeof Bar>;

/** A lane for each slot, with the past before `now` and the forecast after it. Bars may reach out of the window. */
export const Lanes = z.extend(Context, {
  line: z.nullable(z.object({ kind: z.enum(['queue', 'job']), name: maybeText })),
  capacity: maybeNumber,
  window: Window,
  /** At least as many as any bar needs, and the capacity if that is at most 200. */
  lanes: z.number(),
  bars: z.array(Bar),
  /** Waiting jobs that are not drawn, as they have no forecast or start after the window. */
  withoutForecast: z.number(),
  later: z.number(),
});
export type Lanes = z.infer<typeof Lanes>;

export const PauseDeadline = z.extend(Context, {
  ...ofLine,
  maintenanceAt: timestamp,
  /** The queue is paused or undefined already, so there is no pause to merge. */
  closed: z.boolean(),
  /** The latest time to merge a pause, for the line to be idle at `maintenanceAt` nine times in ten. For a job's limit, to stop its trigger. */
  pauseBy: maybeTimestamp,
  /** If it is too late for that: when the line would be idle after a pause that is merged now. A limit's waiting runs count. */
  idleBy: z.nullable(Range),
  noForecast: z.nullable(NoForecast),
  /** What may make `pauseBy` too late. */
  caveats: z.array(z.string()),
});
export type PauseDeadline = z.infer<typeof PauseDeadline>;
