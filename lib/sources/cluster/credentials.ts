import { readFileSync } from 'node:fs';
import type { OutgoingHttpHeaders } from 'node:http';
import { decode } from '@/lib/config/decode';
import { InputError } from '@/lib/domain/input-error';
import { causeOf } from '../cause';
import type { Credentials } from '../http/client';
import { codeOf } from '../http/errors';
import { parseToken } from '../token';
import { authProvider } from './auth-provider';
import { CredentialsError } from './errors';
import { execPlugin } from './exec-plugin';
import type { Target } from './kubeconfig';
import type { UserEntry } from './kubeconfig-schema';

/** Gives the headers and TLS settings for one request. Files are read each time, because they rotate. */
export function credentialsFor({
  cluster,
  user,
}: Pick<Target, 'cluster' | 'user'>): () => Promise<Credentials> {
  const impersonation = impersonationHeaders(user);
  const skipVerify = cluster['insecure-skip-tls-verify'];
  // Like kubectl, send no secret in the clear. This is how `kubectl proxy` is reached.
  if (cluster.server.startsWith('http:') && !skipVerify) return async () => ({ headers: impersonation });

  const provider = user['auth-provider'];
  const plugin = user.exec
    ? execPlugin(user.exec, cluster)
    : provider && authProvider(provider, cluster.server);

  async function load(): Promise<Credentials> {
    const ca = readPem(cluster['certificate-authority-data'], cluster['certificate-authority']);
    const cert = readPem(user['client-certificate-data'], user['client-certificate']);
    const key = readPem(user['client-key-data'], user['client-key']);
    const authorization = authorizationOf(user);
    const fromPlugin = authorization ? undefined : await plugin?.(ca);
    return {
      headers: { ...impersonation, ...(authorization && { authorization }), ...fromPlugin?.headers },
      tls: {
        ca,
        cert,
        key,
        servername: cluster['tls-server-name'],
        ...(skipVerify && { rejectUnauthorized: false }),
        ...fromPlugin?.tls,
      },
    };
  }

  // A plugin may be waiting for a person to log in, and must not be started again at every retry.
  let pending: Promise<Credentials> | null = null;
  return () => (pending ??= load().finally(() => (pending = null)));
}

function authorizationOf({ token, tokenFile, username, password }: UserEntry): string | undefined {
  if (tokenFile) return `Bearer ${readFile(tokenFile, parseToken)}`;
  if (token) return `Bearer ${token.trim()}`;
  return username && `Basic ${Buffer.from(`${username}:${password ?? ''}`).toString('base64')}`;
}

function impersonationHeaders(user: UserEntry): OutgoingHttpHeaders {
  const headers = [
    ['impersonate-user', user.as],
    ['impersonate-uid', user['as-uid']],
    ['impersonate-group', user['as-groups']],
    ...Object.entries(user['as-user-extra'] ?? {}).map(([key, values]) => [
      `impersonate-extra-${encodeURIComponent(key)}`,
      values,
    ]),
  ];
  return Object.fromEntries(headers.filter(([, value]) => value?.length));
}

function readPem(base64: string | undefined, path: string | undefined): string | undefined {
  if (base64) return Buffer.from(base64, 'base64').toString();
  return path && readFile(path, (text) => text);
}

function readFile(path: string, parse: (text: string) => string): string {
  try {
    return parse(decode({ path, bytes: readFileSync(path) }));
  } catch (error) {
    throw new CredentialsError(
      error instanceof InputError
        ? `${path} cannot be used: ${causeOf(error)}`
        : `${path} cannot be opened (${codeOf(error)})`,
    );
  }
}
