import { API_PATH, BASE_PATH } from '@/lib/api/paths';
import { HEARTBEAT_MS, ChangeEvent } from '@/lib/api/change-event';

const SILENCE_MS = 1.5 * HEARTBEAT_MS;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;

/** Follows Berth's events for as long as the tab is visible. `onEvent` gets null each time the stream is lost. */
export function followEvents(onEvent: (event: ChangeEvent | null) => void): () => void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  let retryMs = FIRST_RETRY_MS;

  const close = (): void => {
    stream?.close();
    window.clearTimeout(timer);
  };
  // EventSource gives up for good on a proxy's 502, and never notices silence, so reconnecting is done here.
  const lose = (): void => {
    close();
    onEvent(null);
    timer = window.setTimeout(open, retryMs * (1 + Math.random() / 2));
    retryMs = Math.min(LONGEST_RETRY_MS, retryMs * 2);
  };
  const expectEvent = (): void => {
    window.clearTimeout(timer);
    timer = window.setTimeout(lose, SILENCE_MS);
  };
  const open = (): void => {
    close();
    // A browser allows six connections to a host, so a hidden tab lets go of its own.
    if (document.hidden) return;
    stream = new EventSource(`${BASE_PATH}${API_PATH}/events`);
    stream.onerror = lose;
    stream.addEventListener('change', ({ data }: MessageEvent<string>) => {
      retryMs = FIRST_RETRY_MS;
      expectEvent();
      onEvent(ChangeEvent.parse(JSON.parse(data)));
    });
    expectEvent();
  };

  open();
  document.addEventListener('visibilitychange', open);
  return () => {
    document.removeEventListener('visibilitychange', open);
    close();
  };
}
