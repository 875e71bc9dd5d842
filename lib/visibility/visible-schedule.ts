import type { Definition } from '@/lib/check/report';
import { groupBy } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { jobLine, lineKey, queueLine } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { CronSchedule, Schedule } from '@/lib/domain/schedule';
import { SECOND } from '@/lib/domain/time';
import { asQueuedRun, lastRunAmong } from '@/lib/forecast/active-runs';
import {
  type Periodic,
  type PlayedSchedule,
  type QueuedRun,
  playSchedule,
} from '@/lib/forecast/play-schedule';
import { runsOf } from '@/lib/forecast/run-times';
import { type Staggering, stagger, staggerWithoutRunTimes } from '@/lib/forecast/stagger';
import { longestUnder } from '@/lib/forecast/timeouts';
import { type UsualRunTime, usualRunTime } from '@/lib/forecast/usual-run-time';
import { enoughRunsOf, forecastWindow, toppedUp } from '@/lib/history/older-runs';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import { orNothingAfter } from './or-nothing';
import type { ShownJob } from './shown-job';

export type { WeekFigures } from '@/lib/forecast/stagger';

export interface ShownPeriodic {
  /** Null for a hidden job, whose runs are counted but which is never described. */
  readonly shown: { readonly definition: Definition; readonly schedule: Schedule } | null;
  readonly usual: UsualRunTime | null;
  /** The timeout in its definition is shorter than its usual run, and `usual` ends there. */
  readonly timesOut: boolean;
  /** It has no run on record, and a schedule that then starts one at once. */
  readonly startsAtOnce: boolean;
}

export interface ShownDueRun {
  readonly periodic: ShownPeriodic;
  readonly at: number;
  readonly skipped: boolean;
  /** Null if it never gets a slot. */
  readonly slot: TimeWindow | null;
}

export interface ShownSchedule {
  /** The visible ones come first. */
  readonly periodics: readonly ShownPeriodic[];
  readonly due: readonly ShownDueRun[];
  /** The jobs that run or wait now, with the slot time that they get. It may have no end. */
  readonly active: readonly { readonly job: ShownJob; readonly slot: TimeWindow }[];
  readonly until: number;
  /** False if some periodic has no run time to go by, so that waits and skipped runs are unknown. */
  readonly hasRunTimes: boolean;
  /** The queue's finished runs, and how many of them no schedule started. */
  readonly recentRuns: { readonly total: number; readonly unscheduled: number };
  readonly staggering: {
    readonly moves: readonly { readonly definitions: readonly Definition[]; readonly to: CronSchedule }[];
    readonly waits: Staggering<Periodic>['waits'];
  } | null;
}

interface KnownPeriodic extends Periodic {
  readonly outline: ShownPeriodic;
  /** Those of its own runs, shortest first. */
  readonly runTimes: Float64Array;
}

interface ScheduleQuestion {
  readonly queue: string;
  readonly members: readonly Definition[];
  readonly capacity: number | null;
  readonly window: TimeWindow;
}

/** A slow store costs the schedule some run times, and no more. */
const STORE_WAIT = 5 * SECOND;

/** A weekly job has one run or none in the cluster, so its run time comes from the store. */
async function withStoredRuns(snapshot: Snapshot, members: readonly Definition[]): Promise<Snapshot> {
  const { history, finishedRuns, now } = snapshot;
  const wanted = members
    .flatMap(({ name, timing }) => (timing?.schedule ? enoughRunsOf(jobLine(name)) : []))
    .filter(({ line, most }) => finishedRuns(line).length < most);
  if (wanted.length === 0) return snapshot;
  const stored = await orNothingAfter(STORE_WAIT, history.latestStored(wanted, forecastWindow(now)));
  const runs = new Map(
    wanted.map(({ line }, at) => [lineKey(line), toppedUp(line, finishedRuns(line), stored?.[at] ?? [])]),
  );
  return { ...snapshot, finishedRuns: (line) => runs.get(lineKey(line)) ?? finishedRuns(line) };
}

