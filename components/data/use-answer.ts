import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import { useMemo, useState } from 'react';
import { ApiError, type ErrorCode } from '@/lib/api/api-error';
import type { AnswerOf, EndpointName } from '@/lib/api/endpoints';
import { type ApiResult, isPassingFailure, loadResult } from './api-result';
import { fetchApi } from './fetch-api';
import { usePageState } from './page-state';
import type { QueryMeta } from './query-meta';
import { type ApiRequest, cacheKey, queryOf } from './requests';
import { withoutForecasts } from './without-forecasts';

export interface AnswerState<Answer> extends ApiResult<Answer> {
  /** Why the latest fetch failed. Any answer is then an old one, and has no forecasts. */
  readonly failure: string | undefined;
  /** True while the result is still that of the previous query. */
  readonly outdated: boolean;
}

/** Gives `value`, or the last one that was defined. */
function useLastDefined<Value>(value: Value | undefined): Value | undefined {
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  return value === undefined ? last : value;
}

/** Keeps an answer current. The last one stays while another loads, and while Berth cannot be reached. */
export function useAnswer<Name extends EndpointName>(request: ApiRequest<Name>): AnswerState<AnswerOf<Name>> {
  const search = useSearchParams();
  const query = queryOf(request, (name) => search.get(name));
  const { endpoint, maxAgeMs, pollsWhenHidden } = request;
  const rewound = Boolean(query.at);
  const { data, error, isSuccess, isFetchedAfterMount } = useQuery({
    queryKey: cacheKey(request, query),
    meta: { endpoint, maxAgeMs, rewound, pollsWhenHidden } satisfies QueryMeta,
    queryFn: async ({ signal }) => {
      const mayBeSlow = maxAgeMs !== undefined || rewound;
      const result = await loadResult(request, query, (target) => fetchApi(target, signal, mayBeSlow));
      const { code, message = '' } = result.error ?? {};
      // Throwing keeps the cached answer on screen while Berth restarts.
      if (isPassingFailure(result.error)) throw new ApiError(code as ErrorCode, message);
      return result;
    },
  });
  const result = useLastDefined(data);
  // A new query starts with no error, but a failure is over only when a fetch has succeeded.
  const lastError = useLastDefined(error ?? (isSuccess && isFetchedAfterMount ? null : undefined));

  const { status } = usePageState();
  const hideForecasts = Boolean(lastError) || status === 'offline' || status === 'stale';
  const answer = useMemo(
    () => (hideForecasts ? withoutForecasts(result?.answer) : result?.answer),
    [result, hideForecasts],
  );
  const apiError = !answer && lastError instanceof ApiError ? lastError : undefined;
  return {
    answer,
    error: apiError ?? result?.error,
    ignored: result?.ignored ?? [],
    failure: apiError ? undefined : lastError?.message,
    outdated: result !== data,
  };
}
