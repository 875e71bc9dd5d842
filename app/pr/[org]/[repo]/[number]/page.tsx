import type { ReactNode } from 'react';
import { type PageProps, Prefetched } from '@/app/prefetched';
import { requests } from '@/components/data/requests';
import { PullPage } from '@/components/pages/pull-page';
import { type PullAddress, decodeOrKeep } from '@/lib/api/paths';

type Props = PageProps<{ org: string; repo: string; number: string }>;

async function addressOf({ params }: Props): Promise<PullAddress> {
  const { org, repo, number } = await params;
  return { org: decodeOrKeep(org), repo: decodeOrKeep(repo), number: decodeOrKeep(number) };
}

export default async function Page(props: Props): Promise<ReactNode> {
  const address = await addressOf(props);
  return (
    <Prefetched request={requests.pull(address)} searchParams={props.searchParams}>
      <PullPage address={address} />
    </Prefetched>
  );
}
