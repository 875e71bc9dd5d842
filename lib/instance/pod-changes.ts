import type { ClusterHealth, Pod, PodTimeouts, PodsState } from '@/lib/domain/pod';
import { type MapChange, MapChanges, applyChanges } from './map-changes';

interface ClusterChanges extends ClusterHealth {
  readonly pods: readonly MapChange<Pod>[];
  readonly deletedAt: readonly MapChange<number>[];
}

/** Each cluster's health, with those of its pods that differ from the last snapshot's. */
export interface PodChanges {
  readonly clusters: ReadonlyMap<string, ClusterChanges>;
  readonly timeouts: PodTimeouts;
}

/** Gives a function that tells how each state of the pods differs from the one before. */
export function podChangeFinder(): (state: PodsState) => PodChanges {
  const known = new Map<string, { pods: MapChanges<Pod>; deletedAt: MapChanges<number> }>();
  return ({ clusters, timeouts }) => ({
    timeouts,
    clusters: new Map(
      [...clusters].map(([name, { pods, deletedAt, ...health }]) => {
        const own = known.get(name) ?? { pods: new MapChanges<Pod>(), deletedAt: new MapChanges<number>() };
        known.set(name, own);
        return [name, { ...health, pods: own.pods.next(pods), deletedAt: own.deletedAt.next(deletedAt) }];
      }),
    ),
  });
}

/** Gives a function that builds each state of the pods again from its changes. */
export function podStateBuilder(): (changes: PodChanges) => PodsState {
  const known = new Map<string, { pods: Map<string, Pod>; deletedAt: Map<string, number> }>();
  return ({ clusters, timeouts }) => ({
    timeouts,
    clusters: new Map(
      [...clusters].map(([name, { pods, deletedAt, ...health }]) => {
        const own = known.get(name) ?? { pods: new Map<string, Pod>(), deletedAt: new Map<string, number>() };
        known.set(name, own);
        applyChanges(own.pods, pods);
        applyChanges(own.deletedAt, deletedAt);
        return [name, { ...health, ...own }];
      }),
    ),
  });
}
