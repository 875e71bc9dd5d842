import type { ReactNode } from 'react';
import type { Overview } from '@/lib/api/answers';
import { count } from '@/lib/domain/words';
import { useTense } from '../data/page-state';
import { useFilters } from '../data/url-state';
import { jobColumns } from '../jobs/job-columns';
import { JobCount } from '../jobs/job-count';
import { JobList } from '../jobs/job-list';
import { withoutRepeats } from '../jobs/without-repeats';
import type { Column } from '../ui/data-table';

type Group = Overview['groups']['items'][number];

/** The waiting jobs that no line accounts for or, under Deck's filters, all that match. */
export function GroupsCard({ overview: { groups, jobs, now } }: { overview: Overview }): ReactNode {
  const tense = useTense();
  const { values, active } = useFilters();
  const filtered = active.length > 0;
  const { job, why, queue, waited, start, finish } = jobColumns(now);
  const runs: Column<Group> = {
    title: 'Runs',
    width: 'w-18',
    numeric: true,
    help: 'Runs of this job that wait for this reason. The row shows the oldest.',
    cell: (group) => (
      <JobCount
        amount={group.alike}
        state="waiting"
        filters={
          group.job === null
            ? null
            : {
                ...Object.fromEntries(active.map((name) => [name, values[name]])),
                job: group.job,
                queue: group.queue ?? undefined,
                reason: group.reason ?? undefined,
              }
        }
      />
    ),
  };
  // The API gives groups oldest first, and in no other order.
  const columns = [job, runs, why, queue, waited, start, finish].map((column) => ({
    ...column,
    sort: undefined,
  }));
  const waiting = tense('Waiting', 'Waiting then,');
  return (
    <JobList<Group>
      title={filtered ? tense('Waiting jobs', 'Waiting then') : `${waiting} outside any queue or limit`}
      note={filtered && `${jobs.matched.toLocaleString('en-US')} matching of ${count(jobs.total, 'job')}`}
      page={{ ...groups, total: filtered ? jobs.total : groups.total }}
      {...withoutRepeats(columns, groups.items)}
      empty={`Nothing ${filtered ? '' : 'else '}${tense('is', 'was')} waiting.`}
    />
  );
}
