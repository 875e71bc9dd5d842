import { changeText, commonNotes, notesOn } from '@/lib/check/change-text';
import type { CheckReport, Finding } from '@/lib/check/report';
import { capitalised, printable } from '@/lib/domain/words';
import { placeOf, summary } from './check-output';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const LONGEST_TEXT = 2000;

/** Nothing in a code span is markup, a link, a mention or a reference. */
function code(text: string): string {
  const clean = printable(text).slice(0, LONGEST_TEXT);
  const longestRun = (clean.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, space] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return `${fence}${space}${clean || ' '}${space}${fence}`;
}

/** A word, a number, a date or a time. GitHub makes links of `GH-1` and of what looks like a commit. */
const PLAIN_WORD = /^(?!gh-|[\da-f]{7})([a-z\d']+|\d+([,.:-]\d+)+|→)$/i;

/** Prose stays prose, and each word that could be anything else becomes code. */
const text = (prose: string): string =>
  printable(prose)
    .slice(0, LONGEST_TEXT)
    .replace(/`([^`]+)`(?=[\s.,]|$)[.,]?|\S+/g, (token, quoted?: string) => {
      if (quoted !== undefined) return code(quoted) + token.slice(quoted.length + 2);
      const [, open = '', word = '', close = ''] = /^(\(?)(.+?)([).,:;?]*)$/.exec(token) ?? [];
      return PLAIN_WORD.test(word) ? token : open + code(word) + close;
    });

function findingItem(finding: Finding): string {
  const { severity, message, fix } = finding;
  const place = finding.file === null ? '' : ` at ${code(placeOf(finding))}`;
  return `- **${capitalised(severity)}** ${code(finding.code)}${place}: ${text(message)}\n  - Fix: ${text(fix)}`;
}

/** No line begins with a name, so none can be taken for one of Prow's slash commands. */
export function asMarkdown(report: CheckReport): string {
  const { changes, findings } = report;
  const changeItems = changes.map((change) =>
    [
      `- **Queue ${code(change.queue)}** ${text(changeText(change).slice(change.queue.length + 1))}`,
      ...notesOn(change).map((note) => `  - ${text(note)}`),
    ].join('\n'),
  );
  const section = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`\n#### ${title}\n`, ...items] : [];
  const blocks = [
    '### Job queues\n',
    text(summary(report)),
    ...section('Changes', [...changeItems, ...commonNotes(changes).map((note) => `\n_${note}_`)]),
    ...section('Findings', findings.map(findingItem)),
  ];
  let length = 0;
  const kept = blocks.filter((block) => (length += block.length + 1) <= MAX_LENGTH);
  const cut =
    kept.length < blocks.length ? ['\nThe rest is too long for a comment. `berth check` prints it all.'] : [];
  return `${[...kept, ...cut].join('\n')}\n`;
}
