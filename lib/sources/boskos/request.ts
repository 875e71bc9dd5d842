import { json } from 'node:stream/consumers';
import { unescape } from 'node:querystring';
import { SECOND } from '@/lib/domain/time';
import type { Chunks } from '../chunks';
import { httpGet } from '../http/client';
import { ProxyError, StatusError, TimeoutError, codeOf } from '../http/errors';
import { proxyFromEnvironment } from '../http/proxy';

const TIMEOUT_MS = 5 * SECOND;
/** An answer has one entry for each owner, so this is room for tens of thousands. */
const MAX_BYTES = 4 * 1024 * 1024;

export const NOT_A_METRIC = "the answer is not boskos's /metric. Check --boskos-url";

/** Gets the JSON of one resource type. Its errors are shown as they are. */
export type MetricLoader = (type: string, signal: AbortSignal) => Promise<unknown>;

async function* bounded(body: Chunks): Chunks {
  let size = 0;
  for await (const chunk of body) {
    if ((size += chunk.length) > MAX_BYTES) throw new RangeError();
    yield chunk;
  }
}

/** Only Berth's own words, since the server's or the parser's can quote an owner. */
function causeOf(error: unknown): string {
  if (error instanceof TimeoutError) return `it gave no answer in ${error.ms / SECOND} s`;
  if (error instanceof ProxyError) return error.message;
  if (error instanceof SyntaxError || error instanceof RangeError) return NOT_A_METRIC;
  if (!(error instanceof StatusError)) return `it is unreachable (${codeOf(error)})`;
  return error.status === 404
    ? 'it has no resource of that type, or cannot read its storage (404 Not Found)'
    : `it answered HTTP ${error.status}`;
}

/** The same port takes writes with no login, so this asks for `/metric` alone and follows no redirect. */
export function metricLoader(address: string, timeoutMs = TIMEOUT_MS): MetricLoader {
  const { origin, pathname, host, username, password } = new URL(address);
  const base = origin + pathname.replace(/(\/metric)?\/*$/, '');
  const login = Buffer.from(unescape(`${username}:${password}`)).toString('base64');
  const headers = username || password ? { authorization: `Basic ${login}` } : {};
  const options = {
    proxy: proxyFromEnvironment(new URL(base), process.env),
    credentials: () => ({ headers }),
    silenceMs: timeoutMs,
    deadlineMs: timeoutMs,
  };
  return async (type, signal) => {
    const url = new URL(`${base}/metric?${new URLSearchParams({ type })}`);
    try {
      return await httpGet(url, { ...options, signal }, (body) => json(bounded(body)));
    } catch (cause) {
      throw new Error(`Cannot read ${type} from boskos at ${host}: ${causeOf(cause)}.`, { cause });
    }
  };
}
