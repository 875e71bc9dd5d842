import { promisify } from 'node:util';
import { constants, gzip } from 'node:zlib';
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import PQueue from 'p-queue';
import { ApiError, STATUS_OF } from '@/lib/api/api-error';
import { oncePer } from '@/lib/domain/collections';
import { HistoryUnavailable } from '@/lib/history/store-connection';

const JSON_TYPE = { 'Content-Type': 'application/json; charset=utf-8' };
const RETRY_AFTER_SECONDS = 2;

/** An answer that many viewers may get. It is plain data, so it can come from another thread. */
export interface Reply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array<ArrayBuffer>;
}

const encoder = new TextEncoder();

export const jsonReply = (answer: unknown): Reply => ({
  status: 200,
  headers: JSON_TYPE,
  body: encoder.encode(JSON.stringify(answer)),
});

/** The error's code and message. Any error but an `ApiError` is a fault in Berth. */
export function errorReply(thrown: unknown, onFault: (error: unknown) => void): Reply {
  const error = thrown instanceof HistoryUnavailable ? new ApiError('not-ready', thrown.message) : thrown;
  if (!(error instanceof ApiError)) onFault(error);
  const { code, message } =
    error instanceof ApiError ? error : new ApiError('internal', 'Berth failed. Its log says why.');
  const status = STATUS_OF[code];
  const headers = status === 503 ? { ...JSON_TYPE, 'Retry-After': String(RETRY_AFTER_SECONDS) } : JSON_TYPE;
  return { ...jsonReply({ error: { code, message } }), status, headers };
}

export const acceptsGzip = (context: Context): boolean =>
  accepts(context, { header: 'Accept-Encoding', supports: ['gzip'], default: 'identity' }) === 'gzip';

const LARGE_BYTES = 500_000;
const largeBodies = new PQueue({ concurrency: 1 });

/** Large bodies are compressed lightly and in turn, or they would fill the thread pool that the small ones need. */
function compress(body: Uint8Array): Promise<Buffer> {
  if (body.length < LARGE_BYTES) return promisify(gzip)(body);
  const options = { level: constants.Z_BEST_SPEED, chunkSize: LARGE_BYTES };
  return largeBodies.add(() => promisify(gzip)(body, options)) as Promise<Buffer>;
}

/** Compressing an answer for each viewer would cost far more than making it. */
const gzipped = oncePer(async ({ body }: Reply) => new Uint8Array(await compress(body)));

export async function send(context: Context, reply: Reply): Promise<Response> {
  const { headers, body } = reply;
  const status = reply.status as ContentfulStatusCode;
  if (status !== 200 || !acceptsGzip(context)) return context.body(body, status, headers);
  return context.body(await gzipped(reply), status, { ...headers, 'Content-Encoding': 'gzip' });
}
