'use client';

import { type ReactNode, type SyntheticEvent, useEffect, useRef, useState } from 'react';

/** A table row stands for the job that is named inside it. */
function jobAt(target: EventTarget): string | null {
  if (!(target instanceof Element)) return null;
  const named = target.closest('[data-job]') ?? target.closest('tr')?.querySelector('[data-job]');
  return named?.getAttribute('data-job') ?? null;
}

/**
 * Lights the bar and the table row of the job under the pointer or the keyboard's focus. Both carry `data-job`.
 * It sets `data-lit` itself, because rendering thousands of bars again on each move would be slow.
 */
export function JobHighlight({ children }: { children: ReactNode }): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  const [id, setId] = useState<string | null>(null);
  useEffect(() => {
    if (id === null) return;
    const named = area.current?.querySelectorAll(`[data-job="${CSS.escape(id)}"]`) ?? [];
    const lit = [...named].map((element) => element.closest('tr') ?? element);
    lit.forEach((element) => element.setAttribute('data-lit', ''));
    return () => lit.forEach((element) => element.removeAttribute('data-lit'));
  }, [id]);
  const light = ({ target }: SyntheticEvent): void => setId(jobAt(target));
  return (
    <div
      ref={area}
      className="[&_tr[data-lit]]:bg-link/10 flex flex-col gap-4"
      onPointerOver={light}
      onFocus={light}
      onPointerLeave={() => setId(null)}
      onBlur={() => setId(null)}
    >
      {children}
    </div>
  );
}
