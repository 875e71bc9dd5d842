import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { REASON_LABELS, jobName } from '@/lib/api/format';
import type { JobRow, NoForecast } from '@/lib/api/rows';
import { groupBy } from '@/lib/domain/collections';
import type { Reason } from '@/lib/domain/reasons';
import { useNothingText, useTense } from '../data/page-state';
import { JobList } from '../jobs/job-list';
import { ExpectedTime, StatusBadge } from '../jobs/job-parts';
import { Badge } from '../ui/badge';
import { type Column, EmptyCell } from '../ui/data-table';
import { reasonColor } from '../ui/status-color';
import { Elapsed } from '../ui/time';
import { jobColumn } from './line-columns';

/** A line with more waiting jobs than this gets filters. */
const MAX_JOBS_WITHOUT_FILTERS = 15;

/** What a reason means for all jobs of the line. It is null for one that differs from job to job. */
function sentenceFor(
  reason: Reason,
  { kind, capacity, running, holders: [holder] }: LineDetail,
  is: string,
): string | null {
  switch (reason) {
    case 'queue-full':
      if (kind === 'job') return null;
      return capacity === 1 && running === 1 && holder
        ? `Its only slot ${is} held by ${jobName(holder)}.`
        : `Every slot ${is} in use, and the oldest job goes first.`;
    case 'behind-older':
      return `Each free slot ${is} claimed by an older job.`;
    case 'job-limit':
      return kind === 'job'
        ? `The job's max_concurrency ${is} used up, and the oldest run goes first.`
        : null;
    case 'queue-paused':
      return 'Nothing starts until the queue is resumed.';
    case 'queue-undefined':
      return "Nothing starts until the queue is in Prow's config.";
    case 'global-limit':
      return `Prow's global limit ${is} reached, and lets jobs through in no fixed order.`;
    default:
      return null;
  }
}

/** The reason that most rows have, if one sentence serves for them all. */
function sharedReason(line: LineDetail, is: string): { reason: Reason; sentence: string } | null {
  const plain = line.items.filter(({ blockers }) => blockers.length <= 1);
  const groups = [...groupBy(plain, ({ reason }) => reason)].sort(([, a], [, b]) => b.length - a.length);
  for (const [reason, jobs] of groups) {
    const [message, another] = new Set(jobs.map((job) => job.message));
    const repeated = jobs.length > 1 && another === undefined ? message : null;
    const sentence = reason && (sentenceFor(reason, line, is) ?? repeated);
    if (reason && sentence) return { reason, sentence };
  }
  return null;
}

/** Why no row has a time, if the cause is the same for all. */
function sharedNoForecast(jobs: readonly JobRow[]): NoForecast | null {
  const why = jobs[0]?.noForecast ?? null;
  return jobs.every(({ noForecast, finish }) => !finish && noForecast?.message === why?.message) ? why : null;
}

/** A job's position counts within its queue, so a job's limit has no such column. */
const POSITION: Column<JobRow> = {
  title: '#',
  width: 'w-15',
  cell: ({ position, tied, message }) =>
    position === null ? (
      <EmptyCell />
    ) : (
      <span className="font-semibold whitespace-nowrap" title={message}>
        {position}
        {tied && <span className="text-muted text-xs font-normal lg:block lg:py-1"> tied</span>}
      </span>
    ),
};

/** The waiting list. What its rows share is said once above them, and a row says only how it differs. */
export function WaitingCard({ line }: { line: LineDetail }): ReactNode {
  const { kind, items, total, now } = line;
  const tense = useTense();
  const nothing = useNothingText('waiting');
  const shared = sharedReason(line, tense('is', 'was'));
  const noForecast = sharedNoForecast(items);
  const differs = ({ reason, blockers }: JobRow): boolean => reason !== shared?.reason || blockers.length > 1;

  const ownReason = (job: JobRow): ReactNode =>
    differs(job) && (
      <p className="text-muted text-xs leading-5">
        <StatusBadge job={job} /> {job.message}
      </p>
    );
  const times: Column<JobRow>[] = [
    {
      title: 'Starts',
      width: 'w-34',
      cell: (job) => <ExpectedTime forecast={job.forecast} why={job.noForecast} now={now} />,
    },
    {
      title: 'Finishes',
      width: 'w-34',
      cell: (job) => <ExpectedTime forecast={job.finish} why={job.noFinish} now={now} />,
    },
  ];
  const columns: Column<JobRow>[] = [
    ...(kind === 'queue' ? [POSITION] : []),
    {
      ...jobColumn(kind, ownReason),
      sort: kind === 'queue' ? { key: 'job', direction: 'ascending' } : undefined,
    },
    {
      title: 'Waited',
      width: 'w-22',
      sort: { key: 'age', direction: 'descending' },
      numeric: true,
      cell: ({ createdAt }) => <Elapsed since={createdAt} until={now} />,
    },
    ...(noForecast ? [] : times),
  ];
  const intro = (shared ?? noForecast) && (
    <p data-testid="shared" className="text-muted px-4 pb-3 text-[13px] leading-6">
      {shared && (
        <>
          <Badge color={reasonColor(shared.reason)}>{REASON_LABELS[shared.reason]}</Badge> {shared.sentence}{' '}
          {items.some(differs) && 'Rows with another reason are marked. '}
        </>
      )}
      {noForecast && noForecast.code !== shared?.reason && `No forecast. ${noForecast.message}`}
    </p>
  );
  return (
    <JobList
      title={tense('Waiting', 'Waiting then')}
      page={line}
      columns={columns}
      intro={intro}
      defaultSort="age"
      empty={nothing}
      filterable={total > MAX_JOBS_WITHOUT_FILTERS}
    />
  );
}
