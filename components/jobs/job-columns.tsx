import { queuePath, withQuery } from '@/lib/api/paths';
import type { JobRow } from '@/lib/api/rows';
import { EmptyCell, type Column } from '../ui/data-table';
import { ExternalLink, Link } from '../ui/links';
import { Elapsed, Time } from '../ui/time';
import { ExpectedStart, JobLink, JobOrigin, StatusBadge } from './job-parts';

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
      width: 'w-36',
      cell: ({ queue, id, position }) =>
        queue === null ? (
          <EmptyCell />
        ) : (
          <Link href={withQuery(queuePath(queue), { focus: position && id })}>{queue}</Link>
        ),
    },
    why: {
      title: 'Why',
      phone: 'own-row',
      cell: (job) => (
        <>
          <StatusBadge job={job} /> <span className="text-muted text-[13px]">{job.message}</span>
        </>
      ),
    },
    state: { title: 'State', width: 'w-40', phone: 'inline', cell: (job) => <StatusBadge job={job} /> },
    waited: {
      title: 'Waited',
      width: 'w-22',
      numeric: true,
      cell: ({ createdAt, startedAt, completedAt, reason }) => {
        const until = reason ? now : (startedAt ?? completedAt);
        return until ? <Elapsed since={createdAt} until={until} /> : <EmptyCell />;
      },
    },
    created: { title: 'Created', width: 'w-44', cell: ({ createdAt }) => <Time time={createdAt} /> },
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
      title: 'Expected start',
      width: 'w-40',
      cell: (job) => (job.reason ? <ExpectedStart job={job} now={now} /> : <EmptyCell />),
    },
    cluster: { title: 'Cluster', width: 'w-32', cell: ({ cluster }) => cluster ?? <EmptyCell /> },
  };
}
