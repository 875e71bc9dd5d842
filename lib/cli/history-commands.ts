import { type Command, InvalidArgumentError, Option } from 'commander';
import { PERIOD_HELP, type TimeSpec, parseDayOrTime } from '@/lib/api/parse-time';
import { REPORT_GROUPS } from '@/lib/api/reports';
import type { ChangesFlags } from './changes-command';
import { configFileFlags, flag, onlyOnce, outputFlag, wholeNumber } from './flags';
import type { ImportFlags } from './import-command';
import type { ReportFlags } from './report-command';

interface Registry {
  readonly add: (usage: string, summary: string, options: Option[], help: string) => Command;
  readonly examples: (...lines: string[]) => string;
  /** The flags that say which Prow to read. */
  readonly reading: () => Option[];
}

const offsetFlag = (): Option =>
  flag('--offset <n>', 'how many rows to skip', wholeNumber(0, 1e9)).default(0);

const pagingFlags = (): Option[] => [
  flag('--limit <n>', 'how many rows to print', wholeNumber(0, 1_000_000)).default(100),
  offsetFlag(),
];

function dayOrTime(text: string): TimeSpec {
  const time = parseDayOrTime(text);
  if (!time) throw new InvalidArgumentError(`Expected ${PERIOD_HELP}.`);
  return time;
}

const reportFlags = (): Option[] => [
  flag('--since <time>', "the period's start: a day in UTC, a time, or an age (default: 30d)", dayOrTime),
  flag('--until <time>', "the period's end, which it leaves out (default: now)", dayOrTime),
  onlyOnce(new Option('--by <key>', 'what to group by').choices(REPORT_GROUPS)).default('queue'),
  flag('--queue <name>', "count only this queue's jobs"),
  flag(
    '--limit <n>',
    'how many rows to print (default: 100 as text, and otherwise all)',
    wholeNumber(0, 1_000_000),
  ),
  offsetFlag(),
];

/** The commands about the past. */
export function addHistoryCommands({ add, examples, reading }: Registry): void {
  add(
    'changes [queue]',
    'list who changed a capacity, when and why',
    [
      flag('--global', 'list the changes of plank.max_concurrency instead'),
      ...pagingFlags(),
      outputFlag(),
      ...reading(),
    ],
    examples('berth changes gpu --from-deck https://prow.example.org', 'berth changes --history berth.db'),
  ).action(async (queue: string | undefined, given: ChangesFlags) =>
    (await import('./changes-command')).runChanges(queue, given),
  );

  add(
    'report',
    'say what waiting cost in a period, and who used the slots',
    [...reportFlags(), outputFlag('csv'), ...reading()],
    examples(
      'berth report --since 7d --by repo --from-deck https://prow.example.org',
      'berth report --since 2026-11-01 --until 2026-12-01 --by job --history berth.db -o csv',
    ),
  ).action(async (given: ReportFlags) => (await import('./report-command')).runReport(given));

  add(
    'import [paths...]',
    'add saved ProwJobs, or capacity changes from git, to a history',
    [
      flag('--history <where>', 'a SQLite file or a postgres:// URL (required)'),
      flag('--from-git', "in place of paths, read the git history of Prow's config"),
      outputFlag(),
      ...configFileFlags(),
    ],
    '\nA path is a saved list, a single ProwJob, - for stdin, or a folder with\nprowjob.json files under it.\n' +
      examples(
        'berth import lists/*.json bucket/logs --history berth.db',
        'berth import --from-git --config-path config/prow/config.yaml --history berth.db',
      ),
  ).action(async (paths: string[], given: ImportFlags) => {
    process.exitCode = await (await import('./import-command')).runImport(paths, given);
  });
}
