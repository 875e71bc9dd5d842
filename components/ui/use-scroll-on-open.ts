import { useIsFetching } from '@tanstack/react-query';
import { type RefObject, useEffect, useRef } from 'react';

/**
 * Gives a ref for an element that a link opens the page at, if `wanted` was true when the page opened.
 * Cards above it grow as their answers arrive, so it scrolls again until it is `ready` and they all have one.
 */
export function useScrollOnOpen(wanted: boolean, ready: boolean): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  const pending = useRef(wanted);
  const loading = useIsFetching({ predicate: ({ state }) => state.status === 'pending' });
  useEffect(() => {
    if (!pending.current) return;
    // This waits for a frame, because the router first scrolls a new page to its top.
    requestAnimationFrame(() => element.current?.scrollIntoView());
    pending.current = !ready || loading > 0;
  }, [ready, loading]);
  return element;
}
