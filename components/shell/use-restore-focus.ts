import { useEffect, useLayoutEffect, useRef } from 'react';

/** When a job moves from one table to another its link is made anew, and the keyboard's focus follows it. */
export function useRestoreFocus(): void {
  const focused = useRef<HTMLAnchorElement | null>(null);
  useEffect(() => {
    const remember = ({ target }: Event): void => {
      focused.current = target instanceof HTMLAnchorElement ? target : null;
    };
    document.addEventListener('focusin', remember);
    document.addEventListener('pointerdown', remember);
    return () => {
      document.removeEventListener('focusin', remember);
      document.removeEventListener('pointerdown', remember);
    };
  }, []);
  useLayoutEffect(() => {
    const previous = focused.current;
    if (!previous || previous.isConnected || document.activeElement !== document.body) return;
    const links = [...document.querySelectorAll<HTMLAnchorElement>('main a')];
    const sameTarget = links.filter(({ href }) => href === previous.href);
    // A job's bar in the lanes has the same link as its row, and comes first.
    const alike = sameTarget.find(({ className }) => className === previous.className);
    (alike ?? sameTarget[0] ?? document.getElementById('main'))?.focus({ preventScroll: true });
  });
}
