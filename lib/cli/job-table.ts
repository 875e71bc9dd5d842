import { between, jobName, positionName, shortId, inRange } from '@/lib/api/format';
import { activityLabel, isHeldUp } from '@/lib/api/live-format';
import type { JobRow } from '@/lib/api/rows';
import { groupBy } from '@/lib/domain/collections';
import { count } from '@/lib/domain/words';
import { type Column, type Paint, type Screen, table } from './terminal';

export function paintJob({ colors }: Screen, job: JobRow): Paint {
  const { reason, overdue, state } = job;
  if (reason === 'ready') return colors.green;
  const needsSomeone =
    overdue ||
    isHeldUp(job) ||
    ['queue-undefined', 'queue-paused', 'stalled', 'abandoned'].includes(reason ?? '');
  return needsSomeone ? colors.red : reason ? colors.yellow : state === 'pending' ? colors.blue : String;
}

function doingText(job: JobRow, now: string): string {
  const since = !job.awaitedLease && job.pod?.since;
  return (activityLabel(job) ?? '–') + (since ? ` for ${between(since, now)}` : '');
}

/** Of more like rows than this, only the first few are printed. */
const MOST_ALIKE = 10;
const ALIKE_SHOWN = 3;

export function jobTable(screen: Screen, jobs: readonly JobRow[], now: string): string[] {
  const doing: Column<JobRow> = {
    title: 'DOING',
    text: (job) => doingText(job, now),
    paint: (job) => paintJob(screen, job),
    optional: true,
  };
  const columns: Column<JobRow>[] = [
    { title: 'QUEUE', text: ({ queue }) => queue ?? '–', least: 10 },
    { title: 'POS', text: positionName, right: true },
    { title: 'JOB', text: (job) => jobName(job) + (job.rehearsal ? ' (rehearsal)' : ''), least: 20 },
    { title: 'WHY', text: ({ reason }) => reason ?? 'running', paint: (job) => paintJob(screen, job) },
    ...(jobs.some(({ pod, awaitedLease }) => pod ?? awaitedLease) ? [doing] : []),
    {
      title: 'FOR',
      text: (job) => between(job.reason ? job.createdAt : (job.startedAt ?? job.createdAt), now),
      right: true,
      optional: true,
    },
    { title: 'STARTS', text: ({ forecast }) => (forecast ? inRange(forecast, now) : '–'), optional: true },
    { title: 'FINISHES', text: ({ finish }) => (finish ? inRange(finish, now) : '–'), optional: true },
    { title: 'ID', text: ({ id }) => (screen.width === Infinity ? id : shortId(id)), optional: true },
  ];
  const alike = groupBy(jobs, ({ job, queue, reason }) =>
    job && reason ? [job, queue, reason].join('\n') : null,
  );
  const long = [...alike.values()].filter((group) => group.length > MOST_ALIKE);
  const leftOut = new Set(long.flatMap((group) => group.slice(ALIKE_SHOWN)));
  const notes = new Map(long.map((group) => [group[ALIKE_SHOWN - 1], group.length - ALIKE_SHOWN]));
  const rows = jobs.filter((job) => !leftOut.has(job));
  const [heading = '', ...lines] = table(screen, columns, rows);
  return [
    heading,
    ...lines.flatMap((line, at) => {
      const more = notes.get(rows[at]);
      return more ? [line, screen.colors.dim(`  and ${count(more, 'more run')} like that one`)] : [line];
    }),
  ];
}
