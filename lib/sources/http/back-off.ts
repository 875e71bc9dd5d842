export interface BackOff {
  /** The wait after one failure. It doubles with each further one. */
  readonly firstRetryMs: number;
  readonly maxRetryMs: number;
  /** The longest wait that a server may ask for. */
  readonly maxRetryAfterMs: number;
}

/** How long to wait after a number of failures in a row. Jitter keeps replicas from returning together. */
export function retryDelayMs(backOff: BackOff, failures: number, retryAfterMs: number): number {
  const doubled = Math.min(backOff.maxRetryMs, backOff.firstRetryMs * 2 ** (failures - 1));
  return Math.max(doubled * (1 - Math.random() / 4), Math.min(retryAfterMs, backOff.maxRetryAfterMs));
}
