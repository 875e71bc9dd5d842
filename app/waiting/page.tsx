import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { WaitingPage } from '@/components/pages/waiting-page';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={requests.waiting} searchParams={searchParams}>
      <WaitingPage />
    </Prefetched>
  );
}
