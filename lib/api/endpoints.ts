import type * as z from 'zod/mini';
import {
  JobDetail,
  Lookup,
  Overview,
  PullDetail,
  LimitDetail,
  LimitList,
  LineDetail,
  LineList,
  QueueList,
  RunningList,
  Suggestions,
  Status,
  WaitingList,
} from './answers';
import { ClusterList } from './clusters';
import { ConfigDetail, MemberList } from './config';
import { History, Lanes, PauseDeadline, Replay, WhatIf } from './history';
import {
  JOB_LIST,
  LINE_LIST,
  PAGING,
  type ParameterName,
  type ParameterOverrides,
  SCHEDULE_PARAMETERS,
} from './parameters';
import { PoolNames, Schedule, Size } from './plan';
import { ChangeList, Report } from './reports';

export interface Endpoint<Answer = unknown> {
  readonly path: string;
  readonly summary: string;
  /** Query parameters, besides `at`. */
  readonly query: readonly ParameterName[];
  readonly overrides: ParameterOverrides;
  readonly schema: z.ZodMiniType<Answer>;
}

const endpoint = <Answer>(
  path: string,
  summary: string,
  schema: z.ZodMiniType<Answer>,
  query: readonly ParameterName[] = [],
  overrides: ParameterOverrides = {},
): Endpoint<Answer> => ({ path, summary, schema, query, overrides });

/** The JSON API. The router, the OpenAPI document and the pages all work from this table. */
export const ENDPOINTS = {
  status: endpoint('/status', 'The whole state, unpaged', Status),
  overview: endpoint('/overview', 'What needs attention, and every queue', Overview, [...JOB_LIST, 'omit']),
  lines: endpoint('/lines', "Queues and jobs' own limits, busiest first", LineList, LINE_LIST),
  queues: endpoint('/queues', 'Queues, by name', QueueList, PAGING),
  replay: endpoint('/queues/{name}/replay', 'Recent traffic at another capacity', Replay, ['capacity']),
  whatIf: endpoint('/queues/{name}/what-if', 'All that another capacity would do', WhatIf, ['capacity']),
  size: endpoint('/queues/{name}/size', 'The smallest capacity that keeps waits short', Size, [
    'p90',
    'jobs',
    'pool',
  ]),
  schedule: endpoint(
    '/queues/{name}/schedule',
    "A queue's coming periodic runs",
    Schedule,
    ['hours', 'capacity', ...PAGING],
    SCHEDULE_PARAMETERS,
  ),
  history: endpoint('/queues/{name}/history', "A queue's recent past", History, ['hours']),
  members: endpoint('/queues/{name}/members', 'The job definitions that name a queue', MemberList, PAGING),
  lanes: endpoint('/queues/{name}/lanes', "A queue's slots, past and forecast", Lanes, ['focus']),
  pause: endpoint('/queues/{name}/pause', 'By when to pause a queue for maintenance', PauseDeadline, [
    'maintenance',
  ]),
  queue: endpoint('/queues/{name}', 'A queue, its holders and its waiting jobs', LineDetail, JOB_LIST),
  limits: endpoint(
    '/limits',
    'Jobs that have an active run with a max_concurrency, by name',
    LimitList,
    PAGING,
  ),
  limitReplay: endpoint('/limits/{name}/replay', 'Recent runs at another max_concurrency', Replay, [
    'capacity',
  ]),
  limitWhatIf: endpoint('/limits/{name}/what-if', 'All that another max_concurrency would do', WhatIf, [
    'capacity',
  ]),
  limitSize: endpoint('/limits/{name}/size', 'The smallest max_concurrency that keeps waits short', Size, [
    'p90',
  ]),
  limitHistory: endpoint('/limits/{name}/history', "The recent past of a job's runs", History, ['hours']),
  limitLanes: endpoint('/limits/{name}/lanes', "The slots of a job's limit, past and forecast", Lanes, [
    'focus',
  ]),
  limitPause: endpoint('/limits/{name}/pause', 'By when to stop new runs for maintenance', PauseDeadline, [
    'maintenance',
  ]),
  limit: endpoint('/limits/{name}', "A job's limit, its holders and its waiting runs", LimitDetail, JOB_LIST),
  clusters: endpoint(
    '/clusters',
    'Who holds the slots of the global limit and of each cluster',
    ClusterList,
    PAGING,
  ),
  jobLanes: endpoint('/jobs/{id}/lanes', 'The slots of the line that a job waits or runs in', Lanes),
  job: endpoint('/jobs/{id}', 'A job, its gates and the jobs in its way', JobDetail),
  waiting: endpoint('/waiting', 'Waiting jobs, oldest first', WaitingList, JOB_LIST),
  running: endpoint('/running', 'Running jobs, oldest first', RunningList, JOB_LIST),
  pull: endpoint(
    '/pr/{org}/{repo}/{number}',
    "A pull request's jobs, waiting ones first",
    PullDetail,
    JOB_LIST,
  ),
  changes: endpoint('/changes', 'Changes of capacity, newest first', ChangeList, ['queue', 'of', ...PAGING]),
  report: endpoint('/report', 'What waiting cost in a period, and who used the slots', Report, [
    'since',
    'until',
    'by',
    'queue',
    ...PAGING,
  ]),
  chosenSize: endpoint('/size', 'The capacity for a queue that does not exist yet', Size, [
    'p90',
    'jobs',
    'pool',
    'as',
  ]),
  poolNames: endpoint('/pools', 'The boskos pools that jobs lease, by name', PoolNames, PAGING),
  config: endpoint('/config', 'Where each queue is defined, and findings about the config', ConfigDetail),
  lookup: endpoint('/lookup', 'What a REF leads to', Lookup, ['q']),
  suggestions: endpoint('/suggestions', 'What a half-typed search may lead to', Suggestions, ['q']),
};

/** The one answer that is not JSON. It has every row, so it takes no paging. */
export const REPORT_CSV = {
  path: '/report.csv',
  summary: 'Every row of a report, as CSV',
  query: ['since', 'until', 'by', 'queue'],
  overrides: {},
} as const;

/** A path's parameters. An endpoint has only those that its path names. */
export type PathNames = Readonly<Record<'name' | 'id' | 'org' | 'repo' | 'number', string>>;

export type EndpointName = keyof typeof ENDPOINTS;
export type AnswerOf<Name extends EndpointName> = z.infer<(typeof ENDPOINTS)[Name]['schema']>;
