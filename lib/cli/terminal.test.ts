import { createColors } from 'picocolors';
import stringWidth from 'string-width';
import { expect, it } from 'vitest';
import { cutMiddle, jsonPieces, jsonText, paragraph, table } from './terminal';

const screen = (width) => ({ width, colors: createColors(false) });
const columns = [
  { title: 'JOB', text: (row) => row, least: 12 },
  { title: 'REASON', text: () => 'queue-full' },
  { title: 'STARTS', text: () => 'in 20–45 min', optional: true },
];
const names = [`pull-${'long-'.repeat(25)}serial`, '負荷試験'.repeat(20)];

it.each([20, 30, 45, 80])('fits a table to %i columns', (width) => {
  expect(
    Math.max(...table(screen(width), columns, names).map((line) => stringWidth(line))),
  ).toBeLessThanOrEqual(width);
});

it('cuts names, not reasons', () => {
  expect(table(screen(20), columns, names)[1]).toBe('pu…erial  queue-full');
});

it('cuts nothing for a pipe', () => {
  expect(table(screen(Infinity), columns, names)[1]).toContain(names[0]);
});

it('keeps the end of a name, where jobs differ', () => {
  expect(cutMiddle(names[0], 20)).toBe('pull-l…g-long-serial');
});

it('lets no control character through', () => {
  const hostile = 'a\x1b[2J\x9b\x07b\r\nc\u202e';
  expect(table(screen(80), columns.slice(0, 1), [hostile])[1]).toBe('a[2Jb c');
  expect(paragraph(screen(80), hostile)).toEqual(['a[2Jb c']);
  expect(jsonText(hostile)).toMatch(/^[ -~]+$/);
  expect(JSON.parse(jsonText(hostile))).toBe(hostile);
});

it.each([0, 1, 50, 51, 120])('writes the same JSON in pieces, with %d rows', (length) => {
  const rows = Array.from({ length }, (_, at) => ({ at, pulls: [{ title: 'a\u202e"\n]' }] }));
  for (const answer of [{}, { rows }, { absent: undefined, first: { rows }, rows, last: null }])
    expect([...jsonPieces(answer)].join('')).toBe(jsonText(answer, 2));
});
