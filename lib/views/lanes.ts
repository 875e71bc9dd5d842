import { shortId } from '@/lib/api/format';
import type { Bar, Lanes } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { decidingLine } from '@/lib/diagnosis/gates';
import { isActive, isRunning, isWaiting } from '@/lib/domain/job';
import { type TimeWindow, endOf, laneAssigner, startOf } from '@/lib/domain/run-interval';
import { DAY, HOUR, MINUTE, toTimestamp } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { findJob } from './job';
import { contextOf } from './parts/context';
import { findLine } from './parts/find-line';
import { doubtAbout, forecastFields } from './parts/forecast-fields';
import { podStatus } from './parts/pod-status';

/** Up to this capacity, a slot that is never used still gets its empty lane. */
const MOST_EMPTY_LANES = 200;
/** The window reaches this many runs ahead in each lane, so that bars stay wide enough to read. */
const RUNS_AHEAD = 8;
const MOST_BARS_EACH_SIDE = 800;
const SHORTEST_SIDE = 30 * MINUTE;
const PAST_OF_IDLE_LINE = 3 * HOUR;
/** Lanes are assigned from a time that moves in steps this long, so that bars seldom change lane. */
const LANE_EPOCH = 6 * HOUR;
const LONGEST_LABEL = 24;

/** A job's time in a slot. `to` is Infinity for a running job with no forecast. */
interface Run extends TimeWindow {
  readonly job: ShownJob;
}

export function lineLanesView(prow: VisibleProw, ref: LineLink, focus?: string): Promise<Lanes> {
  return lanesOf(prow, findLine(prow, ref), focus === undefined ? undefined : prow.search.byId(focus));
}

export async function jobLanesView(prow: VisibleProw, id: string): Promise<Lanes> {
  const job = await findJob(prow, id);
  return lanesOf(prow, decidingLine(prow, job), job);
}

/** With no line, the one job has a lane to itself. */
async function lanesOf(
  prow: VisibleProw,
  line: ShownLine | undefined,
  focus: ShownJob | undefined,
): Promise<Lanes> {
  const { now } = prow;
  const active = line ? [...line.running(), ...line.waiting()] : [focus ?? []].flat().filter(isActive);
  await prow.forecasts.load(active);

  // 1. Look as far ahead as shows the first few runs of each lane, and the job in focus.
  const runs = active.flatMap((job) => runOf(prow, job) ?? []).sort(byStart);
  const slots = Math.max(1, line?.capacity ?? 0, line?.runningCount ?? 0);
  const mustShow = runs.filter((run, at) => at < slots * RUNS_AHEAD || run.job.id === focus?.id);
  const lastEnd = Math.max(
    now,
    ...mustShow.slice(-MOST_BARS_EACH_SIDE).map(({ to }) => (to === Infinity ? now : to)),
  );
  const ahead = Math.max(SHORTEST_SIDE, 1.05 * (lastEnd - now));

  // 2. Look back a third as far, and to the creation of the job in focus.
  const back = active.length === 0 ? PAST_OF_IDLE_LINE : Math.max(SHORTEST_SIDE, ahead / 3);
  const from = Math.max(now - DAY, Math.min(now - back, (focus?.createdAt ?? now) - 5 * MINUTE));
  const epoch = from - (from % LANE_EPOCH);
  const held = line
    ? await prow.history.holdsOf(line, { from: epoch, to: now })
    : [focus ?? []].flat().flatMap(pastRunOf);
  // History is newer than the snapshot, so a job that has just ended is in both.
  const activeIds = new Set(active.map(({ id }) => id));
  const ended = held.filter(({ job }) => !isActive(job) && !activeIds.has(job.id));

  // 3. Give every run a lane, and keep those in the window.
  const laneFor = laneAssigner();
  const placed = [...ended, ...runs]
    .sort(byStart)
    .map((run) => ({ job: run.job, from: run.from, to: run.to, lane: laneFor(run) }));
  const before = placed.filter(({ job, to }) => !isActive(job) && to > from);
  const coming = placed.filter((run) => isWaiting(run.job) && run.from < now + ahead);
  const isFocus = ({ job }: Run): boolean => job.id === focus?.id;
  const drawn = [
    ...before.filter((run, at) => at >= before.length - MOST_BARS_EACH_SIDE || isFocus(run)),
    ...placed.filter(({ job }) => isRunning(job)),
    ...coming.filter((run, at) => at < MOST_BARS_EACH_SIDE || isFocus(run)),
  ];
  const waiting = line?.waitingCount ?? active.filter(isWaiting).length;
  const forecast = runs.filter(({ job }) => isWaiting(job)).length;
  const emptyLanes =
    line?.freeSlots === null || (line?.capacity ?? 1) > MOST_EMPTY_LANES ? 1 : (line?.capacity ?? 1);
  return {
    ...contextOf(prow),
    line: line ? { kind: line.kind, name: line.name } : null,
    capacity: line?.capacity ?? null,
    window: {
      from: toTimestamp(Math.max(from, before.at(-MOST_BARS_EACH_SIDE - 1)?.to ?? from)),
      to: toTimestamp(now + ahead),
    },
    lanes: drawn.reduce((most, { lane }) => Math.max(most, lane + 1), emptyLanes),
    bars: drawn.map((run) => barOf(prow, run, line)),
    withoutForecast: waiting - forecast,
    later: forecast - drawn.filter(({ job }) => isWaiting(job)).length,
  };
}

const byStart = (a: Run, b: Run): number => a.from - b.from || a.to - b.to;

function pastRunOf(job: ShownJob): Run[] {
  const from = startOf(job);
  return from === null ? [] : [{ job, from, to: endOf(job) }];
}

/** A forecast is made on a clock that steps, so a time in it that has just passed is moved up to now. */
function runOf(prow: VisibleProw, job: ShownJob): Run | undefined {
  const typical = doubtAbout(prow, job) ? undefined : prow.forecasts.typicalRunOf(job);
  const to = typical ? Math.max(prow.now, typical.to) : Infinity;
  if (isRunning(job)) return { job, from: startOf(job) as number, to };
  return typical && { job, from: Math.max(prow.now, typical.from), to };
}

/** Job names differ at the end, so that is the part to keep. */
function labelOf(job: ShownJob, line?: ShownLine): string {
  if (!job.visible) return 'hidden';
  const [own] = job.refs;
  const [pull, another] = own?.pulls ?? [];
  if (own && pull) return another ? `${own.repo} batch` : `${own.repo}#${pull.number}`;
  // All runs under a job's limit share its name.
  if (line?.kind === 'job') return shortId(job.id);
  return job.name.length > LONGEST_LABEL ? `…${job.name.slice(1 - LONGEST_LABEL)}` : job.name;
}

function barOf(prow: VisibleProw, { job, lane, from, to }: Run & { lane: number }, line?: ShownLine): Bar {
  const { forecast, finish } = forecastFields(prow, job);
  const timesOf = (range: typeof forecast): Bar['finish'] =>
    range && { p10: range.p10, p50: range.p50, p90: range.p90 };
  return {
    id: job.id,
    job: job.visible ? job.name : null,
    hidden: !job.visible,
    state: job.state,
    label: labelOf(job, line),
    lane,
    from: toTimestamp(from),
    to: toTimestamp(to === Infinity ? prow.now : to),
    start: timesOf(forecast),
    finish: timesOf(finish),
    overdue: prow.overrunOf(job) !== null,
    pod: podStatus(prow, job),
    awaitedLease: prow.pools.awaitedBy(job),
  };
}
