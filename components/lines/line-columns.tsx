import type { ReactNode } from 'react';
import { shortId } from '@/lib/api/format';
import { jobPath } from '@/lib/api/paths';
import type { JobRow, LineRow } from '@/lib/api/rows';
import { JobBar, scaleOf } from '../charts/job-bar';
import { NoForecastHint, spanFrom } from '../jobs/forecast-time';
import { JobLink, JobOrigin } from '../jobs/job-parts';
import type { Column } from '../ui/data-table';
import { ExternalLink, Link } from '../ui/links';
import { Elapsed } from '../ui/time';

/** All runs under a job's limit have one name, so there a row is named by its run. `detail` goes under the name. */
export function jobColumn(kind: LineRow['kind'], detail?: (job: JobRow) => ReactNode): Column<JobRow> {
  return {
    title: kind === 'job' ? 'Run' : 'Job',
    phone: 'own-row',
    cell: (job) => (
      <div data-job={job.id}>
        {kind === 'job' ? (
          <Link href={jobPath(job.id)} className="name-link lg:line-clamp-1">
            {job.pulls.length === 1 ? (job.pulls[0]?.title ?? shortId(job.id)) : shortId(job.id)}
          </Link>
        ) : (
          // Job names differ at the end, so a long one is cut at its start.
          <div title={job.job ?? undefined} className="text-link text-left lg:truncate lg:[direction:rtl]">
            <bdi dir="ltr">
              <JobLink job={job} className="name-link -outline-offset-2" />
            </bdi>
          </div>
        )}
        <div className="text-muted flex flex-wrap items-center gap-x-2 text-xs">
          <JobOrigin job={job} />
          <ExternalLink href={job.deckUrl} className="hover:text-link py-1">
            Deck
          </ExternalLink>
        </div>
        {detail?.(job)}
      </div>
    ),
  };
}

/** How far a running job has got, and how long it has left. A stuck one gets nowhere, and only has an end. */
export function RunProgress({ job, now }: { job: JobRow; now: string }): ReactNode {
  const { startedAt, finish, noFinish } = job;
  return (
    <div className="text-xs">
      <JobBar job={job} scale={scaleOf([job], now, () => startedAt ?? now)} className="mt-1.5 h-2" />
      <p className="flex flex-wrap justify-between gap-x-2 pt-2.5 whitespace-nowrap">
        <span className="text-muted">
          {startedAt && (
            <>
              <span className="sr-only">Running for </span>
              <Elapsed since={startedAt} until={now} />{' '}
            </>
          )}
        </span>
        {finish ? (
          <span className="font-medium">
            {job.pod?.stuck ? `ends in ${spanFrom(now, finish)}` : `${spanFrom(now, finish)} left`}
          </span>
        ) : (
          <NoForecastHint why={noFinish} />
        )}
      </p>
    </div>
  );
}
