import { jobName, seconds } from '@/lib/api/format';
import { DEFAULT_SCHEDULE_HOURS, type DueRun, type Schedule, type Stagger } from '@/lib/api/plan';
import { InputError } from '@/lib/domain/input-error';
import { scheduleView } from '@/lib/views/schedule';
import { readOnce } from './open-instance';
import type { PlanFlags } from './plan-flags';
import { caveatLines, editLines } from './plan-output';
import { type Column, type Screen, paragraph, printAnswer, table } from './terminal';

/** More than any schedule has. */
const EVERY_RUN = 1_000_000;
const MOST_ROWS = 200;
const NARROWEST_NAME = 20;

const UTC_DAY = new Intl.DateTimeFormat('en-US', { weekday: 'short', timeZone: 'UTC' });
const dueText = (at: string): string =>
  `${UTC_DAY.format(new Date(at))} ${at.slice(5, 16).replace('T', ' ')}`;

function runTable(screen: Screen, { items, total, basis }: Schedule): string[] {
  const { red, yellow } = screen.colors;
  const waitText = ({ skipped, waitSeconds }: DueRun): string => {
    if (skipped) return 'skipped';
    return waitSeconds === null && basis !== null ? 'no slot' : seconds(waitSeconds);
  };
  const columns: Column<DueRun>[] = [
    { title: 'DUE (UTC)', text: ({ at }) => dueText(at) },
    { title: 'JOB', text: jobName, least: NARROWEST_NAME },
    {
      title: 'WAIT',
      text: waitText,
      right: true,
      paint: ({ skipped, waitSeconds }) => (skipped ? red : waitSeconds ? yellow : String),
    },
    {
      title: 'SLOT',
      text: ({ lane }) => (lane === null ? '–' : String(lane + 1)),
      right: true,
      optional: true,
    },
    { title: 'FINISHES', text: ({ end }) => (end === null ? '–' : dueText(end)), optional: true },
  ];
  return [
    '',
    ...table(screen, columns, items.slice(0, MOST_ROWS)),
    ...(total > MOST_ROWS ? [`And ${total - MOST_ROWS} more, which -o json lists.`] : []),
  ];
}

function staggerLines(screen: Screen, { summary, moves }: Stagger): string[] {
  const columns: Column<Stagger['moves'][number]>[] = [
    { title: 'JOB', text: ({ job }) => job, least: NARROWEST_NAME },
    { title: 'CRON', text: ({ from }) => from },
    { title: 'STAGGERED', text: ({ to }) => to },
  ];
  return ['', ...paragraph(screen, summary, '', screen.colors.bold), ...table(screen, columns, moves)];
}

function scheduleLines(screen: Screen, answer: Schedule): string[] {
  const { queue, capacity, headline, total, basis, stagger } = answer;
  return [
    ...paragraph(
      screen,
      capacity === null ? queue : `${queue}, ${capacity < 0 ? 'with no limit' : `at capacity ${capacity}`}`,
    ),
    ...paragraph(screen, `${headline}.`, '', screen.colors.bold),
    ...caveatLines(screen, answer.caveats),
    ...(total > 0 ? runTable(screen, answer) : []),
    ...(basis ? ['', ...paragraph(screen, basis, '', screen.colors.dim)] : []),
    ...(stagger ? staggerLines(screen, stagger) : []),
    ...editLines(screen, answer.edits),
  ];
}

export async function runSchedule(queue: string, flags: PlanFlags): Promise<void> {
  const { hours = DEFAULT_SCHEDULE_HOURS, capacity, output } = flags;
  const prow = await readOnce(flags);
  const answer = await scheduleView(prow, queue, { hours, capacity, limit: EVERY_RUN, offset: 0 });
  // An empty list would pass for a queue with no periodics.
  if (answer.jobTree === 'absent')
    throw new InputError(prow.config.checkFailure?.message ?? `${answer.headline}.`);
  printAnswer(answer, output, answer, (screen) => scheduleLines(screen, answer));
}
