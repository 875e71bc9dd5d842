import type { Job } from '@/lib/domain/job';
import type { JobChange, JobSource, SourceStatus } from '@/lib/domain/job-source';
import { statusEmitter } from '../changes';
import { ClockSkew } from '../clock-skew';
import { hasStatus } from '../http/errors';
import { SkippedJobs } from '../skipped';
import { isMalformed, type Malformed, trimProwJob } from '../trim';
import type { Cluster } from './connect';
import { WatchedCollection } from './watched-collection';
import { DEFAULT_WATCH_SETTINGS, type WatchSettings } from './settings';
import { readPage } from './responses';

const API = '/apis/prow.k8s.io/v1';

type Item = Job | Malformed;

export function clusterSource(
  cluster: Cluster,
  namespace: string,
  settings: WatchSettings = DEFAULT_WATCH_SETTINGS,
): JobSource {
  let emitStatus = (): void => {};
  let mayListAllNamespaces = true;
  let namespaceWarnings: readonly string[] = [];
  const skew = new ClockSkew('cluster');

  /** An empty namespace is more often a wrong `prowjob_namespace` than an idle Prow. */
  async function checkOtherNamespaces(signal: AbortSignal): Promise<void> {
    if (!mayListAllNamespaces) return;
    try {
      const page = await cluster.get(
        `${API}/prowjobs?limit=1`,
        { signal, silenceMs: settings.watchSlackMs },
        readPage,
      );
      const other = page.items?.[0]?.metadata.namespace ?? namespace;
      const warnings = other === namespace ? [] : [wrongNamespaceWarning(namespace, other)];
      if (warnings[0] === namespaceWarnings[0]) return;
      namespaceWarnings = warnings;
      emitStatus();
    } catch (error) {
      // Only a hint is lost. A Role for one namespace is expected to forbid this.
      mayListAllNamespaces = !hasStatus(error, 403);
    }
  }

  const collection = new WatchedCollection(
    cluster,
    {
      path: `${API}/namespaces/${encodeURIComponent(namespace)}/prowjobs`,
      namespace,
      what: 'ProwJobs',
      resource: 'prowjobs.prow.k8s.io',
      notFound:
        "the ProwJob CRD is not installed (404 Not Found). Choose Prow's service cluster, not a build cluster, with --context or --kubeconfig.",
      trim: trimProwJob,
      whenEmpty: checkOtherNamespaces,
      onClock(offset) {
        skew.sawReply(offset);
        emitStatus();
      },
    },
    settings,
  );

  let skipped = new SkippedJobs();

  function relisted(items: Iterable<Item>): JobChange {
    skipped = new SkippedJobs();
    const jobs: Job[] = [];
    for (const item of items) {
      if (isMalformed(item)) skipped.add(item);
      else jobs.push(item);
    }
    skew.sawList(jobs);
    return { type: 'relisted', jobs };
  }

  /** A job that becomes malformed is removed, and one that is mended is added. */
  function itemChanged(before: Item | undefined, after: Item | undefined): JobChange | null {
    if (before && isMalformed(before)) skipped.remove(before);
    if (after && isMalformed(after)) skipped.add(after);
    const [known, job] = [before, after].map((item) => (item && !isMalformed(item) ? item : null));
    if (job && !known) skew.sawCreation(job.createdAt);
    if (job) return { type: known ? 'updated' : 'added', job };
    return known ? { type: 'removed', id: known.id } : null;
  }

  const status = (): SourceStatus => ({
    ...collection.health(),
    partial: skipped.hasActive(),
    warnings: [
      ...(collection.items?.size === 0 ? namespaceWarnings : skipped.warnings()),
      ...skew.warnings(),
    ],
  });

  return {
    kind: 'kubernetes',
    label: cluster.host,
    start(listener) {
      emitStatus = statusEmitter(status, listener);
      collection.start((event) => {
        if (event.type === 'relisted') listener(relisted(event.items.values()));
        const change = event.type === 'item' && itemChanged(event.before, event.after);
        if (change) listener(change);
        emitStatus();
      });
    },
    stop: () => collection.stop(),
    status,
  };
}

const wrongNamespaceWarning = (namespace: string, other: string): string =>
  `All ProwJobs lie outside prowjob_namespace "${namespace}", for example in "${other}". Check that this is the config that Plank uses.`;
