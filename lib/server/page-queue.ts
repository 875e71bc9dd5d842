import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ApiError } from '@/lib/api/api-error';

/** A page that takes longer is waiting for an answer, and so gives its place to the next. */
const LONGEST_TURN_MS = 100;
/** Node accepts one connection in each turn of the event loop, so the loop needs a moment to itself after each page. */
const PAUSE_MS = 2;
const LONG_QUEUE = 10;
export const MOST_WAITING_PAGES = 1000;

/** Renders one page at a time. Hundreds at once would all be slow, and would keep probes and updates waiting. */
export class PageQueue {
  private readonly queue = new PQueue({ concurrency: 1 });

  get isLong(): boolean {
    return this.queue.size >= LONG_QUEUE;
  }

  async run(response: Pick<ServerResponse, 'destroyed'>, render: () => Promise<void>): Promise<void> {
    if (this.queue.size >= MOST_WAITING_PAGES)
      throw new ApiError(
        'busy',
        `Berth already has ${MOST_WAITING_PAGES} pages waiting. Try again in a moment.`,
      );
    let rendered: Promise<void> | undefined;
    await this.queue.add(async () => {
      if (response.destroyed) return;
      await Promise.race([(rendered = render()), sleep(LONGEST_TURN_MS)]);
      await sleep(PAUSE_MS);
    });
    await rendered;
  }
}
