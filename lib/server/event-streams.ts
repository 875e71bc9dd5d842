import type { ServerResponse } from 'node:http';
import { ApiError } from '@/lib/api/api-error';
import { HEARTBEAT_MS, type ChangeEvent } from '@/lib/api/change-event';

export const MAX_STREAMS = 4000;

const SHORTEST_GAP_MS = 200;
/** Each event makes each browser fetch, so the gap grows with the audience: at most 250 fetches a second. */
const GAP_PER_STREAM_MS = 4;
/** An event is a few dozen bytes, so a client this far behind has stopped reading. */
const MAX_UNSENT_BYTES = 1024;

/** Tells browsers that something changed. Each then fetches only what it shows. */
export class EventStreams {
  private readonly streams = new Set<ServerResponse>();
  private readonly heartbeat = setInterval(() => this.changed(), HEARTBEAT_MS);
  private scheduled: NodeJS.Timeout | undefined;
  private sentAt = -Infinity;

  constructor(private readonly currentEvent: () => ChangeEvent) {}

  get size(): number {
    return this.streams.size;
  }

  open(response: ServerResponse): void {
    if (this.streams.size >= MAX_STREAMS) {
      throw new ApiError(
        'too-many-streams',
        `This replica already has its limit of ${MAX_STREAMS} event streams.`,
      );
    }
    response.writeHead(200, {
      'Content-Type': 'text/event-stream; charset=utf-8',
      'Cache-Control': 'no-cache, no-transform',
      'X-Accel-Buffering': 'no',
    });
    if (response.req.method === 'HEAD') return void response.end();
    response.write(`retry: 1000\n${this.event()}`);
    this.streams.add(response);
    response.once('close', () => this.streams.delete(response));
  }

  changed(): void {
    const gap = Math.max(SHORTEST_GAP_MS, Math.min(HEARTBEAT_MS, this.streams.size * GAP_PER_STREAM_MS));
    this.scheduled ??= setTimeout(() => this.broadcast(), Math.max(0, this.sentAt + gap - performance.now()));
  }

  close(): void {
    clearInterval(this.heartbeat);
    clearTimeout(this.scheduled);
    for (const stream of this.streams) stream.end();
    this.streams.clear();
  }

  private event(): string {
    return `event: change\ndata: ${JSON.stringify(this.currentEvent())}\n\n`;
  }

  private broadcast(): void {
    this.scheduled = undefined;
    this.sentAt = performance.now();
    const event = this.event();
    for (const stream of this.streams) {
      if (stream.writableLength > MAX_UNSENT_BYTES) stream.destroy();
      else stream.write(event);
    }
  }
}
