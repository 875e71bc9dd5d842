import type { ReactNode } from 'react';
import { type PageProps, Prefetched, loadOnServer } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { ReportsPage } from '@/components/pages/reports-page';
import { reportRequest } from '@/components/reports/request';

export default async function Page({ searchParams }: PageProps): Promise<ReactNode> {
  // By queue, a Prow that has none would get a single row.
  const { result: queues } = await loadOnServer(requests.present, searchParams);
  const defaultGroup = queues.answer?.total === 0 ? 'job' : 'queue';
  return (
    <Prefetched request={reportRequest(defaultGroup)} searchParams={searchParams}>
      <ReportsPage defaultGroup={defaultGroup} />
    </Prefetched>
  );
}
