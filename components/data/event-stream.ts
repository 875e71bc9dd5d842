import { API_PATH, BASE_PATH } from '@/lib/api/paths';
import { HEARTBEAT_MS } from '@/lib/api/change-event';

const MAX_SILENCE_MS = 1.5 * HEARTBEAT_MS;
const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 8000;

/** Follows Berth's events for as long as the tab is visible. `onUpdate` hears of each event and each lost stream. */
export function followEvents(onUpdate: (connected: boolean) => void): () => void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  let retryMs = FIRST_RETRY_MS;

  const close = (): void => {
    stream?.close();
    window.clearTimeout(timer);
  };
  // EventSource gives up for good on a proxy's 502, and never notices silence, so reconnecting is done here.
  const reconnectLater = (): void => {
    close();
    onUpdate(false);
    timer = window.setTimeout(open, retryMs * (1 + Math.random() / 2));
    retryMs = Math.min(MAX_RETRY_MS, retryMs * 2);
  };
  const restartSilenceTimer = (): void => {
    window.clearTimeout(timer);
    timer = window.setTimeout(reconnectLater, MAX_SILENCE_MS);
  };
  const open = (): void => {
    close();
    // A browser allows six connections to a host, so a hidden tab closes its stream.
    if (document.hidden) return;
    stream = new EventSource(`${BASE_PATH}${API_PATH}/events`);
    stream.onerror = reconnectLater;
    stream.addEventListener('change', () => {
      retryMs = FIRST_RETRY_MS;
      restartSilenceTimer();
      onUpdate(true);
    });
    restartSilenceTimer();
  };

  open();
  document.addEventListener('visibilitychange', open);
  return () => {
    document.removeEventListener('visibilitychange', open);
    close();
  };
}
