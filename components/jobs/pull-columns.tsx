import type { ReactNode } from 'react';
import type { PullDetail } from '@/lib/api/answers';
import { pullName } from '@/lib/api/format';
import { limitPath, queuePath, withQuery } from '@/lib/api/paths';
import type { JobRow, Pull } from '@/lib/api/rows';
import { HOUR } from '@/lib/domain/time';
import { JobBar, isActive, scaleOf } from '../charts/job-bar';
import { NowAxis, NowLine, type TimeScale } from '../charts/now-axis';
import { type Column, EmptyCell } from '../ui/data-table';
import { ExternalLink, Link } from '../ui/links';
import { Elapsed, Time } from '../ui/time';
import { StateOrActivity } from './activity';
import { ExpectedTime, JobLink, RehearsalBadge } from './job-parts';

const SHORT_SHA_LENGTH = 7;

/** The commit of `pull` that each run tested. A run can test several pull requests. */
export function commitColumn(pull: Pull): Column<JobRow> {
  const name = pullName(pull).toLowerCase();
  return {
    title: 'Commit',
    width: 'w-40',
    cell: ({ pulls }) => {
      const sha = pulls.find((tested) => pullName(tested).toLowerCase() === name)?.sha;
      return sha ? (
        <code title={sha} className="text-xs">
          {sha.slice(0, SHORT_SHA_LENGTH)}
        </code>
      ) : (
        <EmptyCell />
      );
    },
  };
}

/** One scale for all bars. Results from long before the active jobs are left off it, as they would squeeze those. */
function sharedScale({ items, now }: PullDetail): TimeScale {
  const current = items.filter(({ superseded }) => !superseded);
  const active = current.filter(isActive);
  const whole = scaleOf(current, now);
  if (active.length === 0) return whole;
  const { from, to } = scaleOf(active, now);
  return { ...whole, from: Math.max(whole.from, from - Math.max(HOUR, to - from)) };
}

function JobCell({ job }: { job: JobRow }): ReactNode {
  const { id, type, queue, reason, overdue, rehearsal, message, finish } = job;
  return (
    <>
      <JobLink job={job} className="name-link" />
      <div className="text-muted flex flex-wrap items-center gap-x-2 text-xs empty:hidden">
        {rehearsal && <RehearsalBadge />}
        {type !== 'presubmit' && type && <span>{type}</span>}
        {(reason || overdue) && <span className="basis-full pt-1">{message}</span>}
        {finish?.borrowed && <span className="py-1">Run time borrowed from other jobs</span>}
        {queue !== null && isActive(job) && (
          <Link href={withQuery(queuePath(queue), { focus: id })} className="link py-1">
            Queue {queue}
          </Link>
        )}
        {job.job !== null && job.maxConcurrency > 0 && isActive(job) && (
          <Link href={withQuery(limitPath(job.job), { focus: id })} className="link py-1">
            Limit of {job.maxConcurrency}
          </Link>
        )}
        <ExternalLink href={job.logsUrl} className="hover:text-link py-1">
          Logs
        </ExternalLink>
        <ExternalLink href={job.deckUrl} className="hover:text-link py-1">
          Deck
        </ExternalLink>
      </div>
    </>
  );
}

function ResultCell({ job, now }: { job: JobRow; now: string }): ReactNode {
  const { finish, noFinish, startedAt, completedAt } = job;
  if (isActive(job)) return <ExpectedTime forecast={finish} why={noFinish} now={now} />;
  if (!completedAt) return <EmptyCell />;
  return (
    <>
      <Time time={completedAt} />{' '}
      {startedAt && (
        <span className="text-muted text-xs lg:block lg:py-1">
          ran <Elapsed since={startedAt} until={completedAt} />
        </span>
      )}
    </>
  );
}

/** The columns of a pull request's current runs, with one bar a job. */
export function pullColumns(detail: PullDetail): Column<JobRow>[] {
  const scale = sharedScale(detail);
  const live = detail.waiting + detail.running > 0;
  return [
    { title: 'Job', phone: 'own-row', cell: (job) => <JobCell job={job} /> },
    {
      title: 'State',
      width: 'w-36',
      phone: 'inline',
      cell: (job) => <StateOrActivity job={job} now={detail.now} />,
    },
    { title: 'Result', width: 'w-38', cell: (job) => <ResultCell job={job} now={detail.now} /> },
    {
      title: 'Timeline',
      heading: live && <NowAxis scale={scale} compact />,
      width: 'w-[36%]',
      phone: 'own-row',
      cell: (job) => (
        <div className="relative py-0.75">
          <JobBar job={job} scale={scale} className="h-3.5" />
          {live && <NowLine scale={scale} />}
        </div>
      ),
    },
  ];
}
