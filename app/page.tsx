import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { OverviewPage } from '@/components/pages/overview-page';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={requests.overview} searchParams={searchParams}>
      <OverviewPage />
    </Prefetched>
  );
}
