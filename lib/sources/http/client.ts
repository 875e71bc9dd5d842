import { once } from 'node:events';
import http, { type ClientRequest, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { type ConnectionOptions, checkServerIdentity } from 'node:tls';
import { SECOND } from '@/lib/domain/time';
import { type Chunks, gunzip } from '../chunks';
import { type ClockOffset, clockOffsetOf } from './clock-offset';
import { ProxyError, StatusError, TimeoutError, codeOf } from './errors';
import { type ProxyServer, bareHostname, proxyAgent } from './proxy';

const PROXY_AUTHENTICATION_REQUIRED = 407;

export interface Credentials {
  readonly headers?: OutgoingHttpHeaders;
  readonly tls?: Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'servername' | 'rejectUnauthorized'>;
}

export interface GetOptions {
  readonly proxy: ProxyServer | null;
  /** Called for each request, within its time limits, so that credentials can rotate. */
  readonly credentials: () => Credentials | Promise<Credentials>;
  /** How long the server may send nothing, before or during its reply. */
  readonly silenceMs: number;
  /** How long the whole reply may take. */
  readonly deadlineMs?: number;
  readonly signal?: AbortSignal;
  /** Told what a successful reply shows of the server's clock, before its body is read. */
  readonly onClock?: (offset: ClockOffset | null) => void;
}

/**
 * Sends one GET and gives `read` the body as it arrives. No redirect is followed, so a credential reaches no
 * other host. Throws one of the errors in `errors.ts`, a network error of Node's, or what `read` threw.
 */
export async function httpGet<Value>(
  url: URL,
  options: GetOptions,
  read: (body: Chunks) => Promise<Value>,
): Promise<Value> {
  const { proxy, silenceMs, deadlineMs } = options;
  options.signal?.throwIfAborted();
  // Not AbortSignal.any, which on Node 20 leaks a little into the long-lived signal at every call.
  const controller = new AbortController();
  const { signal } = controller;
  const abort = (): void => controller.abort();
  const abortAfter = (limit: TimeoutError['limit'], ms: number): NodeJS.Timeout =>
    setTimeout(() => controller.abort(new TimeoutError(limit, ms)), ms);
  const silence = abortAfter('silence', silenceMs);
  const deadline = deadlineMs === undefined ? undefined : abortAfter('deadline', deadlineMs);
  options.signal?.addEventListener('abort', abort);
  // Neither a credential plugin nor a request that has no socket yet ends when the signal does.
  const aborted = once(signal, 'abort').then(() => Promise.reject(signal.reason));

  async function* resettingSilence(response: IncomingMessage): Chunks {
    for await (const chunk of response) {
      silence.refresh();
      yield chunk;
    }
    // A body with no declared length seems to end well when its socket is closed.
    signal.throwIfAborted();
  }

  let request: ClientRequest | undefined;
  try {
    const credentials = await Promise.race([aborted, (async () => options.credentials())()]);
    const sentAt = Date.now();
    request = send(url, credentials, proxy, signal);
    const response = await Promise.race([aborted, successfulResponse(request, proxy)]);
    options.onClock?.(clockOffsetOf(response.headers, sentAt, Date.now()));
    const body = resettingSilence(response);
    return await read(response.headers['content-encoding'] === 'gzip' ? gunzip(body) : body);
  } catch (thrown) {
    const error: unknown = signal.aborted ? signal.reason : thrown;
    // A request gets its socket only once the proxy has accepted it.
    if (!proxy || !request || request.socket || error instanceof ProxyError) throw error;
    throw proxyError(
      proxy,
      error instanceof TimeoutError ? 'does not answer' : `gave no connection (${codeOf(error)})`,
    );
  } finally {
    clearTimeout(silence);
    clearTimeout(deadline);
    options.signal?.removeEventListener('abort', abort);
    abort();
  }
}

function send(
  url: URL,
  { headers, tls }: Credentials,
  proxy: ProxyServer | null,
  signal: AbortSignal,
): ClientRequest {
  const options: https.RequestOptions & ConnectionOptions = {
    ...tls,
    // Like Go, trust a CA file that holds only an intermediate. With no such file, this would make Node 20
    // forget NODE_EXTRA_CA_CERTS.
    allowPartialTrustChain: tls?.ca !== undefined,
    // In a tunnel to an IP address, Node would check the certificate against the proxy's name.
    checkServerIdentity: (_, certificate) =>
      checkServerIdentity(tls?.servername ?? bareHostname(url), certificate),
    headers: { 'accept-encoding': 'gzip', 'user-agent': 'berth', ...headers },
    agent: proxy ? proxyAgent(proxy, url, signal) : false,
    signal,
  };
  return (url.protocol === 'https:' ? https : http).get(url, options);
}

function successfulResponse(request: ClientRequest, proxy: ProxyServer | null): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    // The agent passes on a refused tunnel as if it were the server's answer.
    let tunnelRefused = false;
    request.on(
      'proxyConnect',
      ({ statusCode }: { statusCode: number }) => (tunnelRefused = statusCode !== 200),
    );
    request.on('error', reject).on('response', (response) => {
      const { statusCode = 0, headers } = response;
      if (statusCode === 200) resolve(response);
      else if (proxy && (tunnelRefused || statusCode === PROXY_AUTHENTICATION_REQUIRED)) {
        reject(proxyError(proxy, `answered ${statusCode} ${http.STATUS_CODES[statusCode] ?? ''}`.trim()));
      } else reject(new StatusError(statusCode, retryAfterMs(headers['retry-after']), headers.location));
    });
  });
}

const proxyError = ({ url, setting }: ProxyServer, problem: string): ProxyError =>
  new ProxyError(`the proxy ${url.host} ${problem}. Check ${setting}`);

/** The wait that a Retry-After header asks for, in seconds or as a date. */
function retryAfterMs(header = ''): number {
  return (/^\d+$/.test(header) ? Number(header) * SECOND : Date.parse(header) - Date.now()) || 0;
}
