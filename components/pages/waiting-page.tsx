'use client';

import type { ReactNode } from 'react';
import type { WaitingList } from '@/lib/api/answers';
import { useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useAnswer } from '../data/use-answer';
import { jobColumns } from '../jobs/job-columns';
import { JobList } from '../jobs/job-list';
import { ReasonChips } from '../jobs/reason-chips';
import { PageFrame } from '../shell/page-frame';
import { RewindMenu } from '../shell/rewind';
import { PageTitle } from '../ui/card';

function WaitingContent({ list }: { list: WaitingList }): ReactNode {
  const tense = useTense();
  const { job, why, queue, position, waited, start } = jobColumns(list.now);
  return (
    <>
      <div className="flex items-end justify-between gap-3">
        <PageTitle title={tense('Waiting jobs', 'Jobs that were waiting')}>
          Every job that {tense('has', 'had')} not started, and why
        </PageTitle>
        <RewindMenu context={list} />
      </div>
      {list.total > 0 && <ReasonChips facet={list.facets.reason} />}
      <JobList
        title="Oldest first"
        page={list}
        columns={[job, why, queue, position, waited, start]}
        empty={`Nothing ${tense('is', 'was')} waiting.`}
        filterable
      />
    </>
  );
}

export function WaitingPage(): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.waiting)} title="Waiting jobs">
      {(list) => <WaitingContent list={list} />}
    </PageFrame>
  );
}
