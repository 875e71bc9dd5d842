import * as z from 'zod/mini';
import { REASONS } from '@/lib/domain/reasons';
import { PlankStatus } from './live';
import {
  Change,
  Context,
  GlobalLimit,
  JobPage,
  JobRef,
  JobRow,
  LimitRow,
  LineLink,
  LineRow,
  NoForecast,
  Range,
  Place,
  Pull,
  QueueRow,
  maybeNumber,
  maybeText,
  maybeTimestamp,
  paging,
} from './rows';

const ATTENTION_KINDS = [
  'queue-paused',
  'queue-undefined',
  'stalled',
  'over-capacity',
  'idle-slots',
  'overdue',
  'abandoned',
  'global-limit',
  'long-wait',
  'plank-down',
  'stuck-pods',
  'cluster-unreachable',
  'pool-exhausted',
  'not-scheduled',
] as const;

export const Attention = z.object({
  kind: z.enum(ATTENTION_KINDS),
  /** Stays the same while the trouble lasts. */
  key: z.string(),
  severity: z.enum(['error', 'warning', 'info']),
  title: z.string(),
  cause: z.string(),
  fix: z.string(),
  /** The config's comment on a pause. */
  comment: maybeText,
  /** The change that paused or removed the queue, if that is on record. */
  change: z.nullable(Change),
  /** When it began, if Berth knows. */
  since: maybeTimestamp,
  /** The jobs that wait because of it, and how long they have waited in all. */
  harm: z.object({ jobs: z.number(), waitedSeconds: z.number() }),
  queue: maybeText,
  /** The job whose `max_concurrency` it is about, unless that job is hidden. */
  job: maybeText,
  cluster: maybeText,
  place: z.nullable(Place),
  /** A few of the jobs concerned, one of each name. */
  jobs: z.array(JobRef),
});
export type Attention = z.infer<typeof Attention>;

export const Status = z.extend(Context, {
  global: GlobalLimit,
  plank: PlankStatus,
  queues: z.array(QueueRow),
  limits: z.array(LimitRow),
  running: z.array(JobRow),
  waiting: z.array(JobRow),
  attention: z.array(Attention),
});
export type Status = z.infer<typeof Status>;

export const Trend = z.object({ running: z.array(z.number()), waiting: z.array(z.number()) });
export type Trend = z.infer<typeof Trend>;

export const Overview = z.extend(Context, {
  global: GlobalLimit,
  plank: PlankStatus,
  waiting: z.number(),
  attention: z.array(Attention),
  queues: z.array(z.extend(QueueRow, { trend: Trend })),
  trendSeconds: z.number(),
  /** The jobs that wait outside any queue or, given a filter, all waiting jobs that match it. */
  jobs: JobPage,
  /**
   * The jobs that no line's row accounts for or, given a filter, all waiting jobs that match it. One row stands for all
   * runs of one name that wait for one reason.
   */
  groups: z.object({ ...paging, items: z.array(z.extend(JobRow, { alike: z.number() })) }),
});
export type Overview = z.infer<typeof Overview>;

export const QueueList = z.extend(Context, { ...paging, items: z.array(QueueRow) });
export type QueueList = z.infer<typeof QueueList>;

export const Pool = z.object({ name: z.string(), size: z.number(), basis: z.string() });
export type Pool = z.infer<typeof Pool>;

export const LimitList = z.extend(Context, { ...paging, items: z.array(LimitRow) });
export type LimitList = z.infer<typeof LimitList>;

/** `total` counts all lines. `active` and `idle` count those that match every parameter but `show`. */
export const LineList = z.extend(Context, {
  ...paging,
  items: z.array(z.extend(LineRow, { trend: Trend })),
  active: z.number(),
  idle: z.number(),
  trendSeconds: z.number(),
});
export type LineList = z.infer<typeof LineList>;

/** A line, with a page of its waiting jobs as `items`. */
export const LineDetail = z.extend(Context, {
  ...LineRow.shape,
  ...JobPage.shape,
  name: z.string(),
  /** The first 200 of those that run, oldest first. */
  holders: z.array(JobRow),
  /** Why there is no `emptyBy` though jobs wait, and no `idleBy` though jobs run. */
  noEmptyBy: z.nullable(NoForecast),
  noIdleBy: z.nullable(NoForecast),
  /** Why a job's limit has no `allEndedBy` though it has runs. */
  noAllEndedBy: z.nullable(NoForecast),
  lastStartedAt: maybeTimestamp,
  comment: maybeText,
  pools: z.array(Pool),
  attention: z.array(Attention),
});
export type LineDetail = z.infer<typeof LineDetail>;

