import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { ApiError } from '@/lib/api/api-error';
import {
  type ChangeEvent,
  HEARTBEAT_MS,
  type HeartbeatEvent,
  LONGEST_WATCH_MS,
} from '@/lib/api/change-event';
import { EventStream } from './event-stream';

export const MAX_STREAMS = 4000;

const SHORTEST_GAP_MS = 200;
/** Each `change` event may make each client fetch, so the gap grows with the audience: at most 250 fetches a second. */
const GAP_PER_STREAM_MS = 4;
/** A `change` event is a few dozen bytes, and an answer may be a few hundred thousand. */
const MAX_UNSENT_BYTES = { plain: 1024, watching: 512 * 1024 };

/** What a stream gets in place of `change` events. */
export interface Watch {
  readonly gzip: boolean;
  /** Begins to send answers, and gives the way to stop. */
  start(stream: EventStream): () => void;
}

/** The open event streams. A plain one hears of every change, and one that watches some answers gets just those. */
export class EventStreams {
  private readonly plain = new Set<EventStream>();
  private readonly watching = new Set<EventStream>();
  private readonly heartbeat = setInterval(() => this.changed(), HEARTBEAT_MS);
  private scheduled: NodeJS.Timeout | undefined;
  private sentAt = -Infinity;
  private revision = randomUUID();

  constructor(private readonly currentEvent: () => ChangeEvent) {}

  get size(): number {
    return this.plain.size + this.watching.size;
  }

  open(response: ServerResponse, watch?: Watch): void {
    if (this.size >= MAX_STREAMS) {
      throw new ApiError(
        'too-many-streams',
        `This replica already has its limit of ${MAX_STREAMS} event streams.`,
      );
    }
    const gzip = watch?.gzip ?? false;
    response.writeHead(200, {
      'Content-Type': 'text/event-stream; charset=utf-8',
      'Cache-Control': 'no-cache, no-transform',
      'X-Accel-Buffering': 'no',
      ...(gzip && { 'Content-Encoding': 'gzip' }),
    });
    // A client may leave while its request is being parsed, and its `close` event is then past.
    if (response.req.method === 'HEAD' || response.destroyed) return void response.end();
    const kind = watch ? 'watching' : 'plain';
    const stream = new EventStream(response, { gzip, maxUnsentBytes: MAX_UNSENT_BYTES[kind] });
    this[kind].add(stream);
    response.once('close', () => this[kind].delete(stream));
    if (!watch) return stream.send('change', this.eventData());

    // Each stream has its own timer, so that a crowd's heartbeats do not all come at once.
    const beat = (): void => this.beat(stream);
    const timers = [setInterval(beat, HEARTBEAT_MS), setTimeout(() => stream.end(), LONGEST_WATCH_MS)];
    beat();
    const stop = watch.start(stream);
    response.once('close', () => {
      timers.forEach(clearTimeout);
      stop();
    });
  }

  changed(): void {
    const gap = Math.max(SHORTEST_GAP_MS, Math.min(HEARTBEAT_MS, this.plain.size * GAP_PER_STREAM_MS));
    this.scheduled ??= setTimeout(() => this.broadcast(), Math.max(0, this.sentAt + gap - performance.now()));
  }

  /** Tells pages at once that the answers which they have fetched are out of date. */
  revised(): void {
    this.revision = randomUUID();
    for (const stream of this.watching) this.beat(stream);
  }

  close(): void {
    clearInterval(this.heartbeat);
    clearTimeout(this.scheduled);
    for (const stream of [...this.plain, ...this.watching]) stream.end();
    this.plain.clear();
    this.watching.clear();
  }

  private beat(stream: EventStream): void {
    const event: HeartbeatEvent = { ...this.currentEvent(), revision: this.revision };
    stream.send('heartbeat', JSON.stringify(event));
  }

  private eventData(): string {
    return JSON.stringify(this.currentEvent());
  }

  private broadcast(): void {
    this.scheduled = undefined;
    this.sentAt = performance.now();
    const data = this.eventData();
    for (const stream of this.plain) stream.send('change', data);
  }
}
