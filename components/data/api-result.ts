import { type AnswerOf, ENDPOINTS, type EndpointName } from '@/lib/api/endpoints';
import { withQuery } from '@/lib/api/paths';
import { ApiFailure } from '@/lib/api/rows';

export type Query = Readonly<Record<string, string | number | null | undefined>>;

export interface ApiReply {
  readonly status: number;
  readonly body: unknown;
}

export interface ApiErrorBody {
  readonly code: string;
  readonly message: string;
}

/** A parameter that the API refused, with the API's explanation. */
export interface IgnoredParameter {
  readonly name: string;
  readonly value: string;
  readonly message: string;
}

/** An API error is cached like an answer, because a job that is not found may appear a second later. */
export interface ApiResult<Answer> {
  readonly answer?: Answer;
  readonly error?: ApiErrorBody;
  readonly ignored: readonly IgnoredParameter[];
  /** The path and query that gave it, without the ignored parameters. */
  readonly target?: string;
}

/** Whether asking again later may well give an answer. */
export const isPassingFailure = (error: ApiErrorBody | undefined): boolean =>
  error?.code === 'not-ready' || error?.code === 'busy' || error?.code === 'internal';

/** Checks a reply against the endpoint's schema. Null if it is neither an answer nor an error of Berth's. */
export function readReply<Name extends EndpointName>(
  endpoint: Name,
  { status, body }: ApiReply,
): Pick<ApiResult<AnswerOf<Name>>, 'answer' | 'error'> | null {
  if (status !== 200) return ApiFailure.safeParse(body).data ?? null;
  const { data } = ENDPOINTS[endpoint].schema.safeParse(body);
  return data ? { answer: data as AnswerOf<Name> } : null;
}

/**
 * Asks the API through `send`. If the API refuses a parameter, it asks again without it, so that a mistyped URL still gives a page.
 */
export async function loadResult<Name extends EndpointName>(
  request: { readonly endpoint: Name; readonly path: string },
  query: Query,
  send: (target: string) => Promise<ApiReply>,
): Promise<ApiResult<AnswerOf<Name>>> {
  const target = withQuery(request.path, query);
  const reply = await send(target);
  const read = readReply(request.endpoint, reply);
  if (!read && reply.status === 200)
    throw new Error('Its reply is not one that this page understands. Reload the page.');
  if (!read) throw new Error(`Something in between answered with HTTP ${reply.status}.`);

  const { error } = read;
  const name = error?.code === 'bad-request' ? refusedParameter(error.message, query) : undefined;
  // A request that is refused whole would get the event stream refused too, so it has no target to watch.
  if (!error || name === undefined)
    return { ...read, ignored: [], ...(error?.code !== 'bad-request' && { target }) };
  const result = await loadResult(request, { ...query, [name]: null }, send);
  return {
    ...result,
    ignored: [{ name, value: String(query[name]), message: error.message }, ...result.ignored],
  };
}

/** The API's message names the parameter at fault before any other. */
const refusedParameter = (message: string, query: Query): string | undefined =>
  message.split(/\W+/).find((word) => Object.hasOwn(query, word) && query[word]);
