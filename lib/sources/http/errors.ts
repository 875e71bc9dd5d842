/** The server answered with a status other than 200. */
export class StatusError extends Error {
  constructor(
    readonly status: number,
    readonly retryAfterMs = 0,
    readonly location?: string,
  ) {
    super(`HTTP ${status}`);
  }
}

/** The server was silent for too long, or its whole reply took too long. */
export class TimeoutError extends Error {
  constructor(
    readonly limit: 'silence' | 'deadline',
    readonly ms: number,
  ) {
    super(`timed out after ${ms} ms`);
  }
}

/** The request did not get past the proxy. The message is a clause that holds no credential. */
export class ProxyError extends Error {}

/** Node's code for an error. Unlike its message, the code cannot quote a credential or a job. */
export function codeOf(error: unknown): string {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === 'string' && /^[A-Z][A-Z\d_]*$/.test(code) ? code : 'unknown error';
}

export const isTlsError = (error: unknown): boolean =>
  /CERT|TLS|SSL|SIGNATURE|ISSUER|EPROTO/.test(codeOf(error));

export const hasStatus = (error: unknown, status: number): boolean =>
  error instanceof StatusError && error.status === status;

/** How long the server asked Berth to wait, or 0. */
export const retryAfterOf = (error: unknown): number =>
  error instanceof StatusError ? error.retryAfterMs : 0;
