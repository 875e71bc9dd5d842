import { seconds } from '@/lib/api/format';
import type { ListRequest } from '@/lib/api/parameters';
import type { DueRun, Schedule, ScheduledJob, Stagger } from '@/lib/api/plan';
import { groupBy } from '@/lib/domain/collections';
import { worstCollision } from '@/lib/domain/cron-collisions';
import { spreadOf } from '@/lib/domain/quantiles';
import { type TimeWindow, laneAssigner } from '@/lib/domain/run-interval';
import { fieldOf } from '@/lib/domain/schedule';
import { HOUR, formatDuration, toTimestamp } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import type { ShownDueRun, ShownSchedule, WeekFigures } from '@/lib/visibility/visible-schedule';
import { contextOf } from './parts/context';
import { findLine } from './parts/find-line';
import { pageOf } from './parts/paging';
import { inSeconds, maybeTimestamp, spreadInSeconds } from './parts/units';
import { jobEdits } from './plan-edits';

export interface ScheduleRequest extends Pick<ListRequest, 'limit' | 'offset'> {
  readonly hours: number;
  /** One to try in place of the queue's own. */
  readonly capacity?: number;
}

const MOST_ACTIVE_JOBS = 500;
const MOST_EMPTY_LANES = 16;
const NAMED_JOBS = 3;

const waitsOf = (runs: readonly ShownDueRun[]): number[] =>
  runs.flatMap(({ at, slot }) => (slot ? slot.from - at : []));

const skippedAmong = (runs: readonly ShownDueRun[]): number => runs.filter(({ skipped }) => skipped).length;

function lanesOf({ active, due }: ShownSchedule): Map<TimeWindow, number> {
  const laneFor = laneAssigner();
  const slots = [...active, ...due].flatMap(({ slot }) => slot ?? []).sort((a, b) => a.from - b.from);
  return new Map(slots.map((slot) => [slot, laneFor(slot)]));
}

function headlineOf(prow: VisibleProw, schedule: ShownSchedule, capacity: number | null): string {
  const { periodics, due, hasRunTimes, until } = schedule;
  if (prow.config.jobTree === 'loading') return 'Berth is still reading the job definitions';
  if (prow.config.jobTree === 'absent')
    return 'A schedule comes from the job definitions. Give Berth --job-config-path or --release-repo';
  if (periodics.length === 0) return 'No periodic with a schedule names this queue';
  const span = `in the next ${formatDuration(until - prow.now).replace(/00[hm]$/, '')}`;
  if (due.length === 0) return `No periodic run is due ${span}`;
  const dueText = `${count(due.length, 'periodic run is', 'periodic runs are')} due ${span}`;
  if (capacity === null || capacity === 0)
    return `${dueText}, and none starts while the queue is ${capacity === 0 ? 'paused' : 'undefined'}`;
  if (!hasRunTimes) return dueText;
  const delayed = waitsOf(due).filter((wait) => wait > 0);
  const [skipped, stuck] = [skippedAmong(due), due.filter((run) => !run.skipped && !run.slot).length];
  const troubles = [
    delayed.length > 0 &&
      `${delayed.length.toLocaleString('en-US')} will wait, for up to ${formatDuration(spreadOf(delayed)?.max ?? 0)}`,
    stuck > 0 && `${stuck} will not get a slot`,
    skipped > 0 && `${skipped.toLocaleString('en-US')} will be skipped`,
  ].filter(Boolean);
  return `${dueText}: ${troubles.join('; ') || 'none waits, and none is skipped'}`;
}

function basisOf({ periodics, hasRunTimes }: ShownSchedule): string | null {
  if (periodics.length === 0 || !hasRunTimes) return null;
  const samples = periodics.reduce((sum, { usual }) => sum + (usual?.basis === 'own' ? usual.samples : 0), 0);
  return (
    `This rests on the schedules of ${count(periodics.length, 'periodic')}, each one's last run, and median run times from ${count(samples, 'run')} of theirs. ` +
    'Real runs vary, and Horologium creates each up to a minute after it is due.'
  );
}

