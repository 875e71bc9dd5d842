import { type Context, type Env, Hono } from 'hono';
import { TrieRouter } from 'hono/router/trie-router';
import * as z from 'zod/mini';
import { ApiError } from '@/lib/api/api-error';
import { ENDPOINTS, type EndpointName, type PathNames, REPORT_CSV } from '@/lib/api/endpoints';
import { PARAMETERS, type Query } from '@/lib/api/parameters';
import { unescapeDots } from '@/lib/api/paths';

const ROUTES = { reportCsv: REPORT_CSV, ...ENDPOINTS };

/** A request to the API, parsed. It is plain data, so another thread can answer it. */
export interface Question {
  readonly route: EndpointName | 'reportCsv';
  readonly names: PathNames;
  readonly query: Query;
}

/** Equal questions have equal keys. */
export const keyOf = (question: Question): string => JSON.stringify(question);

/** Routes match the path as it was sent, so that an escaped slash or line break stays part of a name. */
export const rawPath = (request: Request): string => new URL(request.url).pathname.replace(/(.)\/$/, '$1');

/** A name may span segments, as some proxies turn its `%2F` back into a slash. */
const honoPath = (path: string): string => path.replace(/\{(\w+)\}/g, ':$1').replace(':name', ':name{.+}');

/** Hono's default router lets such a name swallow the rest of the path. */
export const newRouter = <Handler>(): TrieRouter<Handler> => new TrieRouter();

function questionParser(route: Question['route']): (context: Context) => Question {
  const { query: parameters, overrides }: Pick<(typeof ENDPOINTS)[EndpointName], 'query' | 'overrides'> =
    ROUTES[route];
  const schema = z.object(
    Object.fromEntries(
      [...parameters, 'at' as const].map((name) => [name, overrides[name] ?? PARAMETERS[name]]),
    ),
  );
  return ({ req }) => {
    // A form sends its empty fields too, and those ask for nothing.
    const given = Object.entries({ ...req.query(), jobs: req.queries('jobs')?.join() ?? '' }).filter(
      ([, value]) => value.trim() !== '',
    );
    const { data, error } = schema.safeParse(Object.fromEntries(given));
    if (!data)
      throw new ApiError('bad-request', `${error.issues[0]?.path.join('.')} ${error.issues[0]?.message}.`);
    const names = Object.entries<string>(req.param()).map(([key, value]) => [key, unescapeDots(value)]);
    return { route, names: Object.fromEntries(names) as PathNames, query: data as Query };
  };
}

/** An app with every route of the API, each of which hands its question to `handle`. */
export function questionRoutes<Bindings extends Env>(
  handle: (question: Question, context: Context<Bindings>) => Response | Promise<Response>,
): Hono<Bindings> {
  const app = new Hono<Bindings>({ getPath: rawPath, router: newRouter() });
  for (const route of Object.keys(ROUTES) as Question['route'][]) {
    const parse = questionParser(route);
    app.get(honoPath(ROUTES[route].path), (context) => handle(parse(context), context));
  }
  return app;
}

interface Parsed {
  question?: Question;
  error?: Error;
}

const parser = questionRoutes<{ Bindings: Parsed }>((question, context) => {
  context.env.question = question;
  return context.body(null);
}).onError((error, context) => {
  context.env.error = error;
  return context.body(null);
});

/** The question that a path under the API asks, with its query. Throws an ApiError if it asks none. */
export async function questionAt(target: string): Promise<Question> {
  const parsed: Parsed = {};
  if (target.startsWith('/')) await parser.request(target, undefined, parsed);
  if (parsed.question) return parsed.question;
  throw (
    parsed.error ??
    new ApiError('bad-request', 'watch must be the path of a route without /api/v1, such as /queues/gpu.')
  );
}
