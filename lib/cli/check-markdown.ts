import { changeText, commonNotes } from '@/lib/check/change-text';
import type { CheckReport, CheckedQueue, Finding } from '@/lib/check/report';
import { isVisible } from '@/lib/domain/visibility';
import { capitalised, count, printable } from '@/lib/domain/words';
import { changeNotes } from './check-notes';
import { placeOf, summary } from './check-output';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const LONGEST_TEXT = 2000;

/** These private characters stand for a name's own backticks and spaces while prose is split into words. */
const [BACKTICK, SPACE] = ['\ue000', '\ue001'];

/** Nothing in a code span is markup, a link, a mention or a reference. */
function code(text: string): string {
  const clean = printable(text.replaceAll(BACKTICK, '`').replaceAll(SPACE, ' ')).slice(0, LONGEST_TEXT);
  const longestRun = (clean.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const [fence, space] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return `${fence}${space}${clean || ' '}${space}${fence}`;
}

/** A word, a number, a date or a time. GitHub makes links of `GH-1` and of what looks like a commit. */
const PLAIN_WORD = /^(?!gh-|[\da-f]{7})([a-z\d']+|\d+([,.:-]\d+)+|→)$/i;

/** Makes one word of each name, wherever it stands on its own. */
const withWholeNames = (prose: string, names: readonly string[]): string =>
  names.reduce(
    (result, name) =>
      result.replaceAll(name, (_, at: number) => {
        const around = `${result[at - 1] ?? ' '}${result[at + name.length] ?? ' '}`;
        return /^[ (][ ).,:;`]$/.test(around) ? name.replaceAll('`', BACKTICK).replaceAll(' ', SPACE) : name;
      }),
    prose,
  );

/** Prose stays prose, and each word that could be anything else becomes code. */
const text = (prose: string, names: readonly string[] = []): string =>
  withWholeNames(printable(prose).slice(0, LONGEST_TEXT), names).replace(
    /`([^`]+)`(?=[\s.,]|$)[.,]?|\S+/g,
    (token, quoted?: string) => {
      if (quoted !== undefined) return code(quoted) + token.slice(quoted.length + 2);
      const [, open = '', word = '', close = ''] = /^(\(?)(.+?)([).,:;?]*)$/.exec(token) ?? [];
      return PLAIN_WORD.test(word) ? token : open + code(word) + close;
    },
  );

/** The names of a queue and its jobs that would not pass for one word, the longest first. */
const awkwardNames = ({ name, members }: CheckedQueue): string[] =>
  [...new Set([name, ...members.map((member) => member.name)].map(printable))]
    .filter((one) => /[` ]/.test(one))
    .sort((a, b) => b.length - a.length);

/** The check has already marked as hidden whatever is in a hidden repository. */
const isPublic = ({ about }: Finding): boolean =>
  about.every((subject) => isVisible(subject, { kind: 'public' }, new Set()));

function findingItem(finding: Finding, names: readonly string[] = []): string {
  const { severity, message, fix } = finding;
  const place = finding.file === null ? '' : ` at ${code(placeOf(finding))}`;
  return `- **${capitalised(severity)}** ${code(finding.code)}${place}: ${text(message, names)}\n  - Fix: ${text(fix, names)}`;
}

/** No line begins with a name, so none can be taken for one of Prow's slash commands. */
export function asMarkdown(report: CheckReport): string {
  const { changes, findings } = report;
  const changeItems = changes.map((change) =>
    [
      `- **Queue ${code(change.queue)}** ${text(changeText(change).slice(change.queue.length + 1))}`,
      ...changeNotes(change).map((note) => `  - ${text(note)}`),
    ].join('\n'),
  );
  const names = new Map<string | null, string[]>(
    report.queues.map((queue) => [queue.name, awkwardNames(queue)]),
  );
  const shown = findings.filter(isPublic);
  const withheld = findings.length - shown.length;
  const findingItems = [
    ...(withheld > 0
      ? [
          `- ${count(withheld, 'finding')} may name hidden jobs, and ${withheld === 1 ? 'is' : 'are'} withheld. Run \`berth check\` to read them all.`,
        ]
      : []),
    ...shown.map((finding) => findingItem(finding, names.get(finding.queue))),
  ];
  const section = (title: string, items: readonly string[]): string[] =>
    items.length > 0 ? [`\n#### ${title}\n`, ...items] : [];
  const blocks = [
    '### Job queues\n',
    text(summary(report)),
    ...section('Changes', [...changeItems, ...commonNotes(changes).map((note) => `\n_${note}_`)]),
    ...section('Findings', findingItems),
  ];
  let length = 0;
  const kept = blocks.filter((block) => (length += block.length + 1) <= MAX_LENGTH);
  const cut =
    kept.length < blocks.length ? ['\nThe rest is too long for a comment. `berth check` prints it all.'] : [];
  return `${[...kept, ...cut].join('\n')}\n`;
}
