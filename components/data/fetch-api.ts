import { API_PATH, BASE_PATH } from '@/lib/api/paths';
import type { ApiReply } from './api-result';

const TIMEOUT_MS = 10_000;
/** An answer about months of the past may take longer, and is no sign that Berth is down. */
const SLOW_TIMEOUT_MS = 60_000;

/** The browser's only way to the API. It throws unless a JSON reply arrives in time. */
export async function fetchApi(target: string, signal: AbortSignal, mayBeSlow = false): Promise<ApiReply> {
  const response = await fetch(BASE_PATH + API_PATH + target, {
    signal: AbortSignal.any([signal, AbortSignal.timeout(mayBeSlow ? SLOW_TIMEOUT_MS : TIMEOUT_MS)]),
  }).catch((cause: unknown) => {
    throw new Error('Berth does not answer.', { cause });
  });
  const body: unknown = await response.json().catch((cause: unknown) => {
    throw new Error(
      `The reply (HTTP ${response.status}) is not JSON. If Berth is behind a login, reload the page.`,
      { cause },
    );
  });
  return { status: response.status, body };
}
