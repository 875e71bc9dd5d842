import * as z from 'zod/mini';
import { QUEUE_STATES, REASONS } from '@/lib/domain/reasons';
import { LeasePool, PodStatus, SlotUse } from './live';

export const timestamp = z.iso.datetime();
export const maybeText = z.nullable(z.string());
export const maybeNumber = z.nullable(z.number());
export const maybeTimestamp = z.nullable(timestamp);

/** What every answer says about the data behind it. */
export const Context = z.object({
  /** What `--name` calls this Prow. */
  instance: maybeText,
  now: timestamp,
  /** True when `now` was set earlier than the data, which was then rebuilt from timestamps. */
  past: z.boolean(),
  source: z.object({
    kind: z.enum(['kubernetes', 'deck', 'file', 'demo']),
    observedAt: maybeTimestamp,
    stale: z.boolean(),
    partial: z.boolean(),
    /** True in a past of which Berth has no record, where a count of 0 says nothing. `partial` is then true too. */
    noRecord: z.boolean(),
    error: maybeText,
  }),
  config: z.object({
    namespace: z.string(),
    error: maybeText,
    jobsError: maybeText,
    /** True if Plank's limits may have been other than those shown: in a past with no record of them, for one. */
    limitsInDoubt: z.boolean(),
  }),
  /** `behind`: the store can be read, and not written. `unavailable`: it cannot be read, or has not opened yet. */
  history: z.object({ state: z.enum(['off', 'current', 'behind', 'unavailable']), error: maybeText }),
  warnings: z.array(z.string()),
});
export type Context = z.infer<typeof Context>;

export const Place = z.object({ file: z.string(), line: z.number(), url: z.optional(z.string()) });
export type Place = z.infer<typeof Place>;

/** YAML to merge into one file. */
export const Edit = z.object({
  /** The capacity has to be deployed before any job names its queue. */
  step: z.enum(['capacity', 'jobs', 'schedules']),
  /** Null if Berth cannot tell which file it is. */
  file: maybeText,
  /** The first line to change. Null for something new. */
  definedAt: z.nullable(Place),
  /** True for a ci-operator test, whose jobs have to be generated again. */
  isTest: z.boolean(),
  yaml: z.string(),
});
export type Edit = z.infer<typeof Edit>;

export const Pull = z.object({
  org: z.string(),
  repo: z.string(),
  number: z.number(),
  author: maybeText,
  title: maybeText,
  url: maybeText,
  /** The commit under test. */
  sha: maybeText,
});
export type Pull = z.infer<typeof Pull>;

/** Eight times in ten, the truth lies between `p10` and `p90`. */
export const Range = z.object({ p10: timestamp, p50: timestamp, p90: timestamp });
export type Range = z.infer<typeof Range>;

/** A range, with the number of finished runs that it rests on. */
export const Forecast = z.extend(Range, { samples: z.number() });
export type Forecast = z.infer<typeof Forecast>;

/** `borrowed` is true if the job has no successful run on record, so that its run time is that of other jobs. */
export const Finish = z.extend(Forecast, { borrowed: z.boolean() });
export type Finish = z.infer<typeof Finish>;

export const NoForecast = z.object({ code: z.string(), message: z.string() });
export type NoForecast = z.infer<typeof NoForecast>;

const Blocker = z.object({
  reason: z.enum(REASONS),
  limit: maybeNumber,
  running: z.number(),
  older: z.number(),
});

export const JobRef = z.object({ id: z.string(), job: maybeText, hidden: z.boolean() });
export type JobRef = z.infer<typeof JobRef>;

/** A job in any state. A hidden one has an opaque id, and null or nothing for all that could identify it. */
export const JobRow = z.extend(JobRef, {
  queue: maybeText,
  state: z.string(),
  position: maybeNumber,
  tied: z.boolean(),
  /** Null unless the job waits. */
  reason: z.nullable(z.enum(REASONS)),
  message: z.string(),
  blockers: z.array(Blocker),
  forecast: z.nullable(Forecast),
  noForecast: z.nullable(NoForecast),
  /** When a running or waiting job ends. */
  finish: z.nullable(Finish),
  /** Why a running or waiting job has no `finish`. */
  noFinish: z.nullable(NoForecast),
  /** Its own `max_concurrency`; 0 is no limit. */
  maxConcurrency: z.number(),
  /** Running, and for far longer than it ever has. */
  overdue: z.boolean(),
  /** What a running job is doing. Null for any other, and without `--watch-pods`. */
  pod: z.nullable(PodStatus),
  /** The boskos pool whose lease this running job probably waits for. */
  awaitedLease: maybeText,
  /** In a pull request's answer: it has a newer run of this job. False everywhere else. */
  superseded: z.boolean(),
  type: maybeText,
  cluster: maybeText,
  rehearsal: z.boolean(),
  repo: maybeText,
  pulls: z.array(Pull),
  createdAt: timestamp,
  startedAt: maybeTimestamp,
  completedAt: maybeTimestamp,
  deckUrl: maybeText,
  logsUrl: maybeText,
});
export type JobRow = z.infer<typeof JobRow>;

