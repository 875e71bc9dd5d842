import * as z from 'zod/mini';
import { ENDPOINTS } from '@/lib/api/endpoints';
import { MAX_CAPACITY } from '@/lib/api/history';
import { MAX_PAGE_SIZE, PAGE_SIZE } from '@/lib/api/parameters';
import { TIME_HELP } from '@/lib/api/parse-time';
import { API_PATH, BASE_PATH } from '@/lib/api/paths';
import { ApiFailure } from '@/lib/api/rows';
import { REASONS } from '@/lib/domain/reasons';

const PARAMETERS: Readonly<Record<string, object>> = {
  at: { description: `Rewinds to ${TIME_HELP}.` },
  limit: { schema: { type: 'integer', minimum: 0, maximum: MAX_PAGE_SIZE, default: PAGE_SIZE } },
  offset: { schema: { type: 'integer', minimum: 0, default: 0 } },
  focus: { description: "A job's id. The page that holds it is given, whatever the offset." },
  capacity: { required: true, schema: { type: 'integer', minimum: -1, maximum: MAX_CAPACITY } },
  hours: {
    description: 'How far back to look. By default, as far as the data goes.',
    schema: { type: 'integer' },
  },
  job: { description: 'A whole job name, where * stands for anything.' },
  find: { description: 'Words that each match part of a job, in any case, with * for anything.' },
  repo: { description: 'org/repo' },
  reason: { schema: { type: 'string', enum: REASONS } },
  q: { description: 'A ProwJob, job or queue name, org/repo#12, or a pull request or Deck URL.' },
};

const parameter = (name: string, place: 'path' | 'query'): object => ({
  name,
  in: place,
  schema: { type: 'string' },
  ...(place === 'path' ? { required: true } : PARAMETERS[name]),
});

// As input, so that the schemas allow fields that a later release adds.
const jsonOf = (schema: z.ZodMiniType): object => ({
  'application/json': { schema: { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined } },
});

export function openApiDocument(version: string): object {
  const failed = { $ref: '#/components/responses/Failure' };
  const paths = Object.entries(ENDPOINTS).map(([operationId, { path, summary, query, schema }]) => {
    const parameters = [
      ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => parameter(name, 'path')),
      ...[...query, 'at'].map((name) => parameter(name, 'query')),
    ];
    const responses = { 200: { description: summary, content: jsonOf(schema) }, default: failed };
    return [API_PATH + path, { get: { operationId, summary, parameters, responses } }];
  });
  const stream = {
    description: 'A `change` event now, on each change and every 10 s',
    content: { 'text/event-stream': {} },
  };
  const events = {
    operationId: 'events',
    summary: 'Server-sent events',
    responses: { 200: stream, default: failed },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Berth', version, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    servers: [{ url: BASE_PATH || '/' }],
    paths: { ...Object.fromEntries(paths), [`${API_PATH}/events`]: { get: events } },
    components: { responses: { Failure: { description: 'What went wrong', content: jsonOf(ApiFailure) } } },
  };
}
