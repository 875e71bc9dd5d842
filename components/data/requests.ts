import { ENDPOINTS, type EndpointName } from '@/lib/api/endpoints';
import { type PullAddress, jobPath, pullPath, queuePath, withQuery } from '@/lib/api/paths';
import { SECOND } from '@/lib/domain/time';
import type { Query } from './api-result';

export interface ApiRequest<Name extends EndpointName = EndpointName> {
  readonly endpoint: Name;
  readonly path: string;
  /** If this is left out, the endpoint's parameters come from the page's URL. So does `at`, unless it is given here. */
  readonly query?: Query;
  /** How old the answer may get, if it is too costly to fetch on every change. */
  readonly maxAgeMs?: number;
  /** A change to this value fetches the answer again at once. */
  readonly revision?: unknown;
}

export const requests = {
  overview: { endpoint: 'overview', path: '/overview' },
  waiting: { endpoint: 'waiting', path: '/waiting' },
  config: { endpoint: 'config', path: '/config' },
  lookup: { endpoint: 'lookup', path: '/lookup', maxAgeMs: 5 * SECOND },
  /** The smallest answer there is. It gives Berth's clock when the page is not rewound. */
  present: { endpoint: 'queues', path: '/queues', query: { limit: 0, at: null }, maxAgeMs: 5 * SECOND },
  queue: (name: string): ApiRequest<'queue'> => ({ endpoint: 'queue', path: queuePath(name) }),
  job: (id: string): ApiRequest<'job'> => ({ endpoint: 'job', path: jobPath(id) }),
  pull: (address: PullAddress): ApiRequest<'pull'> => ({ endpoint: 'pull', path: pullPath(address) }),
  history: (name: string, revision: unknown): ApiRequest<'history'> => ({
    endpoint: 'history',
    path: `${queuePath(name)}/history`,
    maxAgeMs: 15 * SECOND,
    revision,
  }),
  whatIf: (name: string, capacity: number, revision: unknown): ApiRequest<'whatIf'> => ({
    endpoint: 'whatIf',
    path: `${queuePath(name)}/what-if`,
    query: { capacity },
    maxAgeMs: 5 * SECOND,
    revision,
  }),
  members: (name: string, offset: number): ApiRequest<'members'> => ({
    endpoint: 'members',
    path: `${queuePath(name)}/members`,
    query: { offset },
    maxAgeMs: 2 * SECOND,
  }),
} as const;

/** The query to send, given a way to read the page's own. */
export function queryOf(
  request: ApiRequest,
  pageParameter: (name: string) => string | null | undefined,
): Query {
  const names = [...(request.query ? [] : ENDPOINTS[request.endpoint].query), 'at'];
  return { ...Object.fromEntries(names.map((name) => [name, pageParameter(name)])), ...request.query };
}

/** The server's prefetch and the browser share this key, so the browser starts with the server's answer. */
export const cacheKey = (request: ApiRequest, query: Query): unknown[] => [
  withQuery(request.path, query),
  request.revision ?? null,
];
