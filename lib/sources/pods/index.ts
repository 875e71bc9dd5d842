import type { LiveFeeds } from '@/lib/domain/live-feeds';
import { type ClusterPods, DEFAULT_POD_SETTINGS, type PodSettings } from '@/lib/domain/pod';
import { DEFAULT_WATCH_SETTINGS, type WatchSettings } from '../cluster/settings';
import type { BuildCluster } from './build-clusters';
import { ClusterPodWatch } from './cluster-pods';

const NO_PODS = { observedAt: null, pods: new Map(), deletedAt: new Map() };
const NO_NAMESPACE = "Berth cannot read pod_namespace and Plank's pod timeouts from the config.";

/** Follows each cluster's pods on connections of its own, so that a slow one delays no other. */
export function podFeed(
  clusters: ReadonlyMap<string, BuildCluster>,
  readSettings: () => PodSettings | null,
  watchSettings: WatchSettings = DEFAULT_WATCH_SETTINGS,
): NonNullable<LiveFeeds['pods']> {
  const watches = new Map<string, ClusterPodWatch>();
  let settings: PodSettings | null = null;
  let onChange = (): void => {};

  const stop = (): void => watches.forEach((watch) => watch.stop());
  const podsOf = (name: string, cluster: BuildCluster): ClusterPods =>
    watches.get(name)?.read() ?? {
      ...NO_PODS,
      status: 'refused',
      error: 'error' in cluster ? cluster.error : NO_NAMESPACE,
    };

  return {
    start: (listener) => (onChange = listener),
    stop,
    follow() {
      const before = settings;
      settings = readSettings();
      if (!settings || settings.namespace === before?.namespace) return;
      stop();
      for (const [name, cluster] of clusters) {
        if ('error' in cluster) continue;
        const watch = new ClusterPodWatch(cluster, settings.namespace, watchSettings);
        watches.set(name, watch);
        watch.start(onChange);
      }
    },
    read: () => ({
      clusters: new Map([...clusters].map(([name, cluster]) => [name, podsOf(name, cluster)])),
      timeouts: (settings ?? DEFAULT_POD_SETTINGS).timeouts,
    }),
  };
}
