import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { decode } from '@/lib/config/decode';
import { InputError } from '@/lib/domain/input-error';
import { causeOf } from '../cause';
import { type ProxyServer, proxyFromEnvironment } from '../http/proxy';
import { parseToken } from '../token';

export interface DeckAddress {
  /** Without credentials or a trailing slash, so it is safe to show. */
  readonly base: string;
  readonly host: string;
  readonly proxy: ProxyServer | null;
  /** The Authorization header, read afresh so that a rotated token is picked up. */
  authorization(): string | null;
}

/** Throws an InputError, which repeats neither the URL nor the token, as either can hold a secret. */
export function deckAddress(text: string, tokenFile?: string): DeckAddress {
  const url = URL.canParse(text) ? new URL(text) : null;
  if (url === null || !/^https?:$/.test(url.protocol)) {
    throw new InputError("Deck's address must be an http or https URL, such as https://prow.example.org.");
  }
  const login = url.username || url.password ? unescape(`${url.username}:${url.password}`) : null;
  // The server changes directory after start-up.
  const tokenPath = tokenFile === undefined ? null : resolve(tokenFile);
  const authorization = (): string | null => {
    if (tokenPath !== null) return `Bearer ${readToken(tokenPath)}`;
    return login && `Basic ${Buffer.from(login).toString('base64')}`;
  };
  authorization();
  const prefix = url.pathname.replace(/(\/prowjobs\.js|\/config)?\/*$/, '');
  return {
    base: url.origin + prefix,
    host: url.host,
    proxy: proxyFromEnvironment(url, process.env),
    authorization,
  };
}

function readToken(path: string): string {
  try {
    return parseToken(decode({ path, bytes: readFileSync(path) }));
  } catch (error) {
    throw new InputError(`Cannot use the token file ${path}: ${causeOf(error)}.`);
  }
}
