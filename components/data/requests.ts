import type { LineDetail } from '@/lib/api/answers';
import { ENDPOINTS, type EndpointName } from '@/lib/api/endpoints';
import { type PullAddress, jobPath, linePath, pullPath, queuePath, withQuery } from '@/lib/api/paths';
import type { LineLink } from '@/lib/api/rows';
import { SECOND } from '@/lib/domain/time';
import type { Query } from './api-result';

type PageParameter = (name: string) => string | null | undefined;

export interface ApiRequest<Name extends EndpointName = EndpointName> {
  readonly endpoint: Name;
  readonly path: string;
  /** If this is left out, the endpoint's parameters come from the page's URL. So does `at`, unless it is given here. */
  readonly query?: Query;
  /** Parameters that replace some of those from the page's URL, which it is given a way to read. */
  readonly overrides?: (pageParameter: PageParameter) => Query;
  /** How old the answer may get, if it is too costly to follow every change. */
  readonly maxAgeMs?: number;
  /** A change to this value fetches the answer again at once. */
  readonly revision?: unknown;
  /** True to fetch it now and then while the tab is hidden, and so has no events. */
  readonly pollsWhenHidden?: boolean;
}

export const requests = {
  overview: { endpoint: 'overview', path: '/overview', overrides: () => ({ omit: 'queues,jobs' }) },
  /** On the overview, `limit` and `offset` page the jobs. Idle lines stay folded unless a name is searched for. */
  lines: {
    endpoint: 'lines',
    path: '/lines',
    overrides: (pageParameter: PageParameter) => ({
      limit: 50,
      offset: Math.max(0, Number.parseInt(pageParameter('linesOffset') ?? '') || 0),
      show: pageParameter('show') || (pageParameter('line') ? 'all' : 'active'),
    }),
  },
  clusters: { endpoint: 'clusters', path: '/clusters' },
  holders: { endpoint: 'clusters', path: '/clusters', query: { limit: 0 } },
  running: { endpoint: 'running', path: '/running' },
  suggestions: { endpoint: 'suggestions', path: '/suggestions' },
  waiting: { endpoint: 'waiting', path: '/waiting' },
  config: { endpoint: 'config', path: '/config' },
  lookup: { endpoint: 'lookup', path: '/lookup', maxAgeMs: 10 * SECOND },
  /** The smallest answer there is. It gives Berth's clock when the page is not rewound. */
  present: { endpoint: 'queues', path: '/queues', query: { limit: 0, at: null } },
  job: (id: string): ApiRequest<'job'> => ({ endpoint: 'job', path: jobPath(id), pollsWhenHidden: true }),
  jobLanes: (id: string): ApiRequest<'jobLanes'> => ({ endpoint: 'jobLanes', path: `${jobPath(id)}/lanes` }),
  pull: (address: PullAddress): ApiRequest<'pull'> => ({
    endpoint: 'pull',
    path: pullPath(address),
    pollsWhenHidden: true,
  }),
  // A job's limit gives the same answers as a queue, under its own path.
  line: (line: LineLink): ApiRequest<'queue'> => ({ endpoint: 'queue', path: linePath(line) }),
  lanes: (line: LineLink): ApiRequest<'lanes'> => ({ endpoint: 'lanes', path: `${linePath(line)}/lanes` }),
  history: (line: LineDetail): ApiRequest<'history'> => ({
    endpoint: 'history',
    path: `${linePath(line)}/history`,
    maxAgeMs: 15 * SECOND,
    revision: line.capacity,
  }),
  changes: (line: LineDetail): ApiRequest<'changes'> => ({
    endpoint: 'changes',
    path: '/changes',
    query: { queue: line.name, limit: 20 },
  }),
  whatIf: (line: LineDetail, capacity: number): ApiRequest<'whatIf'> => ({
    endpoint: 'whatIf',
    path: `${linePath(line)}/what-if`,
    query: { capacity },
    maxAgeMs: 5 * SECOND,
    revision: line.capacity,
  }),
  pause: (line: LineDetail, maintenance: string): ApiRequest<'pause'> => ({
    endpoint: 'pause',
    path: `${linePath(line)}/pause`,
    query: { maintenance },
    maxAgeMs: 5 * SECOND,
    revision: line.capacity,
  }),
  members: (name: string, offset: number): ApiRequest<'members'> => ({
    endpoint: 'members',
    path: `${queuePath(name)}/members`,
    query: { offset: Math.max(0, offset) },
  }),
} as const;

/** The query to send, given a way to read the page's own. */
export function queryOf(request: ApiRequest, pageParameter: PageParameter): Query {
  const names = [...(request.query ? [] : ENDPOINTS[request.endpoint].query), 'at'];
  return {
    ...Object.fromEntries(names.map((name) => [name, pageParameter(name)])),
    ...request.query,
    ...request.overrides?.(pageParameter),
  };
}

/** The server's prefetch and the browser share this key, so the browser starts with the server's answer. */
export const cacheKey = (request: ApiRequest, query: Query): unknown[] => [
  withQuery(request.path, query),
  request.revision ?? null,
];
