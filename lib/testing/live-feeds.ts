import type { ConfiguredFeed, PlankState } from '@/lib/domain/live-feeds';
import { type ClusterPods, DEFAULT_POD_SETTINGS, type PodsState } from '@/lib/domain/pod';
import { trimPod } from '@/lib/sources/pods/trim-pod';
import { NOW } from './builders';

/** A feed that gives whatever `read` does. */
export const feedOf = <State>(read: () => State): ConfiguredFeed<State, unknown> => ({
  start: () => {},
  stop: () => {},
  follow: () => {},
  read,
});

/** A cluster that holds these raw pods, by name. */
export function clusterWith(pods: Record<string, object>, fields: Partial<ClusterPods> = {}): ClusterPods {
  const trimmed = new Map(Object.entries(pods).map(([name, pod]) => [name, trimPod(pod)]));
  return { status: 'ok', error: null, observedAt: NOW, pods: trimmed, deletedAt: new Map(), ...fields };
}

export const podsOn = (clusters: Record<string, ClusterPods>): ConfiguredFeed<PodsState, unknown> =>
  feedOf(() => ({ clusters: new Map(Object.entries(clusters)), timeouts: DEFAULT_POD_SETTINGS.timeouts }));

export const plankThatRenewed = (renewedAt: number, alive: boolean): ConfiguredFeed<PlankState, unknown> =>
  feedOf(() => ({ alive, renewedAt, downSince: alive ? null : renewedAt, error: null, loading: false }));
