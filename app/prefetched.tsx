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

interface Props<Name extends EndpointName> {
  readonly request: ApiRequest<Name>;
  /** What else the page will ask for, once it has that answer. */
  readonly further?: (answer: AnswerOf<Name>) => readonly ApiRequest[];
  readonly searchParams: SearchParams;
  readonly children: ReactNode;
}

/** Renders a page on the server from the same answer that the browser then keeps current. */
export async function Prefetched<Name extends EndpointName>({
  request,
  further,
  searchParams,
  children,
}: Props<Name>): Promise<ReactNode> {
  // An empty page takes a fraction of the time, and the browser then fetches its answers.
  if (pageBridge().isCrowded()) return children;
  const client = new QueryClient();
  const prefetch = async <One extends EndpointName>(
    one: ApiRequest<One>,
  ): Promise<ApiResult<AnswerOf<One>>> => {
    const { query, result } = await loadOnServer(one, searchParams);
    client.setQueryData(cacheKey(one, query), result);
    return result;
  };
  const { answer } = await prefetch(request);
  if (answer && further) await Promise.all(further(answer).map(prefetch));
  return <HydrationBoundary state={dehydrate(client)}>{children}</HydrationBoundary>;
}
