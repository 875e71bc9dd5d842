'use client';

import { type Query, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, createContext, useContext, useEffect, useState } from 'react';
import type { ChangeEvent } from '@/lib/api/change-event';
import { followEvents } from './event-stream';

export type Liveness = 'connecting' | 'live' | 'loading' | 'stale' | 'offline';

const LivenessContext = createContext<Liveness>('connecting');

export const useLiveness = (): Liveness => useContext(LivenessContext);

function livenessOf(event: ChangeEvent | null): Liveness {
  if (!event) return 'offline';
  return !event.ready ? 'loading' : event.stale ? 'stale' : 'live';
}

const everyMsOf = ({ meta }: Query): number => (typeof meta?.everyMs === 'number' ? meta.everyMs : 0);

/** Refetches what is on screen, one round at a time. A change during a round earns one more. */
function refresher(client: QueryClient): () => Promise<void> {
  let busy = false;
  let again = false;
  const refetch = (predicate: (query: Query) => boolean): Promise<void> =>
    client.invalidateQueries({ predicate }, { cancelRefetch: false });
  return async () => {
    again = true;
    if (busy) return;
    busy = true;
    while (again) {
      // A fetch that is already under way may have been answered before the change.
      again = client.isFetching({ predicate: (query) => everyMsOf(query) === 0 }) > 0;
      void refetch(
        (query) => everyMsOf(query) > 0 && Date.now() - query.state.dataUpdatedAt > everyMsOf(query),
      );
      await refetch((query) => everyMsOf(query) === 0);
      if (again) await new Promise((resolve) => setTimeout(resolve, 20));
    }
    busy = false;
  };
}

/** One more try rides out a replica's restart. After a timeout it would only delay the warning. */
const retry = (failures: number, { cause }: Error): boolean =>
  failures < 1 && !(cause instanceof DOMException && cause.name === 'TimeoutError');

export function LiveProvider({ children }: { children: ReactNode }): ReactNode {
  const [liveness, setLiveness] = useState<Liveness>('connecting');
  const [client] = useState(
    () =>
      new QueryClient({
        defaultOptions: { queries: { staleTime: 2000, retry, retryDelay: 300, networkMode: 'always' } },
      }),
  );
  useEffect(() => {
    const refresh = refresher(client);
    // Fetching when the stream is lost, too, keeps pages current behind a proxy that blocks streams.
    return followEvents((event) => {
      setLiveness(livenessOf(event));
      void refresh();
    });
  }, [client]);
  return (
    <QueryClientProvider client={client}>
      <LivenessContext value={liveness}>{children}</LivenessContext>
    </QueryClientProvider>
  );
}
