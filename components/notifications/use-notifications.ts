import { useEffect, useRef, useState } from 'react';
import { printable } from '@/lib/domain/words';
import { type Progress, type Told, nextNews } from './progress';

export interface Notifications {
  readonly on: boolean;
  /** Why the browser shows none, though the reader asked. */
  readonly refusal: string | null;
  readonly toggle: () => void;
}

const BLOCKED = "Allow them in the browser's settings for this site, and try again.";
const UNSUPPORTED = 'It does not let a page show them.';

/** Asks the browser, and gives the reason if it refuses. */
async function askPermission(): Promise<string | null> {
  if (!window.isSecureContext) return 'It shows them only for pages that are served over HTTPS.';
  if (!('Notification' in window)) return UNSUPPORTED;
  return (await Notification.requestPermission()) === 'granted' ? null : BLOCKED;
}

async function show({ title, body }: Progress): Promise<string | null> {
  if (Notification.permission !== 'granted') return BLOCKED;
  try {
    const notification = new Notification(printable(title), { body: printable(body) });
    notification.onclick = () => window.focus();
    return null;
  } catch {
    // Browsers on Android grant the permission, and then refuse all but a service worker.
    return UNSUPPORTED;
  }
}

/** Once it is turned on, it announces each start and end. `progress` is null while the page cannot be trusted. */
export function useNotifications(progress: Progress | null): Notifications {
  const [{ on, refusal }, setState] = useState({ on: false, refusal: null as string | null });
  const told = useRef<Told>(null);
  useEffect(() => {
    if (!on) told.current = null;
    if (!on || !progress) return;
    const news = nextNews(told.current ?? { progress }, progress);
    told.current = news.told;
    if (news.announce) void show(progress).then((cause) => cause && setState({ on: false, refusal: cause }));
  }, [on, progress]);
  const toggle = (): void => {
    if (on) setState({ on: false, refusal: null });
    else void askPermission().then((cause) => setState({ on: cause === null, refusal: cause }));
  };
  return { on, refusal, toggle };
}
