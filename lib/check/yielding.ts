import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/** Awaited between small steps of long work, so that a server keeps answering. */
export type YieldToEventLoop = () => Promise<void> | undefined;

export function createYielder(signal?: AbortSignal): YieldToEventLoop {
  let sliceStart = performance.now();
  return () => {
    if (performance.now() - sliceStart < SLICE_MS) return undefined;
    return setImmediate(undefined, { signal }).then(() => void (sliceStart = performance.now()));
  };
}

const BATCH = 500;

/** A loop over every job or test of a large tree, which would otherwise block for too long. */
export async function forEachYielding<Item>(
  items: readonly Item[],
  yieldToEventLoop: YieldToEventLoop,
  visit: (item: Item) => void,
): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH) {
    for (const item of items.slice(start, start + BATCH)) visit(item);
    await yieldToEventLoop();
  }
}
