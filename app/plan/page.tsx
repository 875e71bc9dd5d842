import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { PlanPage } from '@/components/pages/plan-page';
import { planRequests } from '@/components/plan/plan-requests';

export default async function Page({ searchParams }: PageProps): Promise<ReactNode> {
  const given = await searchParams;
  const size = planRequests.chosenSize((name) => [given[name]].flat()[0] ?? null);
  return (
    <Prefetched
      request={planRequests.poolNames}
      further={() => (size ? [size] : [])}
      searchParams={searchParams}
    >
      <PlanPage />
    </Prefetched>
  );
}
