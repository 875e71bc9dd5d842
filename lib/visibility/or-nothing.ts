import { setTimeout as sleep } from 'node:timers/promises';
import { HistoryUnavailable } from '@/lib/history/store-connection';

/** For what a live answer would like from the store, and can do without. */
export function orNothingAfter<Result>(
  waitMs: number,
  fetching: Promise<Result>,
): Promise<Result | undefined> {
  const unlessFailed = fetching.catch((error: unknown) => {
    if (error instanceof HistoryUnavailable) return undefined;
    throw error;
  });
  return Promise.race([unlessFailed, sleep(waitMs, undefined, { ref: false })]);
}
