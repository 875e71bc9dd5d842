import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { ConfigPage } from '@/components/pages/config-page';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={requests.config} searchParams={searchParams}>
      <ConfigPage />
    </Prefetched>
  );
}
