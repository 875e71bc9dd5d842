import type { Query, QueryClient } from '@tanstack/react-query';
import { withDelta } from '@/lib/api/answer-delta';
import { MOST_WATCHED } from '@/lib/api/change-event';
import { SECOND } from '@/lib/domain/time';
import { type ApiReply, type ApiResult, isPassingFailure, readReply } from './api-result';
import { type StreamListener, eventsUrl, followEvents } from './event-stream';
import type { StreamState } from './page-state';
import { type QueryMeta, followsEveryChange, metaOf, resultOf } from './query-meta';
import { Refetcher } from './refetch';

/** A page mounts its queries one after another, and the stream is opened once for them all. */
const SETTLE_MS = 30;
const HIDDEN_POLL_MS = 10 * SECOND;
const UNCONNECTED_MAX_AGE_MS = 20 * SECOND;
/** Berth refuses a longer one. A page that would need it follows every change by fetching. */
const LONGEST_URL = 4000;
/** The smallest answer there is. A page that has none to watch takes this one, to hear of changes. */
const SMALLEST_TARGET = '/queues?limit=0';

/** Keeps the answers on screen current: the stream brings most, and the costly ones are fetched as they grow old. */
export function keepCurrent(client: QueryClient, onState: (state: StreamState) => void): () => void {
  const cache = client.getQueryCache();
  const refetcher = new Refetcher(client);
  let following: { url: string; stop: () => void } | undefined;
  let settling: number | undefined;
  let revision: string | undefined;

  const watchable = (): Query[] =>
    cache.findAll({
      type: 'active',
      predicate: (query) => followsEveryChange(query) && resultOf(query)?.target !== undefined,
    });

  function show(query: Query, reply: ApiReply): void {
    const { target, ignored } = resultOf(query) as ApiResult<unknown>;
    const read = readReply((query.meta as QueryMeta).endpoint, reply);
    // Fetching it is the way to put a query in the state of failure, with its last answer kept.
    if (!read || isPassingFailure(read.error)) return void refetcher.refetch((other) => other === query);
    // A fetch that is under way may have been answered before this.
    void query.cancel({ revert: true });
    client.setQueryData(query.queryKey, { ...read, target, ignored });
  }

  function follow(): void {
    settling = undefined;
    const wanted = [...new Set(watchable().map((query) => resultOf(query)?.target as string))].sort();
    if (wanted.length === 0) wanted.push(SMALLEST_TARGET);
    const targets = wanted.length <= MOST_WATCHED && eventsUrl(wanted).length <= LONGEST_URL ? wanted : [];
    const url = eventsUrl(targets);
    if (url === following?.url) return;
    following?.stop();
    following = { url, stop: followEvents(url, listenerFor(targets)) };
  }

  function listenerFor(targets: readonly string[]): StreamListener {
    const bodies: unknown[] = [];
    const unanswered = new Set(targets.keys());
    const startAgain = (state: StreamState): void => {
      targets.forEach((_, watch) => unanswered.add(watch));
      onState(state);
    };
    return {
      onAnswer({ watch, status, changed, body, delta }) {
        bodies[watch] = body ?? (delta ? withDelta(bodies[watch], delta) : bodies[watch]);
        for (const query of watchable())
          if (resultOf(query)?.target === targets[watch]) show(query, { status, body: bodies[watch] });
        // A stream's first answer cannot say what has changed while there was no stream.
        refetcher.refetchOld(unanswered.delete(watch) || changed);
        if (unanswered.size === 0) onState('open');
      },
      onHeartbeat(event) {
        if (event.revision !== (revision ?? event.revision)) refetcher.refetchUnwatched();
        else refetcher.refetchOld(false);
        revision = event.revision;
      },
      onChange() {
        onState('open');
        void refetcher.refetchAll();
      },
      onLost() {
        startAgain('lost');
        // Fetching keeps pages current behind a proxy that blocks streams, and shows whether Berth is down.
        refetcher.refetchUnwatched(UNCONNECTED_MAX_AGE_MS);
        void refetcher.refetchAll();
      },
      onResume: () => startAgain('connecting'),
    };
  }

  const followSoon = (): void => void (settling ??= window.setTimeout(follow, SETTLE_MS));
  const unsubscribe = cache.subscribe(followSoon);
  const hiddenPoll = window.setInterval(() => {
    if (document.hidden) void refetcher.refetch((query) => Boolean(metaOf(query).pollsWhenHidden));
  }, HIDDEN_POLL_MS);
  followSoon();
  return () => {
    unsubscribe();
    window.clearTimeout(settling);
    window.clearInterval(hiddenPoll);
    following?.stop();
  };
}
