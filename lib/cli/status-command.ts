import { setTimeout as delay } from 'node:timers/promises';
import type { Status } from '@/lib/api/answers';
import type { LineLink } from '@/lib/api/rows';
import { InputError } from '@/lib/domain/input-error';
import { pauseView } from '@/lib/views/pause';
import { statusView } from '@/lib/views/status';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import type { Flags } from './flags';
import { lineFrom } from './line-flag';
import { readOnce, readyInstance } from './open-instance';
import { type StatusReport, statusLines } from './status-text';
import { demoLines, jsonText, noticeLines, printAnswer, printLongJson, screenOf, textOf } from './terminal';
import { untilSignal } from './until-signal';

const REDRAW_MS = 1000;
const CLEAR_SCREEN = '\x1b[H\x1b[2J';

export async function runStatus(queue: string | undefined, flags: Flags): Promise<void> {
  const line = lineFrom(queue, flags);
  const { maintenance } = flags;
  if (maintenance && (!line || flags.watch))
    throw new InputError('--maintenance takes one queue or --job, and cannot be watched.');
  if (flags.watch) return watchStatus(line, flags);
  const prow = await readOnce(flags);
  const status = await statusView(prow, line);
  const pause = line && maintenance && (await pauseView(prow, line, maintenance));
  if (flags.output === 'json') return printLongJson(status, { ...status, pause });
  const report = { status, waitingTotal: prow.totals.waiting, line, pause };
  printAnswer(status, flags.output, status, (screen) => statusLines(screen, report));
}

/** What a pipe needs to hear about: everything but the passing of time. */
const withoutTimes = ({
  queues,
  running,
  waiting,
  plank,
  source,
  config,
  warnings,
  attention,
}: Status): string =>
  JSON.stringify([
    queues.map(({ name, capacity, leases }) => [name, capacity, leases]),
    running.map(({ id, pod }) => [id, pod?.state]),
    waiting.map(({ id, reason, blockers }) => [id, reason, blockers]),
    attention.map(({ key }) => key).sort(),
    [source.stale, source.error !== null, config, warnings, plank.alive === false],
  ]);

function redraw(report: StatusReport): void {
  const { stdout } = process;
  const screen = screenOf(stdout);
  const lines = [
    ...(report.status.source.kind === 'demo' ? demoLines(screen) : []),
    ...noticeLines(screen, report.status),
    ...statusLines(screen, report, true),
  ];
  const room = Math.max(2, (stdout.rows || 24) - 1);
  const shown =
    lines.length > room ? [...lines.slice(0, room - 1), `… ${lines.length - room + 1} more lines`] : lines;
  stdout.write(CLEAR_SCREEN + textOf(shown));
}

/** An undefined queue goes when its last job does, as may a job's limit, and either may come back. */
async function statusOrNothing(prow: VisibleProw, line: LineLink | undefined): Promise<Status> {
  const gone = line && !(line.kind === 'queue' ? prow.queue(line.name) : prow.jobLimit(line.name));
  if (!gone) return statusView(prow, line);
  return { ...(await statusView(prow)), queues: [], limits: [], running: [], waiting: [], attention: [] };
}

async function watchStatus(line: LineLink | undefined, flags: Flags): Promise<void> {
  const instance = await readyInstance(flags);
  const { stdout, stderr } = process;
  const stopper = new AbortController();
  void untilSignal().then(() => stopper.abort());
  stdout.once('error', () => stopper.abort());
  let printed = '';
  for (let view = statusView; !stopper.signal.aborted; view = statusOrNothing) {
    const prow = new VisibleProw(await instance.snapshot());
    const status = await view(prow, line);
    const report = { status, waitingTotal: prow.totals.waiting, line, pause: undefined };
    if (stdout.isTTY && flags.output === 'text') {
      redraw(report);
    } else if (withoutTimes(status) !== printed) {
      printed = withoutTimes(status);
      stderr.write(textOf(noticeLines(screenOf(stderr), status)));
      stdout.write(
        textOf(flags.output === 'json' ? [jsonText(status)] : [...statusLines(screenOf(stdout), report), '']),
      );
    }
    await delay(REDRAW_MS, null, { signal: stopper.signal }).catch(() => {});
  }
}
