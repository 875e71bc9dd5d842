import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { JobPage } from '@/components/pages/job-page';
import { nameFromSegments } from '@/lib/api/paths';

type Props = PageProps<{ id: string }>;

export default async function Page({ params, searchParams }: Props): Promise<ReactNode> {
  const id = nameFromSegments([(await params).id]);
  return (
    <Prefetched
      request={requests.job(id)}
      further={({ line }) => (line ? [requests.jobLanes(id)] : [])}
      searchParams={searchParams}
    >
      <JobPage id={id} />
    </Prefetched>
  );
}
