'use client';

import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PullDetail } from '@/lib/api/answers';
import { pullName } from '@/lib/api/format';
import type { PullAddress } from '@/lib/api/paths';
import type { JobRow, Pull } from '@/lib/api/rows';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { jobColumns } from '../jobs/job-columns';
import { JobList } from '../jobs/job-list';
import { PageFrame } from '../shell/page-frame';
import { Banner } from '../ui/banner';
import { PageTitle } from '../ui/card';
import { type Column, EmptyCell } from '../ui/data-table';
import { ExternalLink } from '../ui/links';

const SHORT_SHA_LENGTH = 7;

/** The commit of `pull` that each run tested. A run can test several pull requests. */
function commitColumn(pull: Pull): Column<JobRow> {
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

function PullJobs({ detail }: { detail: PullDetail }): ReactNode {
  const { pull, waiting, running, advice, past, now } = detail;
  const { job, why, state, queue, created, waited, start } = jobColumns(now);
  return (
    <>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <PageTitle title={pullName(pull)}>
          {pull.title && <span className="text-foreground">{pull.title}</span>}
          {pull.author && <span>by {pull.author}</span>}
          <span>
            {waiting} waiting, {running} running
          </span>
        </PageTitle>
        <ExternalLink href={pull.url} className="button">
          Pull request
        </ExternalLink>
      </div>
      {!past && advice.length > 0 && (
        <Banner color="status-warning" icon={TriangleAlert} title={advice[0]}>
          {advice.slice(1).join(' ')}
        </Banner>
      )}
      <JobList
        title={past ? 'Jobs then' : 'Jobs'}
        page={detail}
        columns={[job, { ...why, title: 'Status' }, queue, waited, start]}
        earlierRunColumns={[job, state, created, commitColumn(pull)]}
        empty="No jobs."
      />
    </>
  );
}

export function PullPage({ address }: { address: PullAddress }): ReactNode {
  return (
    <PageFrame
      state={useAnswer(requests.pull(address))}
      title={`${address.org}/${address.repo}#${address.number}`}
      notFoundTitle="No jobs for this pull request"
    >
      {(detail) => <PullJobs detail={detail} />}
    </PageFrame>
  );
}
