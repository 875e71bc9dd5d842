import { capacityText } from '@/lib/api/change-text';
import { neverStartedText, percent, placeName, seconds } from '@/lib/api/format';
import type { ReplayFigures, ReplayPoint } from '@/lib/api/history';
import type { Edit } from '@/lib/api/plan';
import { stepsOf, unknownFileText } from '@/lib/api/plan-text';
import { printable } from '@/lib/domain/words';
import { type Column, type Screen, paragraph, table } from './terminal';

/** The replay as configured has no one capacity. */
type Row = ReplayFigures & { readonly capacity?: number };

interface Answer {
  readonly capacity: number | null;
  readonly currentCapacity: number | null;
  readonly asConfigured: ReplayFigures | null;
}

const capacityCell = ({ capacity }: Row): string =>
  capacity === undefined ? 'varied' : capacityText(capacity);

/** The waits at each capacity. The row of the answer's own is bold, and ends with `label`. */
export function curveTable(
  screen: Screen,
  points: readonly ReplayPoint[],
  { capacity: marked, currentCapacity, asConfigured }: Answer,
  label: string,
): string[] {
  const noteOf = ({ capacity }: Row): string =>
    [
      capacity === undefined && 'as configured',
      capacity === currentCapacity && 'now',
      capacity === marked && label,
    ]
      .filter(Boolean)
      .join(', ');
  const column = (title: string, text: (point: Row) => string, optional = false): Column<Row> => ({
    title,
    text,
    optional,
    right: title !== '',
    paint: (point) => (point.capacity === marked ? screen.colors.bold : String),
  });
  const columns = [
    column('CAPACITY', capacityCell),
    column('WAIT P50', ({ waitSeconds }) => seconds(waitSeconds.p50)),
    column('P90', ({ waitSeconds }) => seconds(waitSeconds.p90)),
    column('LONGEST', ({ waitSeconds }) => seconds(waitSeconds.max), true),
    column('UTILISATION', ({ utilisation }) => percent(utilisation), true),
    column('NOT STARTED', neverStartedText),
    column('', noteOf),
  ];
  return table(screen, columns, asConfigured ? [...points, asConfigured] : points);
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
