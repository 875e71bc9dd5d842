import { clearText, replayText, wouldStartText } from '@/lib/api/format';
import type { ReplayPoint, WhatIf } from '@/lib/api/history';
import { applyTextWithPlace, starterName } from '@/lib/api/what-if-text';
import { replayView } from '@/lib/views/replay';
import { whatIfView } from '@/lib/views/what-if';
import { SKIPPED_PERIODICS } from '@/lib/domain/estimate';
import { InputError } from '@/lib/domain/input-error';
import type { Flags } from './flags';
import { lineFrom } from './line-flag';
import { readOnce } from './open-instance';
import { caveatLines, curveTable, yamlLines } from './plan-output';
import { type Screen, paragraph, printAnswer } from './terminal';

const applyLines = (screen: Screen, answer: WhatIf): string[] =>
  answer.edits.flatMap((edit) => [
    '',
    ...paragraph(screen, `${applyTextWithPlace(edit, answer)}:`),
    ...yamlLines(edit.yaml, '  '),
  ]);

function replayLines(screen: Screen, answer: WhatIf): string[] {
  const { queue, job, capacity, currentCapacity, curve } = answer;
  const { bold, dim } = screen.colors;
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
    ...answer.wouldStart.flatMap((starter) => paragraph(screen, starterName(starter, answer), '  - ')),
    ...(answer.waiting > 0 ? paragraph(screen, clearText(answer)) : []),
    ...caveatLines(screen, answer.caveats),
    '',
    ...(answer.jobs > 0
      ? [
          ...curveTable(screen, points, answer, 'tried'),
          '',
          ...paragraph(screen, [replayText(answer), ...answer.notes, SKIPPED_PERIODICS].join(' '), '', dim),
        ]
      : ['No job has run here lately, so there is nothing to replay.']),
    ...(capacity === currentCapacity ? [] : applyLines(screen, answer)),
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
