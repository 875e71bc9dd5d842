import { SECOND } from '@/lib/domain/time';
import { ProxyError, StatusError, TimeoutError, codeOf, isTlsError } from '../http/errors';

// Messages hold only Berth's own words and codes, since a server's or a parser's can quote a credential or a hidden job.

export class CredentialsError extends Error {}

/** The answer is not what a Kubernetes API server sends. */
export class ProtocolError extends Error {}

export class WatchEndedEarlyError extends Error {}

/** Nothing has failed, but the copy has grown too old. */
export class SlowServerError extends Error {}

/** The server no longer has the history that a watch or a `continue` token needs. */
export const GONE = 410;
export const TOO_MANY_REQUESTS = 429;

/** How messages name what Berth follows. */
export interface ResourceDescription {
  readonly namespace: string;
  /** Such as `ProwJobs`. */
  readonly what: string;
  /** The resource as a Role names it. */
  readonly resource: string;
  /** The verbs that Berth needs on it, if those are not get, list and watch. */
  readonly verbs?: string;
  /** What a 404 means. */
  readonly notFound: string;
}

/** Whether the fault lies in Berth's own access, and so says nothing of the cluster's health. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof CredentialsError ||
  (error instanceof StatusError && error.status < 500) ||
  isTlsError(error);

export function describeError(error: unknown, description: ResourceDescription, host: string): string {
  const { what, namespace } = description;
  return `Cannot read ${what} in namespace "${namespace}" of cluster ${host}: ${causeAndFix(error, description)}`;
}

function causeAndFix(error: unknown, description: ResourceDescription): string {
  if (error instanceof StatusError) return statusCauseAndFix(error.status, description);
  if (error instanceof ProxyError) return `${error.message}.`;
  if (error instanceof CredentialsError)
    return `${error.message}. Check that kubectl works with the same kubeconfig.`;
  if (error instanceof ProtocolError) {
    return `${error.message}. Check that the address is a Kubernetes API server, and any proxy in front of it.`;
  }
  if (error instanceof SlowServerError) {
    return 'the API server is slow to answer, and Berth has not caught up. If this lasts, check its load and your network.';
  }
  if (isTlsError(error)) {
    return `the TLS connection failed (${codeOf(error)}). Check the kubeconfig's server address and certificate authority.`;
  }
  return `the API server is unreachable (${networkCause(error)}). Check that it is up, its address, and your network or VPN.`;
}

function networkCause(error: unknown): string {
  if (error instanceof TimeoutError) return `no answer for ${error.ms / SECOND} s`;
  return error instanceof WatchEndedEarlyError ? 'the watch ended early' : codeOf(error);
}

function statusCauseAndFix(status: number, description: ResourceDescription): string {
  const { resource, verbs = 'get, list and watch', notFound } = description;
  switch (status) {
    case 401:
      return 'the credentials were refused (401 Unauthorized). Log in again, or renew the token.';
    case 403:
      return `permission denied (403 Forbidden). Bind this account to a Role with ${verbs} on ${resource} in that namespace.`;
    case 404:
      return notFound;
    case GONE:
      return 'the server no longer has the changes that Berth missed (410 Gone). Wait while Berth lists everything again.';
    case TOO_MANY_REQUESTS:
      return 'the API server is shedding load (429 Too Many Requests). Berth waits as long as it asks; if this lasts, check its priority and fairness settings.';
    default:
      return `the server answered HTTP ${status}. Check the health of the API server, and any proxy in front of it.`;
  }
}
