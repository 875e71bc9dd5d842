import { type AnswerEvent, HEARTBEAT_MS, LONGEST_WATCH_MS } from '@/lib/api/change-event';
import { API_PATH, BASE_PATH } from '@/lib/api/paths';

const MAX_SILENCE_MS = 1.5 * HEARTBEAT_MS;
const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 8000;

export interface StreamListener {
  /** A stream that watches nothing hears of every `change`. One that watches something gets a `heartbeat` instead. */
  onEvent(event: 'change' | 'heartbeat' | 'lost'): void;
  onAnswer(event: AnswerEvent): void;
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
    listener.onEvent('lost');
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
    for (const event of ['change', 'heartbeat'] as const) {
      stream.addEventListener(event, () => {
        retryMs = FIRST_RETRY_MS;
        restartSilenceTimer();
        listener.onEvent(event);
      });
    }
    stream.addEventListener('answer', ({ data }: MessageEvent<string>) =>
      listener.onAnswer(JSON.parse(data) as AnswerEvent),
    );
    restartSilenceTimer();
    // Berth ends a stream in the end, which would look like an outage.
    renewal = window.setTimeout(open, LONGEST_WATCH_MS * (0.7 + Math.random() / 5));
  };

  open();
  document.addEventListener('visibilitychange', open);
  return () => {
    document.removeEventListener('visibilitychange', open);
    close();
  };
}