function caveatsOf(prow: VisibleProw, schedule: ShownSchedule, window: TimeWindow): string[] {
  const { periodics, hasRunTimes, recentRuns, until, active } = schedule;
  if (periodics.length === 0) return [];
  const borrowed = periodics.filter(({ usual }) => usual?.basis === 'queue').length;
  const timingOut = periodics.filter(({ timesOut }) => timesOut).length;
  const fresh = periodics.filter(({ startsAtOnce }) => startsAtOnce).length;
  const endless = active.filter(({ slot }) => slot.to === Infinity).length;
  return [
    !hasRunTimes &&
      'No run time is on record, so Berth cannot tell what will wait or be skipped. It lists the runs as if each ended at once.',
    borrowed > 0 &&
      `${count(borrowed, 'periodic has', 'periodics have')} no finished run on record, and the queue's median run time stands in.`,
    timingOut > 0 &&
      `${count(timingOut, 'periodic has', 'periodics have')} a timeout that is shorter than the usual run, and such a run is taken to end there.`,
    fresh > 0 &&
      `${count(fresh, 'periodic with an interval has', 'periodics with an interval have')} no run on record, and Horologium starts such a job at once.`,
    recentRuns.unscheduled > 0 &&
      `${recentRuns.unscheduled} of the queue's ${count(recentRuns.total, 'recent run')} came from no schedule. More of those will arrive, and add to these waits.`,
    endless > 0 && `${count(endless, 'running job is', 'running jobs are')} stuck, and taken never to end.`,
    prow.source.partial && 'The source leaves out some jobs, whose last runs and slots are unknown.',
    prow.source.stale && 'The data is stale, so the last runs may be out of date.',
    prow.past && "The schedules are those of today's config.",
    until < window.to && 'Too many runs are due to play the whole time that was asked for.',
  ].filter((caveat) => caveat !== false);
}

/** Says why visible crons that are due together still are, with the moves that are proposed. */
function collisionLeft({ periodics, staggering }: ShownSchedule, capacity: number | null): string[] {
  if (capacity === null || capacity <= 0) return [];
  const moved = new Map(
    staggering?.moves.flatMap(({ definitions, to }) => definitions.map((one) => [one, to])),
  );
  const crons = periodics.flatMap(({ shown }) => {
    const schedule = shown && (moved.get(shown.definition) ?? shown.schedule);
    return shown && schedule?.kind === 'cron' ? [{ name: shown.definition.name, cron: schedule.cron }] : [];
  });
  const collision = worstCollision(crons, capacity);
  if (!collision) return [];
  const named = collision.jobs.slice(0, NAMED_JOBS).map(({ name }) => name);
  const more = collision.jobs.length - named.length;
  const names = listOf([...named, ...(more > 0 ? [`${more} more`] : [])]);
  const reason = collision.everyWeek
    ? 'In the coming week they wait under five minutes, or it found no times that are clearly better.'
    : 'They do not all fire every week, and it looks for better times only in the coming week, so move them by hand.';
  return [
    `${names} are due together at ${collision.clock} UTC, and Berth proposes no times that part them. ${reason}`,
  ];
}

/** A proposal is chosen by its mean wait and skipped runs, so the p90 or the longest wait may still rise. */
function effectText(before: WeekFigures, after: WeekFigures): string {
  const meanOf = ({ totalWaitMs, runs }: WeekFigures): number => totalWaitMs / Math.max(1, runs);
  const week = 'of a week of these periodics';
  const rises = (['p90', 'max'] as const).some(
    (field) => (after.waitMs?.[field] ?? 0) > (before.waitMs?.[field] ?? 0),
  );
  const but = rises ? ', but some runs wait longer' : '';
  if (meanOf(after) >= meanOf(before)) return `cuts the skipped runs ${week}${but}`;
  if (!rises) return `cuts the waits ${week}`;
  return `cuts the mean wait ${week} from ${formatDuration(meanOf(before))} to ${formatDuration(meanOf(after))}${but}`;
}

function staggerOf({ staggering }: ShownSchedule): Stagger | null {
  if (!staggering) return null;
  const weekOf = (figures?: WeekFigures): Stagger['before'] =>
    figures
      ? { runs: figures.runs, skipped: figures.skipped, waitSeconds: spreadInSeconds(figures.waitMs) }
      : null;
  const [before, after] = [weekOf(staggering.waits?.before), weekOf(staggering.waits?.after)];
  const moves = staggering.moves.flatMap(({ definitions, to }) =>
    definitions.map(({ name, timing }) => ({ job: name, from: timing?.schedule?.text ?? '', to: to.text })),
  );
  const moving = `Moving ${count(staggering.moves.length, 'cron')}, at the same frequency,`;
  if (!staggering.waits || !before || !after) {
    const summary = `${moving} parts the runs that are due in the same minute. With no run time on record, an hour is allowed for each.`;
    return { moves, before, after, summary };
  }
  const change = (field: 'p90' | 'max'): string =>
    `${seconds(before.waitSeconds[field])} → ${seconds(after.waitSeconds[field])}`;
  const skips = before.skipped > 0 ? `, skipped runs ${before.skipped} → ${after.skipped}` : '';
  const summary = `${moving} ${effectText(staggering.waits.before, staggering.waits.after)}: p90 ${change('p90')}, longest ${change('max')}${skips}.`;
  return { moves, before, after, summary };
}

