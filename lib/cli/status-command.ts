import { setTimeout as delay } from 'node:timers/promises';
import type { Attention, Status } from '@/lib/api/answers';
import { between, nextStartText, placeName, slotsInUse } from '@/lib/api/format';
import type { QueueRow } from '@/lib/api/rows';
import { statusView } from '@/lib/views/status';
import { printable } from '@/lib/domain/words';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import type { Flags } from './flags';
import { jobTable } from './job-table';
import { readyInstance, readOnce } from './open-instance';
import {
  type Column,
  type Screen,
  demoLines,
  jsonText,
  noticeLines,
  paragraph,
  printAnswer,
  screenOf,
  table,
  textOf,
} from './terminal';
import { untilSignal } from './until-signal';

const NARROW = 60;
const REDRAW_MS = 1000;
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

function attentionLines(
  screen: Screen,
  { severity, title, cause, fix, comment, place }: Attention,
  brief: boolean,
): string[] {
  const { red, yellow, dim, bold } = screen.colors;
  const paint = { error: red, warning: yellow, info: dim }[severity];
  const headline = paragraph(screen, title, paint('! '), bold);
  if (brief) return headline;
  return [
    ...headline,
    ...paragraph(screen, `${cause} ${fix}`, '  '),
    ...(comment ? paragraph(screen, `The config says: ${comment}`, '  ') : []),
    ...(place ? paragraph(screen, place.url ?? placeName(place), '  ', dim) : []),
  ];
}

function queueTable(screen: Screen, { queues, now }: Status): string[] {
  const { red, yellow, green, dim } = screen.colors;
  const paints = {
    unknown: dim,
    undefined: red,
    paused: red,
    'over-capacity': red,
    full: yellow,
    open: green,
    unlimited: green,
  };
  const columns: Column<QueueRow>[] = [
    { title: 'QUEUE', text: ({ name }) => name, least: 16 },
    { title: 'STATE', text: ({ state }) => state, paint: ({ state }) => paints[state] },
    {
      title: 'SLOTS',
      text: (queue) =>
        screen.width < NARROW
          ? slotsInUse(queue).replace(/ running( of )?/, (_, of) => (of ? '/' : ''))
          : slotsInUse(queue) +
            (queue.capacityNotInForce === null ? '' : ` (${queue.capacityNotInForce} not in force)`),
    },
    { title: 'WAITING', text: ({ waiting }) => String(waiting), right: true },
    {
      title: 'OLDEST',
      text: ({ oldestWaitingSince: since }) => (since ? between(since, now) : '–'),
      right: true,
      optional: true,
    },
    { title: 'NEXT START', text: (queue) => nextStartText(queue, now) ?? '–', optional: true },
  ];
  return queues.length > 0 ? table(screen, columns, queues) : ['No queue to show.'];
}

function statusLines(
  screen: Screen,
  prow: VisibleProw,
  status: Status,
  queue: string | undefined,
  brief = false,
): string[] {
  const { now, global, running, waiting, config, source, attention } = status;
  // The notes go to stderr, and a count must not travel without its caveat.
  const caveat = source.stale ? 'Stale data: ' : source.partial ? 'Partial view: ' : '';
  const limit = global.limit > 0 ? ` of ${global.limit}` : '';
  // Sorting is stable, so each queue's jobs stay oldest first.
  const byQueue = waiting.toSorted((a, b) =>
    a.queue === b.queue ? 0 : b.queue === null || (a.queue !== null && a.queue < b.queue) ? -1 : 1,
  );
  const jobs = queue === undefined ? byQueue : [...running, ...waiting];
  return [
    paragraph(
      screen,
      `${caveat}${global.running} running${limit} and ${prow.totals.waiting} waiting in ${printable(config.namespace)}, at ${now}`,
    ),
    attention.flatMap((item) => attentionLines(screen, item, brief)),
    queueTable(screen, status),
    jobs.length > 0 ? jobTable(screen, jobs, now) : ['Nothing is waiting.'],
  ]
    .filter((section) => section.length > 0)
    .flatMap((section, index) => (index === 0 ? section : ['', ...section]));
}

export async function runStatus(queue: string | undefined, flags: Flags): Promise<void> {
  if (flags.watch) return watchStatus(queue, flags);
  const prow = await readOnce(flags);
  const status = await statusView(prow, queue);
  printAnswer(status, flags.output, status, (screen) => statusLines(screen, prow, status, queue));
}

/** What a pipe needs to hear about: everything but the passing of time. */
const withoutTimes = ({ queues, running, waiting, source, config, warnings }: Status): string =>
  JSON.stringify([
    queues.map(({ name, capacity }) => [name, capacity]),
    running.map(({ id }) => id),
    waiting.map(({ id, reason, blockers }) => [id, reason, blockers]),
    [source.stale, source.error, config, warnings],
  ]);

async function watchStatus(queue: string | undefined, flags: Flags): Promise<void> {
  const instance = await readyInstance(flags);
  const { stdout } = process;
  let printed = '';
  let drawn = false;
  const draw = async (prow: VisibleProw): Promise<void> => {
    // An undefined queue goes when its last job does, and may come back.
    const gone = drawn && queue !== undefined && !prow.queue(queue);
    const status = gone
      ? { ...(await statusView(prow)), queues: [], running: [], waiting: [], attention: [] }
      : await statusView(prow, queue);
    drawn = true;
    const screen = screenOf(stdout);
    if (stdout.isTTY && flags.output === 'text') {
      const lines = [
        ...(status.source.kind === 'demo' ? demoLines(screen) : []),
        ...noticeLines(screen, status),
        ...statusLines(screen, prow, status, queue, true),
      ];
      const room = Math.max(2, (stdout.rows || 24) - 1);
      const shown =
        lines.length > room
          ? [...lines.slice(0, room - 1), `… ${lines.length - room + 1} more lines`]
          : lines;
      stdout.write(CLEAR_SCREEN + textOf(shown));
    } else if (withoutTimes(status) !== printed) {
      printed = withoutTimes(status);
      process.stderr.write(textOf(noticeLines(screenOf(process.stderr), status)));
      stdout.write(
        textOf(
          flags.output === 'json' ? [jsonText(status)] : [...statusLines(screen, prow, status, queue), ''],
        ),
      );
    }
  };
  const stopper = new AbortController();
  void untilSignal().then(() => stopper.abort());
  stdout.once('error', () => stopper.abort());
  while (!stopper.signal.aborted) {
    await draw(new VisibleProw(await instance.snapshot()));
    await delay(REDRAW_MS, null, { signal: stopper.signal }).catch(() => {});
  }
}
