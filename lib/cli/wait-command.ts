import { setTimeout as delay } from 'node:timers/promises';
import type { WaitGoal } from '@/lib/api/wait';
import { DAY, SECOND, formatDuration } from '@/lib/domain/time';
import { printable } from '@/lib/domain/words';
import type { Instance } from '@/lib/instance/instance';
import { resolveOrRecall } from '@/lib/views/parts/recall';
import { type WaitProgress, type WaitTarget, waitTarget } from '@/lib/views/wait';
import { progressWithStored } from '@/lib/views/wait-stored';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import type { Flags } from './flags';
import { readyInstance } from './open-instance';
import {
  CLEAR_LINE,
  cutMiddle,
  isTerminal,
  noticeLines,
  paragraph,
  printAnswer,
  screenOf,
  textOf,
} from './terminal';

const EXIT_CODES = { reached: 0, impossible: 1, pending: 3 };
/** Even `--timeout 0s`, which asks for one look, leaves this long to read the jobs. */
const SHORTEST_LOAD_MS = 30 * SECOND;
const REDRAW_MS = SECOND;
/** A push aborts a run and then creates the next. Through Deck, the two can come a poll apart. */
const REPLACEMENT_WAIT_MS = { kubernetes: 15 * SECOND, demo: 15 * SECOND, deck: 45 * SECOND, file: 0 };
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

/** Resolves at the next change, or after `ms`. */
function nextChange(instance: Instance, ms: number): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      unsubscribe();
      resolve();
    };
    const timer = setTimeout(done, ms);
    const unsubscribe = instance.subscribe(done);
  });
}

/** Keeps one line up to date on a terminal. Anywhere else it tells only of new doubts about the data. */
function progressPrinter(startedAt: number): (progress: WaitProgress) => void {
  const { stderr } = process;
  let notices = '';
  let frame = 0;
  return (progress) => {
    const screen = screenOf(stderr);
    const live = isTerminal(stderr);
    // A notice of stale data gives its age, which alone is no news.
    const doubts = JSON.stringify([
      progress.source.stale,
      progress.source.partial,
      progress.config,
      progress.warnings,
    ]);
    if (doubts !== notices) stderr.write((live ? CLEAR_LINE : '') + textOf(noticeLines(screen, progress)));
    notices = doubts;
    if (!live) return;
    const line = `${SPINNER[frame++ % SPINNER.length]} ${formatDuration(performance.now() - startedAt)} ${progress.message}`;
    stderr.write(CLEAR_LINE + cutMiddle(printable(line), screen.width - 1));
  };
}

async function follow(
  instance: Instance,
  target: WaitTarget,
  goal: WaitGoal,
  deadline: number,
): Promise<WaitProgress> {
  const { kind, clockHeld } = instance.identity();
  const print = progressPrinter(performance.now());
  let settledAt: number | null = null;
  for (;;) {
    const snapshot = await instance.snapshot();
    const progress = await progressWithStored(() => new VisibleProw(snapshot), target, goal);
    const now = performance.now();
    settledAt = progress.outcome === 'pending' ? null : (settledAt ?? now);
    const graceMs = progress.unlessReplaced && !clockHeld ? REPLACEMENT_WAIT_MS[kind] : 0;
    if (settledAt !== null && (now - settledAt >= graceMs || now >= deadline)) return progress;
    if (clockHeld) {
      const cause = kind === 'file' ? 'A saved list never changes' : 'The clock is held by --at';
      return {
        ...progress,
        outcome: 'impossible',
        message: `${progress.message} ${cause}, so waiting cannot help.`,
      };
    }
    if (now >= deadline) return { ...progress, message: `Timed out. ${progress.message}` };
    print(
      settledAt === null
        ? progress
        : { ...progress, message: 'A run was aborted. Waiting for its replacement.' },
    );
    await nextChange(instance, Math.min(REDRAW_MS, deadline - now));
  }
}

/** Blocks until the REF's jobs have got as far as asked, and gives the exit code. */
export async function runWait(ref: string, flags: Flags): Promise<number> {
  const deadline = performance.now() + (flags.timeout ?? Infinity);
  const goal = flags.for ?? 'start';
  // Node's timers overflow after 24 days, and no source takes a day to load.
  const gaveUp = delay(Math.min(DAY, Math.max(SHORTEST_LOAD_MS, flags.timeout ?? DAY)), null, { ref: false });
  const instance = await Promise.race([readyInstance(flags), gaveUp]);
  if (!instance) {
    process.stderr.write('berth: Timed out before Berth had a full view of the jobs.\n');
    return EXIT_CODES.pending;
  }
  const prow = new VisibleProw(await instance.snapshot());
  if (goal !== 'idle') await resolveOrRecall(prow, ref);
  const target = waitTarget(prow, ref, goal);
  const progress = await follow(instance, target, goal, deadline);
  if (isTerminal(process.stderr)) process.stderr.write(CLEAR_LINE);
  printAnswer(progress, flags.output, { ...progress, unlessReplaced: undefined }, (screen) =>
    paragraph(screen, progress.message),
  );
  return EXIT_CODES[progress.outcome];
}
