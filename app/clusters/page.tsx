import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { ClustersPage } from '@/components/pages/clusters-page';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={requests.clusters} searchParams={searchParams}>
      <ClustersPage />
    </Prefetched>
  );
}
