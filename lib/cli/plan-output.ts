import { neverStartedText, percent, placeName, seconds } from '@/lib/api/format';
import type { ReplayPoint } from '@/lib/api/history';
import type { Edit } from '@/lib/api/plan';
import { stepsOf, unknownFileText } from '@/lib/api/plan-text';
import { printable } from '@/lib/domain/words';
import { type Column, type Screen, paragraph, table } from './terminal';

/** The waits at each capacity. The row of the answer's own is bold, and ends with `label`. */
export function curveTable(
  screen: Screen,
  points: readonly ReplayPoint[],
  { capacity: marked, currentCapacity }: { capacity: number | null; currentCapacity: number | null },
  label: string,
): string[] {
  const noteOf = ({ capacity }: ReplayPoint): string =>
    [capacity === currentCapacity && 'now', capacity === marked && label].filter(Boolean).join(', ');
  const column = (
    title: string,
    text: (point: ReplayPoint) => string,
    optional = false,
  ): Column<ReplayPoint> => ({
    title,
    text,
    optional,
    right: title !== '',
    paint: (point) => (point.capacity === marked ? screen.colors.bold : String),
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
  return table(screen, columns, points);
}

export const yamlLines = (yaml: string, indent: string): string[] =>
  yaml
    .trimEnd()
    .split('\n')
    .map((line) => indent + printable(line));

export const caveatLines = (screen: Screen, caveats: readonly string[]): string[] =>
  caveats.flatMap((caveat) => paragraph(screen, caveat, '', screen.colors.yellow));

export function editLines(screen: Screen, edits: readonly Edit[]): string[] {
  const steps = stepsOf(edits);
  return steps.flatMap(({ title, edits: ofStep }, index) => [
    '',
    ...paragraph(screen, `${title}:`, steps.length > 1 ? `${index + 1}. ` : '', screen.colors.bold),
    ...ofStep.flatMap((edit) => [
      `  ${printable(edit.definedAt ? placeName(edit.definedAt) : (edit.file ?? unknownFileText(edit)))}`,
      ...yamlLines(edit.yaml, '    '),
    ]),
  ]);
}