export const LimitDetail = z.extend(LineDetail, { job: z.string(), maxConcurrency: z.number() });
export type LimitDetail = z.infer<typeof LimitDetail>;

/** The values of one filter, each counted under all the other filters. Most jobs first, and at most 100. */
export const Facet = z.array(z.object({ value: z.string(), jobs: z.number() }));
export type Facet = z.infer<typeof Facet>;

export const WaitingList = z.extend(Context, {
  ...JobPage.shape,
  reasons: z.array(z.object({ reason: z.enum(REASONS), jobs: z.number() })),
  facets: z.object({ queue: Facet, repo: Facet, type: Facet, author: Facet, cluster: Facet, reason: Facet }),
});
export type WaitingList = z.infer<typeof WaitingList>;

export const RunningList = z.omit(WaitingList, { reasons: true });
export type RunningList = z.infer<typeof RunningList>;

export const Gate = z.object({
  gate: z.enum(['queue', 'job', 'global']),
  passed: z.boolean(),
  title: z.string(),
  detail: z.string(),
});
export type Gate = z.infer<typeof Gate>;

export const Obstacle = z.extend(JobRow, {
  /** The failing gates at which it counts. */
  gates: z.array(Gate.shape.gate),
  /** The other runs of it that it waits for in turn. */
  blockedBy: z.array(JobRef),
});
export type Obstacle = z.infer<typeof Obstacle>;

export const JobDetail = z.extend(Context, {
  ...JobRow.shape,
  description: maybeText,
  waitedSeconds: maybeNumber,
  ranSeconds: maybeNumber,
  gates: z.array(Gate),
  inTheWay: z.array(Obstacle),
  inTheWayTotal: z.number(),
  /** For a job that has stopped waiting: who held its queue's slots while it waited. */
  heldMeanwhile: z.array(JobRow),
  heldMeanwhileTotal: z.number(),
  advice: z.array(z.string()),
  /** The line that decides when it starts: its own limit if that blocks it or it has no queue, else its queue. */
  line: z.nullable(LineLink),
  queueDefinedAt: z.nullable(Place),
  /** The config's comment on the pause, for a job in a paused queue. */
  queueComment: maybeText,
  /** The change that paused or removed its queue, if that is on record. */
  queueChange: z.nullable(Change),
  prowJobUrl: maybeText,
  /** The newer run that took the place of this aborted one. */
  replacedBy: z.nullable(JobRef),
});
export type JobDetail = z.infer<typeof JobDetail>;

export const PullDetail = z.extend(Context, {
  ...JobPage.shape,
  pull: Pull,
  waiting: z.number(),
  running: z.number(),
  /** When the last of its active jobs has ended. Null if none is active, or one of them has no finish. */
  resultsBy: z.nullable(Range),
  /** The job that sets `resultsBy`, or the one whose lack of a finish leaves it null. */
  lastJob: z.nullable(JobRef),
  noResultsBy: z.nullable(NoForecast),
  /** True if `lastJob` sets `resultsBy` with a run time that is borrowed from other jobs. */
  lastJobBorrows: z.boolean(),
  /** Says that a wait for a lease may delay the results, or that hidden jobs are left out, whether or not it has any. */
  caveat: maybeText,
  /** The newest run of each job that has ended, by outcome. */
  passed: z.number(),
  failed: z.number(),
  /** What /test, /retest or a push would do to the waiting jobs. */
  advice: z.array(z.string()),
});
export type PullDetail = z.infer<typeof PullDetail>;

export const Lookup = z.extend(Context, {
  /** False when nothing matches; the lists then hold suggestions. */
  found: z.boolean(),
  /** The one page that the REF leads to, if there is just one. It may carry a query. */
  path: maybeText,
  /** Why nothing was found, and how the REF was understood. */
  explanation: maybeText,
  queues: z.array(QueueRow),
  pulls: z.array(Pull),
  jobs: z.array(JobRow),
  jobsTotal: z.number(),
});
export type Lookup = z.infer<typeof Lookup>;

export const Suggestions = z.extend(Context, {
  items: z.array(
    z.object({
      kind: z.enum(['queue', 'limit', 'pull', 'job', 'repo', 'author']),
      label: z.string(),
      /** Such as a pull request's title, or how many jobs run and wait. */
      detail: z.string(),
      path: z.string(),
    }),
  ),
});
export type Suggestions = z.infer<typeof Suggestions>;
