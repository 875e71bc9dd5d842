import type { Feed } from '@/lib/domain/feed';

/** Starts a feed now, and waits until it is ready or the timeout ends. Starting the result only adds the listener. */
export async function startEarly<State>(
  feed: Feed<State>,
  isReady: (state: State) => boolean,
  timeoutMs?: number,
): Promise<Feed<State>> {
  let listener = (): void => {};
  await new Promise<void>((resolve) => {
    listener = () => isReady(feed.read()) && resolve();
    if (timeoutMs !== undefined) setTimeout(resolve, timeoutMs).unref();
    feed.start(() => listener());
  });
  return { start: (onChange) => (listener = onChange), stop: () => feed.stop(), read: () => feed.read() };
}
