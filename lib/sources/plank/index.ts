import { type LiveFeeds, type PlankState, unknownPlank } from '@/lib/domain/live-feeds';
import { MINUTE, SECOND } from '@/lib/domain/time';
import type { Cluster } from '../cluster/connect';
import { describeError } from '../cluster/errors';
import { readObject } from '../cluster/responses';
import { Poller } from '../http/poller';
import { CHECKING, PlankLiveness } from './liveness';

const LEASE = 'prow-controller-manager-leader-lock';
const POLL_MS = 2.5 * SECOND;
const SILENCE_MS = 5 * SECOND;
const BACK_OFF = { firstRetryMs: SECOND, maxRetryMs: 15 * SECOND, maxRetryAfterMs: 5 * MINUTE };

/** Gets the Lease as the API server holds it. Its errors are shown as they are. */
type LeaseLoader = (namespace: string, signal: AbortSignal) => Promise<unknown>;

export const leaseLoader =
  (cluster: Cluster): LeaseLoader =>
  async (namespace, signal) => {
    const path = `/apis/coordination.k8s.io/v1/namespaces/${encodeURIComponent(namespace)}/leases/${LEASE}`;
    try {
      return await cluster.get(path, { signal, silenceMs: SILENCE_MS, deadlineMs: SILENCE_MS }, readObject);
    } catch (cause) {
      const description = {
        namespace,
        what: "Plank's Lease",
        resource: 'leases.coordination.k8s.io',
        verbs: 'get',
        notFound: `there is no Lease "${LEASE}" (404 Not Found). Plank has never run there, or elects no leader.`,
      };
      throw new Error(describeError(cause, description, cluster.host), { cause });
    }
  };

/** Polls Plank's Lease. It announces only a new verdict, since each renewal would otherwise wake every page. */
export function plankFeed(load: LeaseLoader, pollMs = POLL_MS): NonNullable<LiveFeeds['plank']> {
  let poller: Poller<PlankState> | undefined;
  let onChange = (): void => {};

  function read(): PlankState {
    const { value, error } = poller?.state ?? {};
    return error ? unknownPlank(error) : (value ?? CHECKING);
  }

  return {
    start: (listener) => (onChange = listener),
    stop: () => poller?.stop(),
    read,
    // Like Plank, it keeps the namespace that it began with.
    follow(namespace) {
      if (poller) return;
      const liveness = new PlankLiveness();
      const observe = async (_: unknown, signal: AbortSignal): Promise<PlankState> => {
        const began = Date.now();
        return liveness.observe(await load(namespace, signal), began);
      };
      let announced = read();
      poller = new Poller(observe, pollMs, BACK_OFF);
      poller.start(() => {
        const before = announced;
        announced = read();
        if (announced.alive !== before.alive || announced.error !== before.error) onChange();
      });
    },
  };
}
