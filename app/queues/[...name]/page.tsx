import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { QueuePage } from '@/components/pages/queue-page';
import { nameFromSegments } from '@/lib/api/paths';

type Props = PageProps<{ name: string[] }>;

export default async function Page({ params, searchParams }: Props): Promise<ReactNode> {
  const name = nameFromSegments((await params).name);
  return (
    <Prefetched request={requests.queue(name)} searchParams={searchParams}>
      <QueuePage name={name} />
    </Prefetched>
  );
}
