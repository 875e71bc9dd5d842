import type { Query, QueryClient } from '@tanstack/react-query';
import { LONGEST_REFRESH_MS } from '@/lib/api/change-event';
import { SECOND } from '@/lib/domain/time';
import { isPassingFailure } from './api-result';
import { followsEveryChange, maxAgeOf, resultOf } from './query-meta';

const PAUSE_MS = 20;
const RETRY_AFTER_MS = 2 * SECOND;
/** Even where nothing changes, an answer is fetched again at this age. So is one whose updates have stopped coming. */
const OLDEST_MS = LONGEST_REFRESH_MS + 15 * SECOND;

/** Fetches the answers on screen again. */
export class Refetcher {
  private changedAt = -Infinity;
  private running = false;
  private requested = false;

  constructor(private readonly client: QueryClient) {}

  /** Fetches those that have failed or grown too old. `changed` says that what they show may just have changed. */
  refetchOld(changed: boolean): void {
    if (changed) this.changedAt = Date.now();
    void this.refetch((query) => this.isTooOld(query));
  }

  /** Fetches the costly answers that are older than `ageMs`. With no age, one that is on its way is asked for afresh. */
  refetchUnwatched(ageMs = -Infinity): void {
    const predicate = (query: Query): boolean =>
      Number.isFinite(maxAgeOf(query)) && Date.now() - query.state.dataUpdatedAt > ageMs;
    void this.client.invalidateQueries({ predicate }, { cancelRefetch: ageMs === -Infinity });
  }

  /** For when the stream brings no answers. Calls that come during a refetch cause one more. */
  async refetchAll(): Promise<void> {
    this.requested = true;
    if (this.running) return;
    this.running = true;
    while (this.requested) {
      // A fetch that is already under way may have been answered before the change.
      this.requested = this.client.isFetching({ predicate: followsEveryChange }) > 0;
      this.refetchOld(true);
      await this.refetch(followsEveryChange);
      if (this.requested) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    this.running = false;
  }

  refetch(predicate: (query: Query) => boolean): Promise<void> {
    return this.client.invalidateQueries({ predicate }, { cancelRefetch: false });
  }

  private isTooOld(query: Query): boolean {
    const maxAgeMs = maxAgeOf(query);
    const { status, dataUpdatedAt, errorUpdatedAt } = query.state;
    const age = Date.now() - Math.max(dataUpdatedAt, errorUpdatedAt);
    if (status === 'error' || isPassingFailure(resultOf(query)?.error)) return age > RETRY_AFTER_MS;
    const mayHaveChanged = maxAgeMs !== undefined && this.changedAt >= dataUpdatedAt;
    return age > Math.max(maxAgeMs ?? 0, mayHaveChanged ? 0 : OLDEST_MS);
  }
}
