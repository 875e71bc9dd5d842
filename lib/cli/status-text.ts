import type { Attention, Status } from '@/lib/api/answers';
import { changeWithCommit } from '@/lib/api/change-text';
import type { Context } from '@/lib/api/rows';
import { HOW_TO_STOP_RUNS, PAUSE_CAVEAT, between, inRange, placeName, scoreText } from '@/lib/api/format';
import type { PauseDeadline } from '@/lib/api/history';
import { WAITING_RUNS_START, idleRange, mayBeIdleLater, mustDrain } from '@/lib/api/idle-text';
import { leaseCountsText } from '@/lib/api/live-format';
import type { LineLink, LineRow } from '@/lib/api/rows';
import { count, printable } from '@/lib/domain/words';
import { jobTable } from './job-table';
import { lineTable } from './line-table';
import { type Screen, paragraph } from './terminal';

/** A large Prow has hundreds of limits that hold nobody back, and only this many of those are listed. */
const MOST_QUIET_LIMITS = 10;

export interface StatusReport {
  readonly status: Status;
  /** Of the whole Prow, whatever line the status is about. */
  readonly waitingTotal: number;
  readonly line: LineLink | undefined;
  readonly pause: PauseDeadline | undefined;
}

function attentionLines(
  screen: Screen,
  { severity, title, cause, fix, comment, change, place }: Attention,
  context: Context,
  brief: boolean,
): string[] {
  const { red, yellow, dim, bold } = screen.colors;
  const paint = { error: red, warning: yellow, info: dim }[severity];
  const headline = paragraph(screen, title, paint('! '), bold);
  if (brief) return headline;
  return [
    ...headline,
    ...(change ? paragraph(screen, changeWithCommit(change, context), '  ') : []),
    ...paragraph(screen, `${cause} ${fix}`, '  '),
    ...(comment ? paragraph(screen, `The config says: ${comment}`, '  ') : []),
    ...(place ? paragraph(screen, place.url ?? placeName(place), '  ', dim) : []),
  ];
}

function limitLines(screen: Screen, status: Status): string[] {
  const { limits } = status;
  const busiestFirst = limits.toSorted((a, b) => b.waiting - a.waiting || b.running - a.running);
  const shown = busiestFirst.slice(0, limits.filter(({ waiting }) => waiting > 0).length + MOST_QUIET_LIMITS);
  const more = limits.length - shown.length;
  return [
    ...(shown.length > 0 ? lineTable(screen, 'JOB LIMIT', shown, status) : []),
    ...(more > 0 ? [screen.colors.dim(`  and ${count(more, 'more limit')} with nothing waiting`)] : []),
  ];
}

function leaseLines(screen: Screen, { queues }: Status): string[] {
  return queues.flatMap(({ name, leases }) =>
    (leases ?? []).flatMap((pool) =>
      paragraph(
        screen,
        `${name} leases from ${pool.type}: ${leaseCountsText(pool)}. ${pool.error ?? pool.message ?? ''}`.trim(),
      ),
    ),
  );
}

/** A dead Plank needs attention, and a living one needs no words. Only someone who watches pods expects to know. */
function plankLines(screen: Screen, { plank, source, past, running }: Status): string[] {
  const expected = source.kind === 'kubernetes' && !past && running.some(({ pod }) => pod);
  return expected && plank.error ? paragraph(screen, `Whether Plank lives is unknown. ${plank.error}`) : [];
}

/** A narrow table has no room for these times, and they are what someone who asks about one line wants. */
function lineTimesText(line: LineRow, now: string): string {
  const { kind, emptyBy, score, state } = line;
  const idleBy = idleRange(line);
  const condition = kind === 'job' ? 'If no more runs were triggered' : 'If no more jobs started';
  const sentences = [
    emptyBy && `The backlog clears ${inRange(emptyBy, now)}, when its last job starts.`,
    idleBy && `${state === 'paused' ? 'It will' : `${condition}, it would`} be idle ${inRange(idleBy, now)}.`,
    idleBy && mayBeIdleLater(line, now) && PAUSE_CAVEAT,
    idleBy && mustDrain(line) && WAITING_RUNS_START,
    score && `${scoreText(score)}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function pauseText({ job, closed, maintenanceAt, pauseBy, idleBy, noForecast, now }: PauseDeadline): string {
  const how = job === null ? '' : ` ${HOW_TO_STOP_RUNS}`;
  if (pauseBy) {
    if (closed) return `It starts no job as it is, and should be idle at ${maintenanceAt}.`;
    const when = pauseBy > now ? `by ${pauseBy}, in ${between(now, pauseBy)}` : 'now';
    return `To be idle at ${maintenanceAt}, ${job === null ? 'pause it' : 'stop new runs'} ${when}. That allows for a run that someone starts just before.${how}`;
  }
  if (idleBy) {
    const counted =
      job === null
        ? 'the jobs that start before a change made now is in force'
        : 'no new run, and every waiting one taking its turn';
    const condition = closed ? 'It will' : `With ${counted}, it would`;
    return `It is too late to be sure of being idle at ${maintenanceAt}. ${condition} be idle ${inRange(idleBy, now)}.${how}`;
  }
  return `Berth cannot say when to pause for ${maintenanceAt}. ${noForecast?.message}`;
}

/** `brief` keeps each thing that needs attention to one line. */
export function statusLines(
  screen: Screen,
  { status, waitingTotal, line, pause }: StatusReport,
  brief = false,
): string[] {
  const { now, global, queues, limits, running, waiting, config, source, attention, instance } = status;
  // The notes go to stderr, and a count must not travel without its caveat.
  const caveat = source.stale ? 'Stale data: ' : source.partial ? 'Partial view: ' : '';
  const counts = `${global.running} running${global.limit > 0 ? ` of ${global.limit}` : ''} and ${waitingTotal} waiting`;
  const known =
    global.running + waitingTotal > 0 ? `only ${counts} are known` : 'Berth cannot tell what ran or waited';
  const summary = source.noRecord ? `No record: ${known}` : caveat + counts;
  const where = printable(instance ?? config.namespace);
  // Sorting is stable, so each queue's jobs stay oldest first.
  const byQueue = waiting.toSorted((a, b) =>
    a.queue === b.queue ? 0 : b.queue === null || (a.queue !== null && a.queue < b.queue) ? -1 : 1,
  );
  const jobs = line ? [...running, ...waiting] : byQueue;
  const [own] = line ? (line.kind === 'queue' ? queues : limits) : [];
  const times = [own && lineTimesText(own, now), pause && pauseText(pause), ...(pause?.caveats ?? [])].filter(
    Boolean,
  ) as string[];
  const noLine = queues.length + limits.length === 0 ? ['No queue to show.'] : [];
  return [
    paragraph(screen, `${summary} in ${where}, at ${now}`),
    attention.flatMap((item) => attentionLines(screen, item, status, brief)),
    queues.length > 0 ? lineTable(screen, 'QUEUE', queues, status) : noLine,
    limitLines(screen, status),
    leaseLines(screen, status),
    plankLines(screen, status),
    times.flatMap((text) => paragraph(screen, text)),
    jobs.length > 0
      ? jobTable(screen, jobs, now)
      : [status.past && source.partial ? 'No job is on record as waiting then.' : 'Nothing is waiting.'],
  ]
    .filter((section) => section.length > 0)
    .flatMap((section, index) => (index === 0 ? section : ['', ...section]));
}
