import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { type PageProps, Prefetched, loadOnServer } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { LookupPage } from '@/components/pages/lookup-page';
import { withQuery } from '@/lib/api/paths';
import { pageBridge } from '@/lib/server/page-bridge';

export default async function Page({ searchParams }: PageProps): Promise<ReactNode> {
  const { query, result } = await loadOnServer(requests.lookup, searchParams);
  const { answer } = result;
  if (answer?.path) redirect(withQuery(answer.path, { at: query.at }));
  if (answer?.found === false) pageBridge().setStatus(404);
  return (
    <Prefetched request={requests.lookup} searchParams={searchParams}>
      <LookupPage />
    </Prefetched>
  );
}