function scheduledJobsOf(prow: VisibleProw, { periodics, due, hasRunTimes }: ShownSchedule): ScheduledJob[] {
  const runsOf = groupBy(due, ({ periodic }) => periodic);
  return periodics.flatMap((periodic) => {
    const { shown, usual } = periodic;
    if (!shown) return [];
    const runs = runsOf.get(periodic) ?? [];
    return {
      job: shown.definition.name,
      field: fieldOf(shown.schedule),
      schedule: shown.schedule.text,
      definedAt: prow.config.placeOf(shown.definition.timing?.place),
      runSeconds: inSeconds(usual?.ms),
      runBasis: usual?.basis ?? null,
      samples: usual?.samples ?? 0,
      due: runs.length,
      skipped: skippedAmong(runs),
      longestWaitSeconds: hasRunTimes ? inSeconds(spreadOf(waitsOf(runs))?.max) : null,
    };
  });
}

export async function scheduleView(
  prow: VisibleProw,
  queue: string,
  request: ScheduleRequest,
): Promise<Schedule> {
  const line = findLine(prow, { kind: 'queue', name: queue });
  const capacity = request.capacity ?? line.capacity;
  const window = { from: prow.now, to: prow.now + request.hours * HOUR };
  const schedule = await prow.config.plans.scheduleOf(queue, capacity, window);
  const { due, hasRunTimes, until, periodics, staggering } = schedule;
  const lanes = hasRunTimes ? lanesOf(schedule) : new Map<TimeWindow, number>();
  const dueRunOf = ({ periodic, at, skipped, slot: played }: ShownDueRun): DueRun => {
    const slot = hasRunTimes ? played : null;
    return {
      job: periodic.shown?.definition.name ?? null,
      at: toTimestamp(at),
      skipped,
      start: maybeTimestamp(slot?.from ?? null),
      end: maybeTimestamp(slot?.to ?? null),
      waitSeconds: inSeconds(slot && slot.from - at),
      lane: (slot && lanes.get(slot)) ?? null,
    };
  };
  const active = (hasRunTimes ? schedule.active : []).filter(({ slot }) => slot.from < until);
  const moved = staggering?.moves.flatMap(({ definitions, to }) =>
    definitions.map((definition) => ({ name: definition.name, definition, field: 'cron', value: to.text })),
  );
  return {
    ...contextOf(prow),
    queue,
    capacity,
    window: { from: toTimestamp(window.from), to: toTimestamp(until) },
    jobTree: prow.config.jobTree,
    headline: headlineOf(prow, schedule, capacity),
    ...(await pageOf(due, request, (runs) => runs.map(dueRunOf))),
    skipped: skippedAmong(due),
    waitSeconds: spreadInSeconds(hasRunTimes ? spreadOf(waitsOf(due)) : null),
    periodics: scheduledJobsOf(prow, schedule),
    hiddenPeriodics: periodics.filter(({ shown }) => !shown).length,
    lanes: [...lanes.values()].reduce(
      (most, lane) => Math.max(most, lane + 1),
      Math.max(0, Math.min(MOST_EMPTY_LANES, capacity ?? 0)),
    ),
    active: active.slice(0, MOST_ACTIVE_JOBS).map(({ job, slot }) => ({
      id: job.id,
      job: job.visible ? job.name : null,
      lane: lanes.get(slot) ?? 0,
      from: toTimestamp(slot.from),
      to: toTimestamp(Math.min(slot.to, until)),
    })),
    stagger: staggerOf(schedule),
    basis: basisOf(schedule),
    caveats: [...collisionLeft(schedule, capacity), ...caveatsOf(prow, schedule, window)],
    edits: jobEdits(prow, 'schedules', moved ?? []),
  };
}
