import * as z from 'zod/mini';
import { Spread, Window } from './history';
import { Change, Context, maybeText, paging, timestamp } from './rows';

export const REPORT_GROUPS = ['queue', 'job', 'repo', 'cluster', 'day'] as const;

export type ReportGrouping = (typeof REPORT_GROUPS)[number];

/** More rows than any report has. */
export const ALL_ROWS = 1_000_000;

const Figures = z.object({
  /** The jobs that started in the period. */
  jobs: z.number(),
  waitSeconds: Spread,
  waitedHours: z.number(),
  slotHours: z.number(),
  /** The part of `slotHours` that went to runs that were then aborted. */
  abortedSlotHours: z.number(),
});
export type Figures = z.infer<typeof Figures>;

const ReportItem = z.extend(Figures, {
  /** Null for hidden jobs together, and empty for the jobs that have no queue or no repository. */
  key: maybeText,
  /** The same key in the period before. Null by day, and where that period has no record. */
  before: z.nullable(Figures),
  /** The hours waited in each step of the report's `trend`. */
  trend: z.array(z.number()),
});
export type ReportItem = z.infer<typeof ReportItem>;

export const Report = z.extend(Context, {
  from: timestamp,
  to: timestamp,
  by: z.enum(REPORT_GROUPS),
  queue: maybeText,
  /** The spans of the period that the record may not cover. */
  gaps: z.array(Window),
  /** What else the figures may leave out. */
  caveats: z.array(z.string()),
  ...paging,
  /** Days are in order, and other keys have the most waiting first. */
  items: z.array(ReportItem),
  totals: Figures,
  /** The five keys that held slots the longest, whichever page they are on. */
  mostSlotHours: z.array(z.pick(ReportItem, { key: true, slotHours: true, abortedSlotHours: true })),
  /** The queues that the config defines or an active job names, as values for `queue`. */
  queues: z.array(z.string()),
  /** The period of the same length just before. Its `totals` are null if it has no record at all. */
  before: z.extend(Window, { gaps: z.array(Window), totals: z.nullable(Figures) }),
  /** By hour for up to two days, and else by day or by several days, in UTC. */
  trend: z.array(z.extend(Figures, Window.shape)),
  /** The 168 hours of the week in which jobs were created, in UTC. Weekday 0 is Monday. */
  heatMap: z.array(
    z.object({ weekday: z.number(), hour: z.number(), jobs: z.number(), waitSeconds: Spread }),
  ),
});
export type Report = z.infer<typeof Report>;

export const ChangeList = z.extend(Context, { ...paging, items: z.array(Change) });
export type ChangeList = z.infer<typeof ChangeList>;