function periodicsOf(
  snapshot: Snapshot,
  door: Door,
  { queue, members }: ScheduleQuestion,
  inQueue: ReadonlyMap<Job, QueuedRun>,
): KnownPeriodic[] {
  const { admission, finishedRuns, now } = snapshot;
  const scheduled = members.flatMap((definition) => {
    const { name, timing, runByPlank } = definition;
    if (!timing?.schedule || !runByPlank) return [];
    const { running, waiting } = admission.line(jobLine(name));
    const finished = finishedRuns(jobLine(name));
    return { definition, schedule: timing.schedule, finished, runs: [...finished, ...running, ...waiting] };
  });
  const ofQueue = [
    ...new Set([...finishedRuns(queueLine(queue)), ...scheduled.flatMap((one) => one.finished)]),
  ];
  const periodics = scheduled.map(({ definition, schedule, finished, runs }): KnownPeriodic => {
    const { name, maxConcurrency } = definition;
    const recorded = usualRunTime(finished, ofQueue);
    const own = runsOf(finished);
    const longestMs = longestUnder(definition.timeoutMs, own);
    const usual = recorded && { ...recorded, ms: Math.min(recorded.ms, longestMs) };
    const timesOut = recorded !== null && recorded.ms > longestMs;
    const runTimes = own.sorted.map((ms) => Math.min(ms, longestMs));
    const lastRun = lastRunAmong(runs, inQueue, snapshot, now);
    const shown = door.allows(definition) && !door.hidesAll(runs) ? { definition, schedule } : null;
    const outline = { shown, usual, timesOut, startsAtOnce: !lastRun && schedule.kind !== 'cron' };
    return { name, schedule, maxConcurrency, runMs: usual?.ms ?? 0, lastRun, outline, runTimes };
  });
  // Files are in order of name, so a hidden job's place among the others would hint at its own.
  return periodics.sort((a, b) => Number(!a.outline.shown) - Number(!b.outline.shown));
}

function staggeringOf(
  periodics: readonly KnownPeriodic[],
  capacity: number,
  now: number,
): ShownSchedule['staggering'] {
  const groups = groupBy(periodics, ({ outline: { shown } }) => {
    const place = shown && (shown.definition.test ?? shown.definition).place;
    return place && `${place.file}:${place.line} ${shown.definition.test?.name ?? shown.definition.name}`;
  });
  const input = { periodics, groups: [...groups.values()], capacity, now };
  const found = periodics.every(({ outline }) => outline.usual)
    ? stagger(input)
    : staggerWithoutRunTimes(input);
  if (!found) return null;
  const moves = [...found.moves].map(([group, to]) => ({
    definitions: group.flatMap(({ outline }) => outline.shown?.definition ?? []),
    to,
  }));
  return { moves, waits: found.waits };
}

interface PlayedQueue extends PlayedSchedule<KnownPeriodic> {
  readonly periodics: readonly KnownPeriodic[];
  readonly inQueue: ReadonlyMap<Job, QueuedRun>;
}

export async function playQueue(
  live: Snapshot,
  door: Door,
  question: ScheduleQuestion,
): Promise<PlayedQueue> {
  const snapshot = await withStoredRuns(live, question.members);
  const { admission, now } = snapshot;
  const { queue, capacity, window } = question;
  const { running, waiting } = admission.line(queueLine(queue));
  const inQueue = new Map([...running, ...waiting].map((job) => [job, asQueuedRun(job, snapshot, now)]));
  const periodics = periodicsOf(snapshot, door, question, inQueue);
  const others = periodics.length > 0 ? [...inQueue.values()] : [];
  return { ...playSchedule({ periodics, others, capacity, window }), periodics, inQueue };
}

/** What Horologium will start in a queue, played forward from the jobs that are in it now. */
export async function scheduleOf(
  snapshot: Snapshot,
  door: Door,
  question: ScheduleQuestion,
): Promise<ShownSchedule> {
  const { finishedRuns, now } = snapshot;
  const { queue, capacity } = question;
  const { due, starts, until, periodics, inQueue } = await playQueue(snapshot, door, question);
  const slotOf = (run: QueuedRun | null): TimeWindow | null => {
    const from = run && starts.get(run);
    return run && typeof from === 'number' ? { from, to: from + run.runMs } : null;
  };
  const finished = finishedRuns(queueLine(queue));
  const names = new Set(periodics.map(({ name }) => name));
  return {
    periodics: periodics.map(({ outline }) => outline),
    due: due.map(({ periodic, at, run }) => ({
      periodic: periodic.outline,
      at,
      skipped: !run,
      slot: slotOf(run),
    })),
    active: [...inQueue].flatMap(([job, run]) => {
      const slot = slotOf(run);
      return slot ? { job: door.show(job), slot } : [];
    }),
    until,
    hasRunTimes: periodics.every(({ outline }) => outline.usual),
    recentRuns: {
      total: finished.length,
      unscheduled: finished.filter(({ name }) => !names.has(name)).length,
    },
    staggering: capacity !== null && capacity > 0 ? staggeringOf(periodics, capacity, now) : null,
  };
}