/** A limit taking a new value. */
export const Change = z.object({
  /** Null for `plank.max_concurrency`. */
  queue: maybeText,
  at: timestamp,
  /** False if it happened while Berth was not watching, at `at` or earlier. */
  exact: z.boolean(),
  /** Each is null where the queue is not defined. */
  from: maybeNumber,
  to: maybeNumber,
  /** These four are null where they are unknown, or may name a hidden job or repository. */
  author: maybeText,
  message: maybeText,
  commit: maybeText,
  url: maybeText,
});
export type Change = z.infer<typeof Change>;

/** Anything that jobs wait in: a named queue, or one job's `max_concurrency`. */
export const LineRow = z.object({
  kind: z.enum(['queue', 'job']),
  /** Stays the same, and tells apart the limits of hidden jobs. */
  key: z.string(),
  /** The queue's name or the job's. It is null for a hidden job, whose limit has no page. */
  name: maybeText,
  /** Negative for no limit. It is null for a queue that is undefined, or whose capacity then is unknown. */
  capacity: maybeNumber,
  /** The capacity in the config on disk, if Plank has rejected that config and enforces another. */
  capacityNotInForce: maybeNumber,
  state: z.enum(QUEUE_STATES),
  running: z.number(),
  waiting: z.number(),
  freeSlots: maybeNumber,
  /** What its running jobs are doing. Null if neither pods nor leases are read. */
  slotUse: z.nullable(SlotUse),
  /** The pools that a queue's jobs lease. Null for a job's limit, and without `--boskos-url`. */
  leases: z.nullable(z.array(LeasePool)),
  /** True if Berth is sure that this line and the global limit would let a new job straight through. */
  admitsNow: z.boolean(),
  definedAt: z.nullable(Place),
  /** The change that gave a queue this capacity, if that is on record. */
  lastChange: z.nullable(Change),
  oldestWaitingSince: maybeTimestamp,
  /** When the next of its waiting jobs starts, whichever that is. */
  nextStart: z.nullable(Forecast),
  /** When the last job that waits now has started, and so the backlog has cleared. Null if none waits. */
  emptyBy: z.nullable(Range),
  /** When the jobs that run now have all ended: the drain time, if it were paused now. Null if none runs. */
  idleBy: z.nullable(Range),
  /** For a job's limit, which has no pause: when the runs that run or wait now have all ended. Null for a queue. */
  allEndedBy: z.nullable(Range),
  /** A queue with an `idleBy` is due to start a periodic before Plank has loaded a pause that is merged now. */
  periodicDue: z.boolean(),
  /** How many of Berth's recent start forecasts for this line came true. */
  score: z.nullable(z.object({ forecasts: z.number(), cameTrue: z.number() })),
});
export type LineRow = z.infer<typeof LineRow>;

export const QueueRow = z.extend(LineRow, { name: z.string() });
export type QueueRow = z.infer<typeof QueueRow>;

/** `job` repeats `name`. `limit` is the `max_concurrency` of the job's newest run, where 0 is no limit. */
export const LimitRow = z.extend(LineRow, { job: maybeText, limit: z.number() });
export type LimitRow = z.infer<typeof LimitRow>;

/** A line that has a page. */
export const LineLink = z.object({ kind: LineRow.shape.kind, name: z.string() });
export type LineLink = z.infer<typeof LineLink>;

export const GlobalLimit = z.object({ limit: z.number(), running: z.number() });

/** `total` ignores filters and paging; `matched` ignores only paging. */
export const paging = { total: z.number(), matched: z.number(), limit: z.number(), offset: z.number() };

export const JobPage = z.object({ ...paging, items: z.array(JobRow) });
export type JobPage = z.infer<typeof JobPage>;

export const ApiFailure = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
