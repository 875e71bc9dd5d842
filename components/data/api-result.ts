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
}

/**
 * Asks the API through `send`, and checks the reply against the endpoint's schema.
 * If the API refuses a parameter, it asks again without it, so that a mistyped URL still gives a page.
 */
export async function loadResult<Name extends EndpointName>(
  request: { readonly endpoint: Name; readonly path: string },
  query: Query,
  send: (target: string) => Promise<ApiReply>,
): Promise<ApiResult<AnswerOf<Name>>> {
  const { status, body } = await send(withQuery(request.path, query));
  if (status === 200) {
    const parsed = ENDPOINTS[request.endpoint].schema.safeParse(body);
    if (parsed.success) return { answer: parsed.data as AnswerOf<Name>, ignored: [] };
    throw new Error('Its reply is not one that this page understands. Reload the page.');
  }
  const error = ApiFailure.safeParse(body).data?.error;
  if (!error) throw new Error(`Something in between answered with HTTP ${status}.`);

  const name = error.code === 'bad-request' ? refusedParameter(error.message, query) : undefined;
  if (name === undefined) return { error, ignored: [] };
  const result = await loadResult(request, { ...query, [name]: null }, send);
  return {
    ...result,
    ignored: [{ name, value: String(query[name]), message: error.message }, ...result.ignored],
  };
}

/** The API's message names the parameter at fault before any other. */
const refusedParameter = (message: string, query: Query): string | undefined =>
  message.split(/\W+/).find((word) => Object.hasOwn(query, word) && query[word]);
