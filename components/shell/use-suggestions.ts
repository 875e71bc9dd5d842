import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Suggestions } from '@/lib/api/answers';
import { loadResult } from '../data/api-result';
import { fetchApi } from '../data/fetch-api';
import { cacheKey, requests } from '../data/requests';

export type Suggestion = Suggestions['items'][number];

/** Longer text was pasted, and needs no suggestions. */
const MAX_LENGTH = 200;

/** What `text` may lead to. If Berth cannot say, there are none, and the search itself still works. */
export function useSuggestions(text: string, at: string | null): readonly Suggestion[] {
  const query = { q: text.trim(), at };
  const enabled = query.q.length > 0 && query.q.length <= MAX_LENGTH;
  const { data } = useQuery({
    queryKey: cacheKey(requests.suggestions, query),
    queryFn: ({ signal }) => loadResult(requests.suggestions, query, (target) => fetchApi(target, signal)),
    enabled,
    placeholderData: keepPreviousData,
    // Events do not refresh the list, or it would shift under the arrow keys.
    meta: { maxAgeMs: Infinity },
  });
  return (enabled && data?.answer?.items) || [];
}
