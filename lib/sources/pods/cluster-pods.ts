import type { ClusterPods, ClusterStatus, Pod } from '@/lib/domain/pod';
import { HOUR } from '@/lib/domain/time';
import type { Cluster } from '../cluster/connect';
import { isRefusal } from '../cluster/errors';
import type { WatchSettings } from '../cluster/settings';
import { type CollectionEvent, WatchedCollection } from '../cluster/watched-collection';
import { trimPod } from './trim-pod';

/** A decorated pod is several times the size of a ProwJob, and a whole page is in memory while it is trimmed. */
const PODS_PER_PAGE = 50;
const REMEMBER_DELETIONS_FOR = HOUR;

export const POD_RESOURCE = {
  what: 'pods',
  resource: 'pods',
  verbs: 'list and watch',
  notFound: 'the server has no pods (404 Not Found). Check that the address is a Kubernetes API server.',
};

/** Follows the pods that Prow created in one namespace of one cluster. */
export class ClusterPodWatch {
  private readonly collection: WatchedCollection<Pod>;
  private pods: ReadonlyMap<string, Pod> = new Map();
  /** Oldest first. */
  private readonly deletedAt = new Map<string, number>();

  constructor(cluster: Cluster, namespace: string, settings: WatchSettings) {
    this.collection = new WatchedCollection(
      cluster,
      {
        path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods`,
        selector: { labelSelector: 'created-by-prow=true' },
        namespace,
        ...POD_RESOURCE,
        trim: trimPod,
      },
      { ...settings, pageSize: Math.min(settings.pageSize, PODS_PER_PAGE) },
    );
  }

  start(onChange: () => void): void {
    this.collection.start((event) => {
      this.apply(event);
      onChange();
    });
  }

  stop(): void {
    this.collection.stop();
  }

  read(): ClusterPods {
    const { observedAt, error } = this.collection.health();
    const failure = this.collection.failure();
    const working: ClusterStatus = observedAt === null ? 'loading' : 'ok';
    const status = failure ? (isRefusal(failure) ? 'refused' : 'unreachable') : working;
    return { status, error, observedAt, pods: this.pods, deletedAt: this.deletedAt };
  }

  private apply(event: CollectionEvent<Pod>): void {
    if (event.type === 'item' && !event.after) this.noteDeletion(event.name);
    if (event.type !== 'relisted') return;
    for (const name of this.pods.keys()) if (!event.items.has(name)) this.noteDeletion(name);
    this.pods = event.items;
  }

  private noteDeletion(name: string): void {
    const now = Date.now();
    this.deletedAt.delete(name);
    this.deletedAt.set(name, now);
    for (const [oldest, at] of this.deletedAt) {
      if (now - at < REMEMBER_DELETIONS_FOR) break;
      this.deletedAt.delete(oldest);
    }
  }
}
