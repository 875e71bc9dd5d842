import * as z from 'zod/mini';
import { AsConfigured, ReplayPoint, Spread } from './history';
import { Context, Edit, Place, maybeNumber, maybeText, maybeTimestamp, paging, timestamp } from './rows';

export type { Edit };

export const DEFAULT_SCHEDULE_HOURS = 24;
export const MAX_SCHEDULE_HOURS = 168;

const Window = z.object({ from: timestamp, to: timestamp });

export const PoolNeed = z.object({
  name: z.string(),
  /** Null if Berth has no boskos config that lists it. */
  size: maybeNumber,
  /** The most that one run takes. */
  leasesPerJob: z.number(),
  /** The leases that the capacity can take at once. */
  needed: maybeNumber,
  /** The most slots whose runs are sure to get their leases. */
  serves: maybeNumber,
  /** Job definitions outside the line that lease it too. */
  otherJobs: z.number(),
});
export type PoolNeed = z.infer<typeof PoolNeed>;

/** The replay at the smallest capacity that meets a target. If none does, the figures are those of no limit at all. */
export const Size = z.extend(Context, {
  queue: maybeText,
  job: maybeText,
  ...ReplayPoint.shape,
  capacity: maybeNumber,
  asConfigured: AsConfigured,
  window: Window,
  targetSeconds: z.number(),
  currentCapacity: maybeNumber,
  /** What keeps the target out of reach. With `pool`, `capacity` is what a larger pool would need. */
  obstacle: z.nullable(z.enum(['no-traffic', 'job-limit', 'queue', 'backlog', 'plank', 'pool'])),
  headline: z.string(),
  explanation: z.string(),
  curve: z.array(ReplayPoint),
  pools: z.array(PoolNeed),
  /** How many job definitions would join the queue. */
  joining: z.number(),
  basis: z.string(),
  caveats: z.array(z.string()),
  /** As for a replay. */
  notes: z.array(z.string()),
  edits: z.array(Edit),
});
export type Size = z.infer<typeof Size>;

/** Each time is null where it is unknown, or the run never starts. */
export const DueRun = z.object({
  /** Null for a hidden job. */
  job: maybeText,
  at: timestamp,
  skipped: z.boolean(),
  start: maybeTimestamp,
  end: maybeTimestamp,
  waitSeconds: maybeNumber,
  lane: maybeNumber,
});
export type DueRun = z.infer<typeof DueRun>;

export const ScheduledJob = z.object({
  job: z.string(),
  field: z.string(),
  schedule: z.string(),
  definedAt: z.nullable(Place),
  /** The median of `samples` runs, which are the job's own or else its queue's. */
  runSeconds: maybeNumber,
  runBasis: z.nullable(z.enum(['own', 'queue'])),
  samples: z.number(),
  due: z.number(),
  skipped: z.number(),
  longestWaitSeconds: maybeNumber,
});
export type ScheduledJob = z.infer<typeof ScheduledJob>;

const Week = z.object({ runs: z.number(), skipped: z.number(), waitSeconds: Spread });

export const Stagger = z.object({
  moves: z.array(z.object({ job: z.string(), from: z.string(), to: z.string() })),
  /** A week of the periodics alone. Both are null if no run time is on record. */
  before: z.nullable(Week),
  after: z.nullable(Week),
  summary: z.string(),
});
export type Stagger = z.infer<typeof Stagger>;

export const Schedule = z.extend(Context, {
  queue: z.string(),
  capacity: maybeNumber,
  window: Window,
  /** `loading` until the job definitions have been read once; `absent` if Berth was given none. */
  jobTree: z.enum(['loading', 'loaded', 'absent']),
  headline: z.string(),
  ...paging,
  items: z.array(DueRun),
  skipped: z.number(),
  waitSeconds: Spread,
  periodics: z.array(ScheduledJob),
  hiddenPeriodics: z.number(),
  lanes: z.number(),
  /** The jobs that run or wait now, in the slots that they are expected to have. */
  active: z.array(z.object({ id: z.string(), job: maybeText, lane: z.number(), ...Window.shape })),
  stagger: z.nullable(Stagger),
  basis: maybeText,
  caveats: z.array(z.string()),
  edits: z.array(Edit),
});
export type Schedule = z.infer<typeof Schedule>;

export const PoolNames = z.extend(Context, { ...paging, items: z.array(z.string()) });
export type PoolNames = z.infer<typeof PoolNames>;
