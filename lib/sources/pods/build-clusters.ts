import { resolve } from 'node:path';
import { InputError } from '@/lib/domain/input-error';
import { type Cluster, connect } from '../cluster/connect';
import { contextsIn } from '../cluster/kubeconfig';

/** A cluster, or why its context cannot be used. */
export type BuildCluster = Cluster | { readonly error: string };

function connectOrExplain(kubeconfig: string, context: string): BuildCluster {
  try {
    return connect({ kubeconfig, context });
  } catch (error) {
    if (error instanceof InputError) return { error: error.message };
    throw error;
  }
}

/**
 * The clusters by the names that `spec.cluster` uses. As in Plank, `default` is the context of that name, and else
 * the ProwJobs' own cluster. A file that cannot be read throws an InputError, while a bad context fails alone.
 */
export function buildClusters(kubeconfigs: readonly string[], own?: Cluster): Map<string, BuildCluster> {
  const clusters = new Map<string, BuildCluster>(own ? [['default', own]] : []);
  const definedIn = new Map<string, string>();
  // The server changes directory after start-up.
  for (const file of new Set(kubeconfigs.map((path) => resolve(path)))) {
    const contexts = contextsIn(file);
    if (contexts.length === 0)
      throw new InputError(`The kubeconfig ${file} has no context. Add one for each build cluster.`);
    for (const context of new Set(contexts)) {
      const other = definedIn.get(context);
      if (other)
        throw new InputError(`The context "${context}" is in both ${other} and ${file}. Keep one of them.`);
      definedIn.set(context, file);
      clusters.set(context, connectOrExplain(file, context));
    }
  }
  return clusters;
}
