import type { Query, QueryClient } from '@tanstack/react-query';

const PAUSE_MS = 20;

const maxAgeOf = ({ meta }: Query): number => (typeof meta?.maxAgeMs === 'number' ? meta.maxAgeMs : 0);

const followsEveryChange = (query: Query): boolean => maxAgeOf(query) === 0;

const isTooOld = (query: Query): boolean =>
  !followsEveryChange(query) &&
  (query.state.status === 'error' || Date.now() - query.state.dataUpdatedAt > maxAgeOf(query));

/** Gives a function that refetches what is on screen. Calls that come during a refetch cause one more. */
export function createRefetch(client: QueryClient): () => Promise<void> {
  let running = false;
  let requested = false;
  const refetch = (predicate: (query: Query) => boolean): Promise<void> =>
    client.invalidateQueries({ predicate }, { cancelRefetch: false });
  return async () => {
    requested = true;
    if (running) return;
    running = true;
    while (requested) {
      // A fetch that is already under way may have been answered before the change.
      requested = client.isFetching({ predicate: followsEveryChange }) > 0;
      void refetch(isTooOld);
      await refetch(followsEveryChange);
      if (requested) await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    running = false;
  };
}
