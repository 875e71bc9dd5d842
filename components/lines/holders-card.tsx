import type { ReactNode } from 'react';
import type { LineDetail } from '@/lib/api/answers';
import { activityLabel, isHeldUp } from '@/lib/api/live-format';
import type { JobRow } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { useNothingText, useTense } from '../data/page-state';
import { StateOrActivity } from '../jobs/activity';
import { idOf } from '../jobs/job-columns';
import { Card, CardNote } from '../ui/card';
import { type Column, DataTable } from '../ui/data-table';
import { Link } from '../ui/links';
import { RunProgress, jobColumn } from './line-columns';
import { jobsOfLinePath } from './line-paths';

const ALWAYS_SHOWN = 10;

/** What is stuck or has run too long comes first, and then what should end soonest. */
const rank = (job: JobRow): number =>
  job.overdue || isHeldUp(job) ? 0 : job.finish ? Date.parse(job.finish.p50) : Number.MAX_SAFE_INTEGER;

export function HoldersCard({ line }: { line: LineDetail }): ReactNode {
  const { kind, running, freeSlots, now } = line;
  const tense = useTense();
  const nothing = useNothingText('running');
  const holders = line.holders.toSorted((a, b) => rank(a) - rank(b));
  const columns: Column<JobRow>[] = [
    jobColumn(
      kind,
      (job) => (job.overdue || (!line.past && activityLabel(job))) && <StateOrActivity job={job} now={now} />,
    ),
    {
      title: 'Progress',
      width: 'w-48',
      phone: 'own-row',
      cell: (job) => <RunProgress job={job} now={now} />,
    },
  ];
  const free = freeSlots ? `, ${count(freeSlots, 'slot')} free` : '';
  return (
    <Card title={tense('Running', 'Running then')} note={running > 0 && count(running, 'job') + free}>
      {running === 0 ? (
        <CardNote>{nothing}</CardNote>
      ) : (
        holders.length > 0 && (
          <DataTable
            caption="Jobs that hold a slot"
            columns={columns}
            rows={holders.slice(0, ALWAYS_SHOWN)}
            keyOf={idOf}
          />
        )
      )}
      {holders.length <= ALWAYS_SHOWN && running > holders.length && (
        <CardNote>
          The count includes {count(running - holders.length, 'run')} that Berth may not list here.
        </CardNote>
      )}
      {holders.length > ALWAYS_SHOWN && (
        <details className="border-divider border-t">
          <summary className="text-link px-4 py-2.5 font-medium">{running - ALWAYS_SHOWN} more</summary>
          <DataTable
            caption="More jobs that hold a slot"
            columns={columns}
            rows={holders.slice(ALWAYS_SHOWN)}
            keyOf={idOf}
          />
          {running > holders.length && (
            <CardNote>
              <Link href={jobsOfLinePath('/running', line)}>All {count(running, 'running job')}</Link>
            </CardNote>
          )}
        </details>
      )}
    </Card>
  );
}
