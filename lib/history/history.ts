import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import type { LineRef } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { Subject } from '@/lib/domain/visibility';
import type { Coverage } from './coverage';
import type { LimitRecord } from './limit-record';
import type { LineSummary } from './line-summary';
import type { Report, ReportQuestion } from './report';
import type { Span } from './spans';
import type { LatestRuns, Lookup } from './store';

/** The past of one Prow, from memory or a database. Jobs come as they were last seen. */
export interface History {
  /** Plank's jobs that waited or ran in the line at some moment of the window, in no order. */
  runsOf(line: LineRef, window: TimeWindow): Promise<readonly Job[]>;
  /** The jobs that waited or ran at some moment of the window, in no order. */
  activeDuring(window: TimeWindow): Promise<readonly Job[]>;
  /** The end of the window in which the line had about `count` new runs. Use it to bound `runsOf`. */
  endWithRuns(line: LineRef, window: TimeWindow, count: number): Promise<TimeWindow>;
  /** What the line did, in at least this many intervals. The window includes its end. */
  summarise(line: LineRef, window: TimeWindow, intervals: number): Promise<LineSummary>;
  report(question: ReportQuestion): Promise<Report>;
  /** The name of every job on record, hidden ones too. */
  jobNames(): Promise<readonly string[]>;
  /** The stored job of this lower-case name, if the public may not see it. */
  restrictedJob?(name: string): Subject | undefined;

  /** The limits in force at a time. One that is not on record has the nearest known value, and a `doubt`. */
  limitsAt(time: number): Promise<Limits>;
  limitRecord(): LimitRecord;

  /** From the start of the record to the present. There may be gaps between. */
  coverage(): Promise<Coverage>;
  /** The part of that time for which a line's record is whole, or with no line, every queue's. */
  wholeWindow(line?: LineRef): Promise<TimeWindow>;
  /** The times that have a record of the line or, with no line, of every queue. They may overlap. */
  spans(line?: LineRef): Promise<readonly Span[]>;

  /** These two look only in the store, for jobs that the source may no longer have. */
  findStored(lookup: Lookup): Promise<readonly Job[]>;
  latestStored(wanted: readonly LatestRuns[], window: TimeWindow): Promise<readonly (readonly Job[])[]>;
}
