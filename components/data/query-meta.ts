import type { Query } from '@tanstack/react-query';
import type { EndpointName } from '@/lib/api/endpoints';

/** How a query is kept current. */
export interface QueryMeta extends Record<string, unknown> {
  readonly endpoint: EndpointName;
  /** How old the answer may get after a change. Without this, it follows every change. */
  readonly maxAgeMs?: number;
  /** True to fetch it now and then while the tab is hidden, and so has no events. */
  readonly pollsWhenHidden?: boolean;
}

export const metaOf = ({ meta }: Query): Partial<QueryMeta> => meta ?? {};

export const followsEveryChange = (query: Query): boolean => metaOf(query).maxAgeMs === undefined;
