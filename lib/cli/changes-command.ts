import { capacityText, shortCommit } from '@/lib/api/change-text';
import type { ChangeList } from '@/lib/api/reports';
import type { Change } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { changesView } from '@/lib/views/changes';
import type { Flags } from './flags';
import { readPast } from './read-history';
import { type Column, type Screen, paragraph, printAnswer, table } from './terminal';

export interface ChangesFlags extends Flags {
  readonly global?: boolean;
  readonly limit: number;
  readonly offset: number;
}

const COLUMNS: readonly Column<Change>[] = [
  {
    title: 'WHEN (UTC)',
    text: ({ at, exact }) => `${exact ? '' : 'by '}${at.slice(0, 16).replace('T', ' ')}`,
  },
  { title: 'QUEUE', text: ({ queue }) => queue ?? 'plank.max_concurrency' },
  { title: 'FROM', text: ({ from }) => capacityText(from), right: true },
  {
    title: 'TO',
    text: ({ queue, to }) => (queue !== null && to === 0 ? '0, paused' : capacityText(to)),
    right: true,
  },
  { title: 'WHO', text: ({ author }) => author ?? '' },
  { title: 'COMMIT', text: ({ commit }) => (commit ? shortCommit(commit) : ''), optional: true },
  { title: 'WHY', text: ({ message }) => message ?? '' },
];

function changeLines(
  screen: Screen,
  { items, matched, offset, history }: ChangeList,
  queue?: string,
): string[] {
  if (matched === 0) {
    const how =
      history.state === 'off'
        ? 'There is no history to read: berth serve keeps one, and --history names it.'
        : 'berth import --from-git adds the changes from before Berth was watching.';
    return paragraph(screen, `No change${queue === undefined ? '' : ` of "${queue}"`} is on record. ${how}`);
  }
  const more = matched - offset - items.length;
  return [
    ...table(screen, COLUMNS, items),
    ...(more > 0
      ? paragraph(screen, `${count(more, 'older change')}: add --offset ${offset + items.length}.`)
      : []),
  ];
}

export async function runChanges(queue: string | undefined, flags: ChangesFlags): Promise<void> {
  const { global, limit, offset, output } = flags;
  const answer = await changesView(await readPast(flags), {
    queue,
    of: global ? 'global' : 'queues',
    limit,
    offset,
  });
  printAnswer(answer, output, answer, (screen) => changeLines(screen, answer, queue));
}
