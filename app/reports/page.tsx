import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { ReportsPage } from '@/components/pages/reports-page';
import { REPORT_REQUEST } from '@/components/reports/request';

export default function Page({ searchParams }: PageProps): ReactNode {
  return (
    <Prefetched request={REPORT_REQUEST} searchParams={searchParams}>
      <ReportsPage />
    </Prefetched>
  );
}
