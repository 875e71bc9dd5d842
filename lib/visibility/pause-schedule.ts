import { CONFIG_RELOAD } from '@/lib/domain/limits';
import { queueLine } from '@/lib/domain/line';
import { runTimeOf } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';
import type { KnownSchedule } from '@/lib/forecast/pause-deadline';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import { membersOf } from './visible-plans';
import { playQueue } from './visible-schedule';

/** No run that is due earlier than this before a maintenance lasts into it. */
const LOOK_BACK = 7 * DAY;

/** What Berth does not know of the periodics that may start just before a pause. */
export interface ScheduleDoubts {
  /** The longest run of a periodic whose schedule is unknown, if one like it could end too late. */
  readonly unscheduledMs: number | null;
  /** A periodic with no run on record is due before the pause. */
  readonly hasNewPeriodic: boolean;
}

/** The runs that are due in a queue before a maintenance. Hidden ones count, as they take slots too. */
export async function scheduleBefore(
  snapshot: Snapshot,
  door: Door,
  queue: string,
  idleAt: number,
): Promise<KnownSchedule> {
  const { due, until, periodics } = await playQueue(snapshot, door, {
    queue,
    members: membersOf(snapshot, queue),
    capacity: snapshot.admission.line(queueLine(queue)).capacity,
    window: { from: Math.max(snapshot.now, idleAt - LOOK_BACK), to: idleAt },
  });
  // An interval drifts with each run's end, so only a cron's times are sure.
  const sure = until < idleAt ? [] : periodics.filter(({ schedule }) => schedule.kind === 'cron');
  return {
    // A run that would be skipped counts too, since the one before it may end early.
    runs: due.map(({ at, periodic }) => ({ at, runTimes: periodic.runTimes })),
    completeFor: new Set(sure.map(({ name }) => name)),
  };
}

export function scheduleDoubts(
  snapshot: Snapshot,
  queue: string,
  { runs }: KnownSchedule,
  { pauseBy, idleAt }: { pauseBy: number; idleAt: number },
): ScheduleDoubts {
  const inForceAt = pauseBy + CONFIG_RELOAD;
  const known = new Set(
    membersOf(snapshot, queue).flatMap(({ name, timing }) => (timing?.schedule ? name : [])),
  );
  const longest = snapshot
    .finishedRuns(queueLine(queue))
    .filter(({ type, name, rehearsal }) => type === 'periodic' && !rehearsal && !known.has(name))
    .reduce((most, job) => Math.max(most, runTimeOf(job) ?? 0), 0);
  return {
    unscheduledMs: longest > 0 && inForceAt + longest > idleAt ? longest : null,
    hasNewPeriodic: runs.some(({ at, runTimes }) => at < inForceAt && runTimes.length === 0),
  };
}
