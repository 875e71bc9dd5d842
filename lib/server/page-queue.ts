import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { ApiError } from '@/lib/api/api-error';

const AT_ONCE = 3;
/** A page that takes longer is waiting for an answer, and so gives its place to the next. */
const LONGEST_TURN_MS = 250;
export const MOST_WAITING_PAGES = 1000;

/** Renders a few pages at a time. Hundreds at once would all be slow, and would keep probes and updates waiting. */
export class PageQueue {
  private readonly queue = new PQueue({ concurrency: AT_ONCE });

  async run(response: Pick<ServerResponse, 'destroyed'>, render: () => Promise<void>): Promise<void> {
    if (this.queue.size >= MOST_WAITING_PAGES)
      throw new ApiError(
        'busy',
        `Berth already has ${MOST_WAITING_PAGES} pages waiting. Try again in a moment.`,
      );
    let rendered: Promise<void> | undefined;
    await this.queue.add(async () => {
      // Without a pause, the pages would follow one another within one turn of the event loop.
      await sleep(0);
      if (!response.destroyed) await Promise.race([(rendered = render()), sleep(LONGEST_TURN_MS)]);
    });
    await rendered;
  }
}
