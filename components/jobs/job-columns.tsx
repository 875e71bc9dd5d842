import { ordinal } from '@/lib/domain/words';
import { queuePath, withQuery } from '@/lib/api/paths';
import type { JobRow } from '@/lib/api/rows';
import { EmptyCell, type Column } from '../ui/data-table';
import { ExternalLink, Link } from '../ui/links';
import { Elapsed, Time } from '../ui/time';
import { ActivityBadge, StateOrActivity } from './activity';
import { ExpectedTime, JobLink, JobOrigin, StatusBadge } from './job-parts';

type ColumnName =
  | 'position'
  | 'job'
  | 'queue'
  | 'why'
  | 'state'
  | 'created'
  | 'waited'
  | 'started'
  | 'ran'
  | 'start'
  | 'finish'
  | 'cluster';

export const idOf = ({ id }: JobRow): string => id;

/** Every column that a table of jobs can have. */
export function jobColumns(now: string): Record<ColumnName, Column<JobRow>> {
  return {
    position: {
      title: 'Position',
      width: 'w-22',
      cell: (job) =>
        job.position === null ? (
          <EmptyCell />
        ) : (
          <span
            className="font-semibold"
            title={job.tied ? 'Tied: created in the same second as another job' : undefined}
          >
            {job.position}
            {job.tied && <span className="text-muted text-xs font-normal"> tied</span>}
          </span>
        ),
    },
    job: {
      title: 'Job',
      sort: { key: 'job', direction: 'ascending' },
      phone: 'own-row',
      cell: (job) => (
        <>
          <JobLink job={job} className="name-link inline-block min-h-6" />
          <div className="text-muted -mt-0.5 flex flex-wrap items-center gap-x-2 text-xs">
            <JobOrigin job={job} />
            <ExternalLink
              href={job.pulls.length === 1 ? job.pulls[0]?.url : null}
              className="hover:text-link py-1"
            >
              PR
            </ExternalLink>
            <ExternalLink href={job.deckUrl} className="hover:text-link py-1">
              Deck
            </ExternalLink>
          </div>
        </>
      ),
    },
    queue: {
      title: 'Queue',
      width: 'w-40',
      sort: { key: 'queue', direction: 'ascending' },
      cell: ({ queue, id, position, tied }) =>
        queue === null ? (
          <EmptyCell />
        ) : (
          <>
            <Link
              href={withQuery(queuePath(queue), { focus: position && id })}
              className="link inline-block min-h-6"
            >
              {queue}
            </Link>{' '}
            {position !== null && (
              <span className="text-muted text-xs lg:block">
                {ordinal(position)} in line{tied && ', tied'}
              </span>
            )}
          </>
        ),
    },
    why: {
      title: 'Why',
      width: 'w-36',
      phone: 'inline',
      sort: { key: 'reason', direction: 'ascending' },
      cell: (job) => <StatusBadge job={job} />,
    },
    state: {
      title: 'State',
      width: 'w-40',
      phone: 'inline',
      cell: (job) => <StateOrActivity job={job} now={now} />,
    },
    waited: {
      title: 'Waited',
      width: 'w-24',
      numeric: true,
      cell: ({ createdAt, startedAt, completedAt, reason }) => {
        const until = reason ? now : (startedAt ?? completedAt);
        return until ? <Elapsed since={createdAt} until={until} /> : <EmptyCell />;
      },
    },
    created: { title: 'Created', width: 'w-40', cell: ({ createdAt }) => <Time time={createdAt} /> },
    started: {
      title: 'Started',
      width: 'w-44',
      cell: ({ startedAt }) => (startedAt ? <Time time={startedAt} /> : <EmptyCell />),
    },
    ran: {
      title: 'Run time',
      width: 'w-28',
      numeric: true,
      cell: ({ startedAt, completedAt, state }) => {
        const until = state === 'pending' ? now : completedAt;
        return startedAt && until ? <Elapsed since={startedAt} until={until} /> : <EmptyCell />;
      },
    },
    start: {
      title: 'Starts',
      width: 'w-36',
      cell: (job) =>
        job.reason ? <ExpectedTime forecast={job.forecast} why={job.noForecast} now={now} /> : <EmptyCell />,
    },
    finish: {
      title: 'Finishes',
      width: 'w-36',
      // A job with no start has no finish either, and its row has already said why.
      cell: ({ finish, noFinish, noForecast }) =>
        finish || (noFinish && !noForecast) ? (
          <ExpectedTime forecast={finish} why={noFinish} now={now} />
        ) : (
          <EmptyCell />
        ),
    },
    cluster: {
      title: 'Cluster',
      width: 'w-32',
      sort: { key: 'cluster', direction: 'ascending' },
      cell: ({ cluster }) => cluster ?? <EmptyCell />,
    },
  };
}

/** The columns of a list of waiting jobs. */
export function waitingColumns(now: string): Column<JobRow>[] {
  const { job, why, queue, waited, start, finish } = jobColumns(now);
  return [job, why, queue, { ...waited, sort: { key: 'age', direction: 'descending' } }, start, finish];
}

/** The columns of a list of running jobs. A row gives its state only if the job is overdue. */
export function runningColumns(now: string): Column<JobRow>[] {
  const { job, queue, cluster, created, ran, finish } = jobColumns(now);
  return [
    job,
    { title: 'Doing', width: 'w-44', phone: 'inline', cell: (row) => <ActivityBadge job={row} now={now} /> },
    { ...queue, width: 'w-32' },
    cluster,
    { ...created, width: 'w-32', sort: { key: 'age', direction: 'ascending' } },
    ran,
    { ...finish, width: 'w-40', cell: (row) => (row.overdue ? <StatusBadge job={row} /> : finish.cell(row)) },
  ];
}
