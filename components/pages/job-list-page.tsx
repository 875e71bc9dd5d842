'use client';

import type { ReactNode } from 'react';
import type { RunningList } from '@/lib/api/answers';
import { useNothingText, useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { useJobSort } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { runningColumns, waitingColumns } from '../jobs/job-columns';
import { JobList } from '../jobs/job-list';
import { ReasonChips } from '../jobs/reason-chips';
import { withoutRepeats } from '../jobs/without-repeats';
import { PageFrame } from '../shell/page-frame';
import { RewindMenu } from '../shell/rewind';
import { PageTitle } from '../ui/card';

const LISTS = {
  waiting: { title: 'Waiting jobs', columns: waitingColumns },
  running: { title: 'Running jobs', columns: runningColumns },
};

type State = keyof typeof LISTS;

const SORT_TITLES: ReadonlyMap<string | null, string> = new Map([
  ['-age', 'Newest first'],
  ...['job', 'queue', 'reason', 'cluster'].flatMap((key): [string, string][] => [
    [key, `By ${key}`],
    [`-${key}`, `By ${key}, reversed`],
  ]),
]);

function ListContent({ state, list }: { state: State; list: RunningList }): ReactNode {
  const tense = useTense();
  const nothing = useNothingText(state);
  const { sort } = useJobSort();
  const { title, columns } = LISTS[state];
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <PageTitle title={tense(title, `Jobs that were ${state}`)} />
        <RewindMenu context={list} />
      </div>
      {state === 'waiting' && list.total > 0 && <ReasonChips facet={list.facets.reason} />}
      <JobList
        title={SORT_TITLES.get(sort) ?? 'Oldest first'}
        page={list}
        {...withoutRepeats(columns(list.now), list.items)}
        defaultSort="age"
        empty={nothing}
        filterable
      />
    </>
  );
}

/** Every waiting job, or every running one. */
export function JobListPage({ state }: { state: State }): ReactNode {
  return (
    <PageFrame state={useAnswer<State>(requests[state])} title={LISTS[state].title}>
      {(list) => <ListContent state={state} list={list} />}
    </PageFrame>
  );
}
