import type { Query } from '@tanstack/react-query';
import type { EndpointName } from '@/lib/api/endpoints';
import { SECOND } from '@/lib/domain/time';
import type { ApiResult } from './api-result';

/** A past hardly changes. */
const PAST_MAX_AGE_MS = 45 * SECOND;

/** How a query is kept current. */
export interface QueryMeta extends Record<string, unknown> {
  readonly endpoint: EndpointName;
  /** How old the answer may get after a change. Without this, it follows every change. */
  readonly maxAgeMs?: number;
  /** True if it asks about an earlier time. */
  readonly rewound?: boolean;
  /** True to fetch it now and then while the tab is hidden, and so has no events. */
  readonly pollsWhenHidden?: boolean;
}

export const metaOf = ({ meta }: Query): Partial<QueryMeta> => meta ?? {};

export const resultOf = ({ state }: Query): ApiResult<unknown> | undefined =>
  state.data as ApiResult<unknown> | undefined;

/** Undefined for an answer that follows every change. One whose `at` was refused shows the present. */
export function maxAgeOf(query: Query): number | undefined {
  const { maxAgeMs, rewound } = metaOf(query);
  const isPast = rewound && !resultOf(query)?.ignored.some(({ name }) => name === 'at');
  return isPast ? Math.max(PAST_MAX_AGE_MS, maxAgeMs ?? 0) : maxAgeMs;
}

export const followsEveryChange = (query: Query): boolean => maxAgeOf(query) === undefined;
