import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import type { LineRef } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { Coverage } from './coverage';

/** The past of one Prow, behind questions that a database could answer. Jobs come as they were last seen. */
export interface History {
  /** Plank's jobs that waited or ran in the line at some moment of the window, in no order. */
  runsOf(line: LineRef, window: TimeWindow): Promise<readonly Job[]>;
  /** The jobs that waited or ran at some moment of the window, in no order. */
  activeDuring(window: TimeWindow): Promise<readonly Job[]>;
  /** The limits in force at a time. One that is not on record has the nearest known value, and a `doubt`. */
  limitsAt(time: number): Promise<Limits>;
  /** The time that the record covers, up to the present. */
  coverage(): Promise<Coverage>;
  /** The part of that time for which a line's record is whole, or with no line, every queue's. */
  wholeWindow(line?: LineRef): Promise<TimeWindow>;
}
