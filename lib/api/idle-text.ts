import { mayStartBeforePause } from './format';
import type { LineRow, Range } from './rows';

// When a line would be idle, as the pages and the terminal tell it.

/** Whether runs wait that nothing holds back: a job's limit has no pause. */
export const mustDrain = ({ kind, waiting }: LineRow): boolean => kind === 'job' && waiting > 0;

/** When a queue would be idle if it were paused now, or a job's limit if its trigger were stopped. */
export const idleRange = (line: LineRow): Range | null => (mustDrain(line) ? line.allEndedBy : line.idleBy);

/** Whether a queue is due to start a job before Plank has loaded a pause, and so may be idle only later. */
export const mayBeIdleLater = (line: LineRow, now: string): boolean =>
  line.kind === 'queue' && (line.periodicDue || mayStartBeforePause(line, now));

export const WAITING_RUNS_START = 'The runs that wait still start, unless you abort them.';
