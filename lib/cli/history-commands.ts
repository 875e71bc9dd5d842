import type { Command, Option } from 'commander';
import type { ChangesFlags } from './changes-command';
import { flag, outputFlag, wholeNumber } from './flags';

interface Registry {
  readonly add: (usage: string, summary: string, options: Option[], help: string) => Command;
  readonly examples: (...lines: string[]) => string;
  /** The flags that say which Prow to read. */
  readonly reading: () => Option[];
}

const pagingFlags = (): Option[] => [
  flag('--limit <n>', 'how many rows to print', wholeNumber(0, 1_000_000)).default(100),
  flag('--offset <n>', 'how many rows to skip', wholeNumber(0, 1e9)).default(0),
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
}
