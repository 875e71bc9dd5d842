import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { queuePath, withQuery } from '@/lib/api/paths';
import { keyNote } from '@/lib/api/report-text';
import type { Report } from '@/lib/api/reports';
import { Link } from '../ui/links';
import { dayAfter } from './periods';

/** A row's name. A queue leads to the jobs that used it, a day to its own report, and the rest to their jobs now. */
export function KeyLink({ name, report }: { name: string | null; report: Report }): ReactNode {
  const search = useSearchParams();
  const { by, queue } = report;
  if (!name) return <span className="text-muted italic">{keyNote(name, by)}</span>;
  const targets = {
    queue: () =>
      withQuery('/reports', {
        since: search.get('since'),
        until: search.get('until'),
        by: 'job',
        queue: name,
      }),
    day: () =>
      withQuery('/reports', { since: name, until: dayAfter(name), by: queue === null ? null : 'job', queue }),
    job: () => withQuery('/go', { q: name }),
    repo: () => withQuery('/', { repo: name }),
    cluster: () => withQuery('/running', { cluster: name }),
  };
  return (
    <Link href={targets[by]()} className="name-link">
      {name}
    </Link>
  );
}

export function QueueLink({ name, report }: { name: string; report: Report }): ReactNode {
  return report.queues.includes(name) ? (
    <Link href={withQuery(queuePath(name), { tab: 'history' })}>{name}</Link>
  ) : (
    name
  );
}
