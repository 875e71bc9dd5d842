import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { noLineIsActive } from '@/components/overview/no-line-is-active';
import { OverviewPage } from '@/components/pages/overview-page';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={requests.overview} searchParams={searchParams}>
      <Prefetched
        request={requests.lines}
        further={(lines) => (noLineIsActive(lines) ? [requests.holders] : [])}
        searchParams={searchParams}
      >
        <OverviewPage />
      </Prefetched>
    </Prefetched>
  );
}
