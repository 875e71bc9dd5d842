import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { JobListPage } from '@/components/pages/job-list-page';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={requests.waiting} searchParams={searchParams}>
      <JobListPage state="waiting" />
    </Prefetched>
  );
}
