'use client';

import { WifiOff } from 'lucide-react';
import { type ReactNode, createContext, useCallback, useContext, useEffect, useRef, useState } from 'react';
import { Banner } from '../ui/banner';
import { loadResult } from './api-result';
import { useConnection } from './connection';
import { fetchApi } from './fetch-api';
import { requests } from './requests';

/** If Berth may be down, this cancels `event`, and calls `navigate` only once Berth has answered. */
type Guard = (event: { preventDefault: () => void }, navigate: () => void) => void;

const GuardContext = createContext<Guard>(() => {});

export const useNavigationGuard = (): Guard => useContext(GuardContext);

/** Keeps the last page while Berth is down, where a link would give the browser's error page. */
export function NavigationGuard({ children }: { children: ReactNode }): ReactNode {
  const { stream, status } = useConnection();
  const mayBeDown = stream === 'lost' || status === 'offline';
  const [blocked, setBlocked] = useState(false);
  if (blocked && !mayBeDown) setBlocked(false);
  const probe = useRef<AbortController>(null);
  useEffect(() => () => probe.current?.abort(), []);

  const guard = useCallback<Guard>(
    (event, navigate) => {
      probe.current?.abort();
      if (!mayBeDown) return;
      event.preventDefault();
      const { signal } = (probe.current = new AbortController());
      loadResult(requests.present, requests.present.query, (target) => fetchApi(target, signal)).then(
        () => {
          setBlocked(false);
          navigate();
        },
        () => signal.aborted || setBlocked(true),
      );
    },
    [mayBeDown],
  );
  return (
    <GuardContext value={guard}>
      {children}
      {blocked && (
        <div className="fixed inset-x-3 bottom-4 z-30 mx-auto max-w-xl rounded-lg shadow-xl">
          <Banner color="status-wrong" icon={WifiOff} role="alert" title="That page cannot be opened.">
            Berth is out of reach, so this one stays.
          </Banner>
        </div>
      )}
    </GuardContext>
  );
}
