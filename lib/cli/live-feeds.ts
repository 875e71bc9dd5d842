import type { ConfigFeed } from '@/lib/domain/feed';
import { InputError } from '@/lib/domain/input-error';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import type { Cluster } from '@/lib/sources/cluster/connect';
import type { Flags } from './flags';

export interface LiveOrigins {
  /** The cluster that the ProwJobs come from, if they come from one. */
  readonly cluster?: Cluster;
  readonly config: ConfigFeed;
  /** The demo brings feeds of its own. */
  readonly simulated?: LiveFeeds;
}

async function openPods(flags: Flags, origins: LiveOrigins): Promise<LiveFeeds['pods']> {
  const { watchPods, buildKubeconfig: kubeconfigs = [] } = flags;
  const { cluster, config, simulated } = origins;
  if (kubeconfigs.length > 0 && !watchPods) throw new InputError('--build-kubeconfig needs --watch-pods.');
  if (kubeconfigs.length > 0 && simulated)
    throw new InputError('The demo has pods of its own. Leave out --build-kubeconfig, or give a source.');
  if (!watchPods || simulated) return simulated?.pods;
  if (!cluster && kubeconfigs.length === 0) {
    throw new InputError(
      '--watch-pods has no cluster to read, since the ProwJobs do not come from one. Add --build-kubeconfig FILE.',
    );
  }
  const { podFeed } = await import('@/lib/sources/pods');
  const { buildClusters } = await import('@/lib/sources/pods/build-clusters');
  return podFeed(buildClusters(kubeconfigs, cluster), () => config.read().config?.pods ?? null);
}

async function openPlank(cluster: Cluster): Promise<LiveFeeds['plank']> {
  const { leaseLoader, plankFeed } = await import('@/lib/sources/plank');
  return plankFeed(leaseLoader(cluster));
}

async function openBoskos(url: string): Promise<LiveFeeds['boskos']> {
  const { boskosFeed } = await import('@/lib/sources/boskos');
  const { metricLoader } = await import('@/lib/sources/boskos/request');
  return boskosFeed(metricLoader(url));
}

/** Opens the feeds of pods, Plank's Lease and boskos that the flags and the source allow. */
export async function openLiveFeeds(flags: Flags, origins: LiveOrigins): Promise<LiveFeeds> {
  const { cluster, simulated } = origins;
  return {
    pods: await openPods(flags, origins),
    plank: cluster ? await openPlank(cluster) : simulated?.plank,
    boskos: flags.boskosUrl ? await openBoskos(flags.boskosUrl) : simulated?.boskos,
  };
}
