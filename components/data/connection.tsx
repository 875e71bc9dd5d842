'use client';

import { QueryClient, QueryClientProvider, focusManager } from '@tanstack/react-query';
import { type ReactNode, createContext, useContext, useEffect, useMemo, useState } from 'react';
import { keepCurrent } from './live-updates';
import { type PageStatus, type StreamState, pageStateOf } from './page-state';

interface Connection {
  readonly stream: StreamState;
  readonly clockHeld: boolean;
  /** The status of the page on screen, for the header and the links, which sit outside it. */
  readonly status: PageStatus;
  /** A page reports its status here, and null when it leaves. */
  readonly reportStatus: (status: PageStatus | null) => void;
}

const ConnectionContext = createContext<Connection | null>(null);

export function useConnection(): Connection {
  const connection = useContext(ConnectionContext);
  if (!connection) throw new Error('useConnection needs a ConnectionProvider above it.');
  return connection;
}

/** One retry covers a replica's restart. After a timeout it would only delay the warning. */
const retry = (failures: number, { cause }: Error): boolean =>
  failures < 1 && !(cause instanceof DOMException && cause.name === 'TimeoutError');

/** Follows Berth's events, which keep the answers on screen current. */
export function ConnectionProvider({
  clockHeld,
  children,
}: {
  clockHeld: boolean;
  children: ReactNode;
}): ReactNode {
  const [stream, setStream] = useState<StreamState>('connecting');
  const [reported, reportStatus] = useState<PageStatus | null>(null);
  const [client] = useState(
    () =>
      new QueryClient({
        defaultOptions: {
          queries: {
            staleTime: 2000,
            retry,
            retryDelay: 300,
            networkMode: 'always',
            refetchOnWindowFocus: false,
          },
        },
      }),
  );
  useEffect(() => {
    // React Query would hold back polls and retries in a hidden tab, where notifications depend on them.
    focusManager.setFocused(true);
    return keepCurrent(client, setStream);
  }, [client]);
  const connection = useMemo(
    () => ({
      stream,
      clockHeld,
      status: reported ?? pageStateOf({ stream, clockHeld }).status,
      reportStatus,
    }),
    [stream, clockHeld, reported],
  );
  return (
    <QueryClientProvider client={client}>
      <ConnectionContext value={connection}>{children}</ConnectionContext>
    </QueryClientProvider>
  );
}
