import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { LiveFeeds, PoolMetric, PoolState } from '@/lib/domain/live-feeds';
import { MINUTE, SECOND } from '@/lib/domain/time';
import { Poller } from '../http/poller';
import { type MetricLoader, NOT_A_METRIC } from './request';

const POLL_MS = 10 * SECOND;
const BACK_OFF = { firstRetryMs: 2 * SECOND, maxRetryMs: 15 * SECOND, maxRetryAfterMs: 5 * MINUTE };

const counts = z.record(z.string(), z.int().nonnegative());
const metricSchema = z.object({ type: z.string(), current: counts, owner: counts.nullish() });

async function loadMetric(load: MetricLoader, type: string, signal: AbortSignal): Promise<PoolMetric> {
  const observedAt = Date.now();
  const { data } = metricSchema.safeParse(await load(type, signal));
  if (data?.type !== type) throw new Error(`Cannot read ${type} from boskos: ${NOT_A_METRIC}.`);
  // Boskos counts the resources that nobody holds under an empty owner.
  const owners = Object.entries(data.owner ?? {}).filter(([owner]) => owner !== '');
  return { states: data.current, owners: new Map(owners), observedAt };
}

/** Leases change hands within seconds, so the last good answer is not shown once a request has failed. */
const stateOf = ({ state: { value, error } }: Poller<PoolMetric>): PoolState => ({
  metric: error === null ? value : null,
  error,
});

const withoutTime = ({ metric, error }: PoolState): unknown => [metric?.states, metric?.owners, error];

/** Polls each resource type by itself, so that one that fails takes no other with it. */
export function boskosFeed(load: MetricLoader, pollMs = POLL_MS): NonNullable<LiveFeeds['boskos']> {
  const pollers = new Map<string, Poller<PoolMetric>>();
  let onChange = (): void => {};

  function startPolling(type: string): void {
    const poller = new Poller<PoolMetric>((_, signal) => loadMetric(load, type, signal), pollMs, BACK_OFF);
    pollers.set(type, poller);
    let announced = withoutTime(stateOf(poller));
    poller.start(() => {
      const before = announced;
      announced = withoutTime(stateOf(poller));
      if (!isDeepStrictEqual(before, announced)) onChange();
    });
  }

  function follow(types: readonly string[]): void {
    for (const [type, poller] of pollers) {
      if (types.includes(type)) continue;
      poller.stop();
      pollers.delete(type);
    }
    for (const type of types) if (!pollers.has(type)) startPolling(type);
  }

  return {
    start: (listener) => (onChange = listener),
    stop: () => follow([]),
    follow,
    read: () => new Map([...pollers].map(([type, poller]) => [type, stateOf(poller)])),
  };
}
