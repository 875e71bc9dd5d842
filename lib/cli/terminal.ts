import { createColors } from 'picocolors';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';
import { noticesOf } from '@/lib/api/notices';
import type { Context } from '@/lib/api/rows';
import { chunksOf } from '@/lib/domain/collections';
import { printable } from '@/lib/domain/words';

export type Paint = (text: string) => string;

/** Where text goes. A pipe has no width, so nothing is cut or wrapped for it. */
export interface Screen {
  readonly width: number;
  readonly colors: ReturnType<typeof createColors>;
}

export function screenOf(stream: NodeJS.WriteStream): Screen {
  const { NO_COLOR, TERM } = process.env;
  return {
    width: stream.isTTY ? stream.columns || 80 : Infinity,
    colors: createColors(Boolean(stream.isTTY) && !NO_COLOR && TERM !== 'dumb'),
  };
}

export const CLEAR_LINE = '\r\x1b[K';

/** Whether a line on the stream can be drawn again in place. */
export const isTerminal = (stream: NodeJS.WriteStream): boolean =>
  stream.isTTY === true && process.env.TERM !== 'dumb';

const PLAIN: Paint = (text) => text;

/** Wraps text to the screen. Each line after the first is indented as far as `lead` reaches. */
export function paragraph({ width }: Screen, text: string, lead = '', paint: Paint = PLAIN): string[] {
  const indent = stringWidth(lead);
  const clean = printable(text);
  const lines =
    width === Infinity ? [clean] : wrapAnsi(clean, Math.max(10, width - indent), { hard: true }).split('\n');
  return lines.map((line, index) => (index === 0 ? lead : ' '.repeat(indent)) + paint(line));
}

/** Job names differ at the end, so the middle goes. */
export function cutMiddle(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const take = (characters: string[], room: number): string[] => {
    let used = 0;
    return characters.filter((character) => (used += stringWidth(character)) <= room);
  };
  const head = take([...text], Math.floor((width - 1) / 3)).join('');
  const tail = take([...text].reverse(), width - 1 - stringWidth(head)).reverse();
  return `${head}…${tail.join('')}`;
}

export interface Column<Row> {
  readonly title: string;
  readonly text: (row: Row) => string;
  readonly paint?: (row: Row) => Paint;
  readonly right?: boolean;
  /** How narrow it may be cut. By default it is never cut. */
  readonly least?: number;
  /** Left out if the table still does not fit. */
  readonly optional?: boolean;
}

const GAP = 2;
const NARROWEST = 4;

function fit<Row>(columns: readonly Column<Row>[], natural: readonly number[], room: number): number[] {
  const widths = columns.map(({ least = Infinity }, index) => Math.min(least, natural[index] ?? 0));
  const spare = (): number => room + GAP - widths.reduce((sum, width) => sum + (width && width + GAP), 0);
  for (let index = columns.length - 1; index >= 0 && spare() < 0; index--) {
    if (columns[index]?.optional) widths[index] = 0;
  }
  // Names give way before anything that would mean something else once cut.
  for (const cuttable of [columns.map(({ least }) => least !== undefined), columns.map(() => true)]) {
    const widest = (): number => Math.max(...widths.filter((_, index) => cuttable[index]));
    while (spare() < 0 && widest() > NARROWEST) {
      widths[widths.findIndex((width, index) => cuttable[index] && width === widest())] = widest() - 1;
    }
  }
  for (let grew = true; grew;) {
    grew = false;
    widths.forEach((width, index) => {
      if (width === 0 || width >= (natural[index] ?? 0) || spare() <= 0) return;
      widths[index] = width + 1;
      grew = true;
    });
  }
  return widths;
}

export function table<Row>(screen: Screen, columns: readonly Column<Row>[], rows: readonly Row[]): string[] {
  const cells = rows.map((row) => columns.map(({ text }) => printable(text(row))));
  const natural = columns.map(({ title }, index) =>
    cells.reduce((widest, texts) => Math.max(widest, stringWidth(texts[index] ?? '')), title.length),
  );
  const widths = screen.width === Infinity ? natural : fit(columns, natural, screen.width);
  const line = (texts: readonly string[], paintOf: (column: Column<Row>) => Paint): string =>
    columns
      .flatMap((column, index) => {
        const width = widths[index] ?? 0;
        if (width === 0) return [];
        const text = cutMiddle(texts[index] ?? '', width);
        const padding = ' '.repeat(width - stringWidth(text));
        return column.right ? padding + paintOf(column)(text) : paintOf(column)(text) + padding;
      })
      .join(' '.repeat(GAP))
      .trimEnd();
  return [
    line(
      columns.map(({ title }) => title),
      () => screen.colors.dim,
    ),
    ...rows.map((row, index) => line(cells[index] ?? [], ({ paint }) => paint?.(row) ?? PLAIN)),
  ];
}

export const noteLines = (screen: Screen, text: string): string[] =>
  paragraph(screen, text, screen.colors.yellow('note: '));

export const demoLines = (screen: Screen): string[] =>
  noteLines(screen, 'This is the demo, a simulated Prow. See --help to read your own.');

export const noticeLines = (screen: Screen, context: Context): string[] =>
  noticesOf(context).flatMap(({ title, detail }) => noteLines(screen, `${title} ${detail}`.trim()));

/** JSON escapes most control characters, but not those that some terminals also obey. */
export const jsonText = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replace(
    /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

const ROWS_PER_PIECE = 50;

/** The text of `jsonText(answer, 2)` in pieces, so that a long answer is never held whole. */
export function* jsonPieces(answer: object): Generator<string> {
  const entries = Object.entries(answer).filter(([, value]) => value !== undefined);
  const entryText = (key: string, value: unknown): string =>
    jsonText({ [key]: value }, 2).slice('{'.length, -'\n}'.length);
  for (const [index, [key, value]] of entries.entries()) {
    yield index === 0 ? '{' : ',';
    if (!Array.isArray(value) || value.length === 0) {
      yield entryText(key, value);
      continue;
    }
    const [opening, closing] = [`\n  ${jsonText(key)}: [`, '\n  ]'];
    for (const [at, rows] of chunksOf(value, ROWS_PER_PIECE).entries()) {
      yield at === 0 ? opening : ',';
      yield entryText(key, rows).slice(opening.length, -closing.length);
    }
    yield closing;
  }
  yield entries.length === 0 ? '{}' : '\n}';
}

export const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** Prints an answer to stdout, and what to know before trusting it to stderr. */
export function printAnswer(
  context: Context,
  output: string,
  answer: unknown,
  lines: (screen: Screen) => string[],
): void {
  process.stderr.write(textOf(noticeLines(screenOf(process.stderr), context)));
  process.stdout.write(textOf(output === 'json' ? [jsonText(answer, 2)] : lines(screenOf(process.stdout))));
}

/** As `printAnswer` prints JSON, but no faster than it is read. */
export async function printLongJson(context: Context, answer: object): Promise<void> {
  process.stderr.write(textOf(noticeLines(screenOf(process.stderr), context)));
  for (const piece of jsonPieces(answer)) {
    const failure = await new Promise((resolve) => process.stdout.write(piece, resolve));
    if (failure) return;
  }
  process.stdout.write('\n');
}
