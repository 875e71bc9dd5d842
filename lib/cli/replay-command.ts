import {
  clearText,
  jobName,
  neverStartedText,
  percent,
  placeName,
  replayText,
  seconds,
  wouldStartText,
} from '@/lib/api/format';
import type { ReplayPoint, WhatIf } from '@/lib/api/history';
import { replayView } from '@/lib/views/replay';
import { whatIfView } from '@/lib/views/what-if';
import { InputError } from '@/lib/domain/input-error';
import { printable } from '@/lib/domain/words';
import type { Flags } from './flags';
import { lineFrom } from './line-flag';
import { readOnce } from './open-instance';
import { type Column, type Screen, paragraph, printAnswer, table } from './terminal';

function replayLines(screen: Screen, answer: WhatIf): string[] {
  const { queue, job, capacity, currentCapacity, curve, definedAt } = answer;
  const { bold } = screen.colors;
  const noteOf = (point: ReplayPoint): string =>
    [point.capacity === currentCapacity && 'now', point.capacity === capacity && 'tried']
      .filter(Boolean)
      .join(', ');
  const column = (
    title: string,
    text: (point: ReplayPoint) => string,
    optional = false,
  ): Column<ReplayPoint> => ({
    title,
    text,
    optional,
    right: title !== '',
    paint: (point) => (point.capacity === capacity ? bold : String),
  });
  const columns = [
    column('CAPACITY', (point) => (point.capacity < 0 ? 'unlimited' : String(point.capacity))),
    column('WAIT P50', ({ waitSeconds }) => seconds(waitSeconds.p50)),
    column('P90', ({ waitSeconds }) => seconds(waitSeconds.p90)),
    column('LONGEST', ({ waitSeconds }) => seconds(waitSeconds.max), true),
    column('UTILISATION', ({ utilisation }) => percent(utilisation), true),
    column('NOT STARTED', neverStartedText),
    column('', noteOf),
  ];
  const rank = (point: ReplayPoint): number => (point.capacity < 0 ? Infinity : point.capacity);
  const points = [...curve.filter((point) => point.capacity !== capacity), answer].sort(
    (a, b) => rank(a) - rank(b),
  );
  return [
    ...paragraph(
      screen,
      `${queue ?? job} at ${job ? 'max_concurrency' : 'capacity'} ${job ? Math.max(0, capacity) : capacity} (now ${currentCapacity ?? 'undefined'})`,
      '',
      bold,
    ),
    ...paragraph(screen, wouldStartText(answer)),
    ...answer.wouldStart.flatMap((starter) => paragraph(screen, jobName(starter), '  - ')),
    ...(answer.waiting > 0 ? paragraph(screen, clearText(answer)) : []),
    ...answer.caveats.flatMap((caveat) => paragraph(screen, caveat, '', screen.colors.yellow)),
    '',
    ...paragraph(screen, replayText(answer)),
    ...table(screen, columns, points),
    '',
    ...paragraph(
      screen,
      definedAt
        ? `To apply it, edit ${placeName(definedAt)}:`
        : `To apply it, put this in ${job ? "the job's definition" : "Prow's config"}:`,
    ),
    ...answer.yaml
      .trimEnd()
      .split('\n')
      .map((line) => `  ${printable(line)}`),
  ];
}

export async function runReplay(queue: string | undefined, flags: Flags): Promise<void> {
  const line = lineFrom(queue, flags);
  if (!line) throw new InputError('Give a queue or --job NAME, as in: berth replay gpu --capacity 6');
  const { capacity, output } = flags;
  if (capacity === undefined)
    throw new InputError('--capacity is required, as in: berth replay gpu --capacity 6');
  const prow = await readOnce(flags);
  const answer = await whatIfView(prow, line, capacity);
  printAnswer(answer, output, await replayView(prow, line, capacity), (screen) =>
    replayLines(screen, answer),
  );
}
