import * as z from 'zod/mini';
import { MOST_WATCHED } from '@/lib/api/change-event';
import { ENDPOINTS, REPORT_CSV } from '@/lib/api/endpoints';
import { PARAMETERS, type ParameterName, type ParameterOverrides } from '@/lib/api/parameters';
import { API_PATH, BASE_PATH } from '@/lib/api/paths';
import { ApiFailure } from '@/lib/api/rows';

const pathParameter = (name: string): object => ({
  name,
  in: 'path',
  required: true,
  schema: { type: 'string' },
});

function queryParameter(name: ParameterName, overrides: ParameterOverrides): object {
  const parameter = overrides[name] ?? PARAMETERS[name];
  // A number is described as it is once parsed. A time or duration has no JSON form then, so it is described as the text given.
  const { description, ...schema } = z.toJSONSchema(parameter, {
    io: ['at', 'maintenance', 'p90', 'since', 'until'].includes(name) ? 'input' : 'output',
  });
  const required = !parameter.safeParse(undefined).success;
  return { name, in: 'query', required, description, schema: { ...schema, $schema: undefined } };
}

// As input, so that the schemas allow fields that a later release adds.
const jsonOf = (schema: z.ZodMiniType): object => ({
  'application/json': { schema: { ...z.toJSONSchema(schema, { io: 'input' }), $schema: undefined } },
});

export function openApiDocument(version: string): object {
  const failed = { $ref: '#/components/responses/Failure' };
  const paths = Object.entries(ENDPOINTS).map(
    ([operationId, { path, summary, query, overrides, schema }]) => {
      const parameters = [
        ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => pathParameter(name)),
        ...[...query, 'at' as const].map((name) => queryParameter(name, overrides)),
      ];
      const responses = { 200: { description: summary, content: jsonOf(schema) }, default: failed };
      return [API_PATH + path, { get: { operationId, summary, parameters, responses } }];
    },
  );
  const stream = {
    description:
      'A `change` event now, on each change and every 10 s. With `watch`, `answer` and `heartbeat` events instead',
    content: { 'text/event-stream': {} },
  };
  const events = {
    operationId: 'events',
    summary: 'Server-sent events',
    parameters: [
      {
        name: 'watch',
        in: 'query',
        required: false,
        description: 'The path and query of a route whose answer to send, and then each change to it',
        schema: { type: 'array', items: { type: 'string' }, maxItems: MOST_WATCHED },
      },
    ],
    responses: { 200: stream, default: failed },
  };
  const reportCsv = {
    operationId: 'reportCsv',
    summary: REPORT_CSV.summary,
    parameters: [...REPORT_CSV.query, 'at' as const].map((name) =>
      queryParameter(name, REPORT_CSV.overrides),
    ),
    responses: { 200: { description: REPORT_CSV.summary, content: { 'text/csv': {} } }, default: failed },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Berth', version, license: { name: 'Apache-2.0', identifier: 'Apache-2.0' } },
    servers: [{ url: BASE_PATH || '/' }],
    paths: {
      ...Object.fromEntries(paths),
      [`${API_PATH}/events`]: { get: events },
      [API_PATH + REPORT_CSV.path]: { get: reportCsv },
    },
    components: { responses: { Failure: { description: 'What went wrong', content: jsonOf(ApiFailure) } } },
  };
}
