import type * as z from 'zod/mini';
import {
  JobDetail,
  Lookup,
  Overview,
  PullDetail,
  QueueDetail,
  QueueList,
  Status,
  WaitingList,
} from './answers';
import { ConfigDetail, MemberList } from './config';
import { History, Replay, WhatIf } from './history';
import { JOB_LIST, PAGING, type ParameterName } from './parameters';

export interface Endpoint<Answer = unknown> {
  readonly path: string;
  readonly summary: string;
  /** Query parameters, besides `at`. */
  readonly query: readonly ParameterName[];
  readonly schema: z.ZodMiniType<Answer>;
}

const endpoint = <Answer>(
  path: string,
  summary: string,
  schema: z.ZodMiniType<Answer>,
  query: readonly ParameterName[] = [],
): Endpoint<Answer> => ({ path, summary, schema, query });

/** The JSON API. The router, the OpenAPI document and the pages all work from this table. */
export const ENDPOINTS = {
  status: endpoint('/status', 'The whole state, unpaged', Status),
  overview: endpoint('/overview', 'What needs attention, and every queue', Overview, JOB_LIST),
  queues: endpoint('/queues', 'Queues, by name', QueueList, PAGING),
  replay: endpoint('/queues/{name}/replay', 'Recent traffic at another capacity', Replay, ['capacity']),
  whatIf: endpoint('/queues/{name}/what-if', 'All that another capacity would do', WhatIf, ['capacity']),
  history: endpoint('/queues/{name}/history', "A queue's recent past", History, ['hours']),
  members: endpoint('/queues/{name}/members', 'The job definitions that name a queue', MemberList, PAGING),
  queue: endpoint('/queues/{name}', 'A queue, its holders and its waiting jobs', QueueDetail, JOB_LIST),
  job: endpoint('/jobs/{id}', 'A job, its gates and the jobs in its way', JobDetail),
  waiting: endpoint('/waiting', 'Waiting jobs, oldest first', WaitingList, JOB_LIST),
  pull: endpoint(
    '/pr/{org}/{repo}/{number}',
    "A pull request's jobs, waiting ones first",
    PullDetail,
    JOB_LIST,
  ),
  config: endpoint('/config', 'Where each queue is defined, and findings about the config', ConfigDetail),
  lookup: endpoint('/lookup', 'What a REF leads to', Lookup, ['q']),
};

export type EndpointName = keyof typeof ENDPOINTS;
export type AnswerOf<Name extends EndpointName> = z.infer<(typeof ENDPOINTS)[Name]['schema']>;
