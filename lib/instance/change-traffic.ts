import type { MemberSettings } from '@/lib/check/inputs';
import type { QueueChange } from '@/lib/check/queue-change';
import { groupBy } from '@/lib/domain/collections';
import { dayFinder } from '@/lib/domain/cron-collisions';
import type { TrafficRecord } from '@/lib/domain/estimate';
import { type Job, byAge } from '@/lib/domain/job';
import { queueLine } from '@/lib/domain/line';
import { type TimeWindow, endOf } from '@/lib/domain/run-interval';
import type { Schedule } from '@/lib/domain/schedule';
import { DAY, MINUTE } from '@/lib/domain/time';
import { longestStretch, periodOf, repeatedBack } from '@/lib/forecast/full-period';
import type { Periodic } from '@/lib/forecast/play-schedule';
import { type PlannedTraffic, scheduledRuns } from '@/lib/forecast/replay-plan';
import { usualRunTime } from '@/lib/forecast/usual-run-time';
import type { History } from '@/lib/history/history';
import { lengthOf } from '@/lib/history/spans';
import { definedName, pickRuns, runsNamed, runsOfQueue, withJoining } from './planned-runs';

/** Older traffic says little about what a change will do. */
const RECENT = 30 * DAY;
/** A periodic that has not run in the window may still have an older run to tell its run time. */
const RUN_TIME_LOOKBACK = 60 * DAY;

interface Side extends PlannedTraffic {
  readonly scheduled: readonly (Periodic & { readonly borrowed: boolean })[];
}

/** The traffic of a queue on each side of a change. */
export interface ChangeTraffic {
  readonly before: Side;
  readonly after: Side;
  /** What is really on record. The two sides have a longer window if `lengthened`. */
  readonly record: TrafficRecord;
  readonly lengthened: boolean;
  /** The recorded runs of the jobs that join. */
  readonly joining: readonly Job[];
  /** Those, and the runs of the queue and its members, each in the queue that it really waited in. */
  readonly asRecorded: readonly Job[];
  /** The runs of the queue itself, with those that share a job's own limit with them. */
  readonly own: readonly Job[];
  /** Whether some runs are of members from before they joined. */
  readonly hasEarlierRuns: boolean;
  /** The new and changed schedules, which the side after has to play. */
  readonly changed: readonly MemberSettings[];
  /** How many joining jobs, and how many periodics that stay as they are, bring neither runs nor a schedule. */
  readonly unknownJoiners: number;
  readonly unknownPeriodics: number;
}

export const namesOf = (members: readonly { name: string }[]): Set<string> =>
  new Set(members.map(({ name }) => name));

/** An interval keeps the rhythm of its first run, or all of them would start together as the window opens. */
function lastRunBefore(
  from: number,
  own: readonly Job[],
  schedule: Schedule,
  runMs: number,
): Periodic['lastRun'] {
  const last = own.findLast(({ createdAt }) => createdAt < from);
  if (last) return { createdAt: last.createdAt, completedAt: Math.min(endOf(last), from) };
  if (!own[0] || schedule.kind === 'cron') return null;
  const step = Math.max(MINUTE, runMs, schedule.ms + (schedule.kind === 'minimum_interval' ? runMs : 0));
  const createdAt = own[0].createdAt - (Math.floor((own[0].createdAt - from) / step) + 1) * step;
  return { createdAt, completedAt: createdAt + runMs };
}

/** The members as periodics that Horologium plays from the window's start. One with no run time to go by is left out. */
function asPeriodics(
  members: readonly MemberSettings[],
  pastRuns: readonly Job[],
  ofQueue: readonly Job[],
  window: TimeWindow,
): Side['scheduled'] {
  const byName = groupBy(pastRuns.toSorted(byAge), ({ name }) => definedName(name));
  return members.flatMap(({ name, schedule, maxConcurrency }) => {
    const own = byName.get(name) ?? [];
    const usual = schedule && usualRunTime(own, ofQueue);
    if (!schedule || !usual) return [];
    const lastRun = lastRunBefore(
      window.from,
      own.filter((job) => job.name === name),
      schedule,
      usual.ms,
    );
    return { name, schedule, maxConcurrency, runMs: usual.ms, lastRun, borrowed: usual.basis === 'queue' };
  });
}

/** The runs with the `max_concurrency` that the change gives their job. */
function withNewLimits(runs: readonly Job[], { membersBefore, membersAfter }: QueueChange): Job[] {
  const earlier = groupBy(membersBefore, ({ name }) => name);
  const changed = membersAfter.filter(
    ({ name, maxConcurrency }) => !earlier.get(name)?.some((was) => was.maxConcurrency === maxConcurrency),
  );
  const limits = new Map(changed.map(({ name, maxConcurrency }) => [name, maxConcurrency]));
  return runs.map((job) => ({ ...job, maxConcurrency: limits.get(job.name) ?? job.maxConcurrency }));
}

const periodOfMember = ({ schedule }: MemberSettings): number => (schedule && periodOf(schedule)) ?? 0;

/** The scheduled periodics that get a run from `from` on, in a time that holds their whole period. */
export function playedNames(side: Side, capacity: number, from: number): Set<string> {
  const { window, gaps } = side.record;
  const covered = window.to - from - lengthOf(gaps.filter(({ to }) => to > from));
  const ran = namesOf(scheduledRuns(side, capacity).filter(({ createdAt }) => createdAt >= from));
  return namesOf(side.scheduled.filter((one) => ran.has(one.name) && periodOfMember(one) <= covered));
}

