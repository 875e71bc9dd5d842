import type { LineStatus } from '@/lib/admission/line-status';
import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { type LineRef, lineKey } from '@/lib/domain/line';
import { type Door, opaqueName } from './door';
import type { ShownJob } from './shown-job';

/** A line as an audience may see it. The counts always include hidden jobs. */
export interface ShownLine extends Pick<LineStatus, 'kind' | 'capacity' | 'state' | 'freeSlots'> {
  /** Stable, and safe to show. */
  readonly key: string;
  /** Null for the limit of a hidden job. */
  readonly name: string | null;
  readonly runningCount: number;
  readonly waitingCount: number;
  readonly oldestWaitingSince: number | null;
  /** The mean creation time of the waiting jobs. */
  readonly meanWaitingSince: number | null;
  /** Oldest first. Under a job's name, its hidden runs are left out. */
  readonly running: () => readonly ShownJob[];
  readonly waiting: () => readonly ShownJob[];
}

/** A queue, whose name is never hidden, or the limit of a visible job. */
export interface NamedLine extends ShownLine {
  readonly name: string;
}

const meanCreationOf = oncePer((jobs: readonly Job[]) =>
  jobs.length === 0 ? null : jobs.reduce((sum, job) => sum + job.createdAt / jobs.length, 0),
);

/** No other file has this key, and JSON leaves it out. */
const REAL = Symbol('real line');

type WithRealLine = ShownLine & { readonly [REAL]: LineRef };

/** For this folder alone, which must ask history and forecasts about the real line. */
export const realLine = (line: ShownLine): LineRef => (line as WithRealLine)[REAL];

/** Listing a hidden run under a job's name, or beside a visible run of it, would name it. */
export const isListed = ({ visible }: Pick<ShownJob, 'visible'>, { kind, name }: ShownLine): boolean =>
  kind === 'queue' || visible === (name !== null);

/** `named` is false to show a job's line without its name, and so with its hidden runs alone. */
export function showLine(door: Door, status: LineStatus, named: boolean): ShownLine {
  const { kind, name, capacity, state, freeSlots, running, waiting } = status;
  const listed = (jobs: readonly Job[]) => (): readonly ShownJob[] =>
    kind === 'queue' ? door.showAll(jobs) : door.showAll(jobs).filter((job) => isListed(job, line));
  const line: WithRealLine = {
    [REAL]: { kind, name },
    kind,
    key: lineKey({ kind, name: named ? name : opaqueName(name) }),
    name: named ? name : null,
    capacity,
    state,
    freeSlots,
    runningCount: running.length,
    waitingCount: waiting.length,
    oldestWaitingSince: waiting[0]?.createdAt ?? null,
    meanWaitingSince: meanCreationOf(waiting),
    running: listed(running),
    waiting: listed(waiting),
  };
  return line;
}
