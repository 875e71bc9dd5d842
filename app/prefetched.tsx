import { HydrationBoundary, QueryClient, dehydrate } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type ApiResult, type Query, loadResult } from '@/components/data/api-result';
import { type ApiRequest, cacheKey, queryOf } from '@/components/data/requests';
import type { AnswerOf, EndpointName } from '@/lib/api/endpoints';
import { pageBridge } from '@/lib/server/page-bridge';

type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export interface PageProps<Params = object> {
  readonly params: Promise<Params>;
  readonly searchParams: SearchParams;
}

/** Asks the API within this process, with the query that the browser would send. */
export async function loadOnServer<Name extends EndpointName>(
  request: ApiRequest<Name>,
  searchParams: SearchParams,
): Promise<{ query: Query; result: ApiResult<AnswerOf<Name>> }> {
  const given = await searchParams;
  const query = queryOf(request, (name) => [given[name]].flat()[0]);
  return { query, result: await loadResult(request, query, pageBridge().answer) };
}

interface Props {
  readonly request: ApiRequest;
  readonly searchParams: SearchParams;
  readonly children: ReactNode;
}

/** Renders a page on the server from the same answer that the browser then keeps fetching. */
export async function Prefetched({ request, searchParams, children }: Props): Promise<ReactNode> {
  const { query, result } = await loadOnServer(request, searchParams);
  const client = new QueryClient();
  client.setQueryData(cacheKey(request, query), result);
  return <HydrationBoundary state={dehydrate(client)}>{children}</HydrationBoundary>;
}
