import type { DueRun, Schedule } from '@/lib/api/plan';
import { groupBy } from '@/lib/domain/collections';
import { laneAssigner } from '@/lib/domain/run-interval';
import type { TimeScale } from './now-axis';

export interface ScheduleMark {
  readonly kind: 'active' | 'run' | 'wait' | 'skip';
  readonly job: string | null;
  readonly label: string;
  /** Null for a job that runs or waits already. */
  readonly run: DueRun | null;
  readonly from: number;
  readonly to: number;
}

interface ScheduleRow {
  readonly kind: 'slot' | 'other';
  readonly title: string;
  readonly marks: readonly ScheduleMark[];
}

/** With more runs than this waiting at once, their bars overlap. */
const MAX_WAITING_ROWS = 6;

/** Job names differ at the end, so a label leaves out the words with which they all begin. */
function labeller(names: readonly string[]): (job: string | null) => string {
  const [first = [], ...others] = [...new Set(names)].map((name) => name.split('-'));
  const shared = first.findIndex(
    (word, at) =>
      at === first.length - 1 || others.some((other) => other[at] !== word || at === other.length - 1),
  );
  const prefix = first.slice(0, shared).join('-');
  return (job) => (job?.startsWith(`${prefix}-`) ? job.slice(prefix.length + 1) : (job ?? 'hidden'));
}

/** The rows of the picture. If the answer lists only some of its runs, the picture ends with the last of those. */
export function layOutSchedule(answer: Schedule): { rows: ScheduleRow[]; scale: TimeScale } {
  const { items, total, active, lanes, window } = answer;
  const from = Date.parse(window.from);
  const to = Date.parse((total > items.length && items.at(-1)?.at) || window.to);
  const labelOf = labeller(items.flatMap(({ job }) => job ?? []));
  const markOf = (
    kind: ScheduleMark['kind'],
    { job }: Pick<DueRun, 'job'>,
    run: DueRun | null,
    [start, end]: readonly [string, string | null],
  ): ScheduleMark => ({
    kind,
    job,
    label: labelOf(job),
    run,
    from: Math.max(from, Date.parse(start)),
    to: Math.min(to, end === null ? to : Date.parse(end)),
  });
  const inSlots = [
    ...active.map((job) => ({ lane: job.lane, mark: markOf('active', job, null, [job.from, job.to]) })),
    ...items.flatMap((run) =>
      run.start ? { lane: run.lane, mark: markOf('run', run, run, [run.start, run.end]) } : [],
    ),
  ].filter(({ mark }) => mark.from <= to);
  const byLane = groupBy(inSlots, ({ lane }) => lane);
  const rowFor = laneAssigner();
  const waits = groupBy(
    items
      .filter((run) => !run.skipped && run.waitSeconds !== 0)
      .map((run) => markOf('wait', run, run, [run.at, run.start])),
    (mark) => rowFor(mark) % MAX_WAITING_ROWS,
  );
  const skips = items
    .filter(({ skipped }) => skipped)
    .map((run) => markOf('skip', run, run, [run.at, run.at]));
  const rows: ScheduleRow[] = [
    ...Array.from({ length: lanes }, (_, lane) => ({
      kind: 'slot' as const,
      title: `slot ${lane + 1}`,
      marks: byLane.get(lane)?.map(({ mark }) => mark) ?? [],
    })),
    ...[...waits.values()].map((marks, at) => ({
      kind: 'other' as const,
      title: at === 0 ? 'waiting' : '',
      marks,
    })),
    ...(skips.length > 0 ? [{ kind: 'other' as const, title: 'skipped', marks: skips }] : []),
  ];
  return { rows, scale: { from, now: from, to } };
}
