import { STATUS_CODES } from 'node:http';
import { InputError } from '@/lib/domain/input-error';
import { formatDuration } from '@/lib/domain/time';
import { causeOf } from '../cause';
import type { Chunks } from '../chunks';
import { type GetOptions, httpGet } from '../http/client';
import { StatusError, TimeoutError, codeOf, isTlsError } from '../http/errors';
import type { DeckAddress } from './address';
import type { Timing } from './timing';

export interface Connection extends Pick<GetOptions, 'onClock'> {
  readonly address: DeckAddress;
  readonly timing: Timing;
  readonly signal?: AbortSignal;
}

const NEEDS_TOKEN = 'If Deck is behind a login, give a valid token with --deck-token-file';

/** Gets one path of a Deck and gives `read` the body. Throws an InputError whose `cause` is the original error. */
export async function getFromDeck<Value>(
  { address, timing, signal, onClock }: Connection,
  path: string,
  read: (body: Chunks) => Promise<Value>,
): Promise<Value> {
  const url = new URL(address.base + path);
  const authorization = address.authorization();
  const credentials = { headers: authorization ? { authorization } : {} };
  const { silenceMs, deadlineMs } = timing;
  try {
    return await httpGet(
      url,
      { proxy: address.proxy, credentials: () => credentials, silenceMs, deadlineMs, signal, onClock },
      read,
    );
  } catch (error) {
    throw new InputError(`Cannot read ${url.origin}${url.pathname}: ${requestCause(error, url)}.`, {
      cause: error,
    });
  }
}

function requestCause(error: unknown, url: URL): string {
  if (error instanceof StatusError) return statusCause(error, url);
  if (error instanceof TimeoutError) {
    const duration = formatDuration(error.ms);
    return error.limit === 'silence'
      ? `Deck sent nothing for ${duration}`
      : `the reply took over ${duration}`;
  }
  if (isTlsError(error)) {
    return `the TLS connection failed (${codeOf(error)}). Check the address, and name a private certificate authority in NODE_EXTRA_CA_CERTS`;
  }
  return codeOf(error) === 'ECONNRESET' ? 'the connection closed before the reply ended' : causeOf(error);
}

function statusCause({ status, location }: StatusError, url: URL): string {
  const answer = `it answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (location !== undefined && status >= 300 && status < 400) {
    // The rest of a login redirect can carry a session.
    const target = URL.canParse(location, url.href) ? ` to ${new URL(location, url).origin}` : '';
    return `it redirects${target}, and Berth follows no redirect. Give Deck's final address. ${NEEDS_TOKEN}`;
  }
  if (status === 401 || status === 403) return `${answer}. ${NEEDS_TOKEN}`;
  return status === 404 ? `${answer}. Check that the address is Deck's front page` : answer;
}