export async function trafficOfChange(
  change: QueueChange,
  history: History,
  namespace: string,
): Promise<ChangeTraffic> {
  const { queue, from, to, membersBefore, membersAfter, rescheduledNames, wholeNames } = change;
  const [namesBefore, namesAfter] = [namesOf(membersBefore), namesOf(membersAfter)];
  const joiners = membersAfter.filter(({ name }) => !namesBefore.has(name));
  const joiningNames = namesOf(joiners);
  const isRescheduled = ({ name }: { name: string }): boolean => rescheduledNames.has(name);

  // 1. Gather the queue's runs, its members' runs from before they joined it, and those of the jobs that join now.
  const whole = await history.wholeWindow(queueLine(queue));
  const recent = { from: Math.max(whole.from, whole.to - RECENT), to: whole.to };
  const { record, runs } = await pickRuns(history, queue, recent, {
    hasName: (name) => wholeNames.has(name) || joiningNames.has(definedName(name)),
    accepts: (job) => job.agent === 'kubernetes',
  });
  const { window } = record;
  const joining = runs.filter(({ name }) => !wholeNames.has(name));
  const earlier = runs.filter((job) => wholeNames.has(job.name) && job.queue !== queue);
  const own = await runsOfQueue(history, queue, window);
  const recorded = withJoining(own, earlier, { queue, namespace });
  const hasLeft = ({ name }: Job): boolean =>
    namesBefore.has(definedName(name)) && !namesAfter.has(definedName(name));
  const recordedAfter = withNewLimits(
    withJoining(recorded, joining, { queue, namespace }).filter((job) => !hasLeft(job)),
    change,
  );

  // 2. A rescheduled periodic is played from its schedule on both sides, so that like is compared with like.
  const daysOf = dayFinder();
  const firesOnMoreDaysThan = (days: number, { schedule }: MemberSettings): boolean =>
    schedule !== null && (schedule.kind !== 'cron' || daysOf(schedule.cron).length > days);
  // prowgen gives `@yearly` to jobs that something else starts, so such a schedule says nothing of a job's runs.
  const isRegular = (member: MemberSettings): boolean => firesOnMoreDaysThan(1, member);
  const haveRun = namesOf(recordedAfter);
  const withoutRuns = membersAfter.filter(({ name }) => !haveRun.has(name));
  const newWithoutRuns = withoutRuns.filter(({ name }) => joiningNames.has(name));
  const changedBefore = membersBefore.filter(isRescheduled);
  const changedAfter = [
    ...new Set([...membersAfter.filter(isRescheduled), ...newWithoutRuns.filter(isRegular)]),
  ];
  const periodics = [...membersBefore, ...membersAfter].filter(({ schedule }) => schedule);
  const pastRuns = [
    ...(await runsNamed(history, changedAfter.length > 0 ? namesOf(periodics) : [], {
      from: window.from - RUN_TIME_LOOKBACK,
      to: window.to,
    })),
    // A new periodic has often been rehearsed, which tells its run time.
    ...joining.filter(({ name }) => name !== definedName(name)),
  ];
  const ofQueue = recordedAfter.filter((job) => job.queue === queue);
  const sideOf = (ofSide: readonly Job[], members: readonly MemberSettings[], over: TrafficRecord): Side => {
    const scheduled = asPeriodics(members, pastRuns, ofQueue, over.window);
    const replaced = namesOf(scheduled);
    return {
      queue,
      namespace,
      record: over,
      recorded: ofSide.filter(({ name }) => !replaced.has(name)),
      scheduled,
    };
  };
  let before = sideOf(recorded, changedBefore, record);
  let after = sideOf(recordedAfter, changedAfter, record);

  // 3. If the record misses part of a changed schedule, play two whole periods, so that neither end cuts a jam short.
  const isCutShort = (side: Side, capacity: number | null): boolean => {
    if (capacity === null || side.scheduled.length === 0) return false;
    const played = playedNames(side, capacity, window.from);
    return side.scheduled.some((one) => periodOfMember(one) > 0 && !played.has(one.name) && isRegular(one));
  };
  const lengthened = isCutShort(before, from) || isCutShort(after, to);
  if (lengthened) {
    const stretch = longestStretch(record);
    const period = [...changedBefore, ...changedAfter].reduce(
      (most, one) => Math.max(most, periodOfMember(one)),
      0,
    );
    const start = Math.min(stretch.from, stretch.to - 2 * period);
    const longer = { ...record, window: { from: start, to: stretch.to }, gaps: [] };
    // A copy of a periodic's run could fall on a day when it does not fire, so all of them go by their schedules.
    const lengthen = (ofSide: readonly Job[], members: readonly MemberSettings[]): Side => {
      const side = sideOf(
        ofSide,
        members.filter((one) => isRescheduled(one) || isRegular(one)),
        longer,
      );
      return { ...side, recorded: repeatedBack(side.recorded, stretch, start) };
    };
    [before, after] = [lengthen(recorded, membersBefore), lengthen(recordedAfter, membersAfter)];
  }
  const known = namesOf([...after.scheduled, ...changedAfter]);
  const unknown = withoutRuns.filter(({ name }) => !known.has(name));
  return {
    before,
    after,
    record,
    lengthened,
    joining,
    own,
    asRecorded: [...own.filter((job) => job.queue === queue), ...runs.filter((job) => job.queue !== queue)],
    hasEarlierRuns: earlier.length > 0,
    changed: changedAfter.filter((one) => firesOnMoreDaysThan(0, one)),
    unknownJoiners: namesOf(unknown.filter(({ name }) => joiningNames.has(name))).size,
    unknownPeriodics: namesOf(unknown.filter((one) => !joiningNames.has(one.name) && isRegular(one))).size,
  };
}
