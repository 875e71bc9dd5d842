import {
  type AnswerEvent,
  HEARTBEAT_MS,
  type HeartbeatEvent,
  LONGEST_WATCH_MS,
} from '@/lib/api/change-event';
import { API_PATH, BASE_PATH } from '@/lib/api/paths';

const MAX_SILENCE_MS = 1.5 * HEARTBEAT_MS;
const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 8000;

export interface StreamListener {
  /** Only a stream that watches nothing has these. */
  onChange(): void;
  onHeartbeat(event: HeartbeatEvent): void;
  onAnswer(event: AnswerEvent): void;
  onLost(): void;
  /** The tab is in view again, and what it shows is as old as its time out of view. */
  onResume(): void;
}

export const eventsUrl = (targets: readonly string[]): string =>
  `${BASE_PATH}${API_PATH}/events${targets.map((target, at) => `${at ? '&' : '?'}watch=${encodeURIComponent(target)}`).join('')}`;

/** Follows Berth's events for as long as the tab is visible. Gives the way to stop. */
export function followEvents(url: string, listener: StreamListener): () => void {
  let stream: EventSource | undefined;
  let timer: number | undefined;
  let renewal: number | undefined;
  let retryMs = FIRST_RETRY_MS;

  const close = (): void => {
    stream?.close();
    window.clearTimeout(timer);
    window.clearTimeout(renewal);
  };
  // EventSource gives up for good on a proxy's 502, and never notices silence, so reconnecting is done here.
  const reconnectLater = (): void => {
    close();
    listener.onLost();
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
    stream = new EventSource(url);
    stream.onerror = reconnectLater;
    const handlers = {
      change: listener.onChange,
      heartbeat: listener.onHeartbeat,
      answer: listener.onAnswer,
    };
    for (const [event, handle] of Object.entries(handlers)) {
      stream.addEventListener(event, ({ data }: MessageEvent<string>) => {
        retryMs = FIRST_RETRY_MS;
        restartSilenceTimer();
        handle(JSON.parse(data));
      });
    }
    restartSilenceTimer();
    // Berth ends a stream in the end, which would look like an outage.
    renewal = window.setTimeout(open, LONGEST_WATCH_MS * (0.7 + Math.random() / 5));
  };

  const onVisibilityChange = (): void => {
    if (!document.hidden) listener.onResume();
    open();
  };

  open();
  document.addEventListener('visibilitychange', onVisibilityChange);
  return () => {
    document.removeEventListener('visibilitychange', onVisibilityChange);
    close();
  };
}
