import type { Cluster, ClusterList } from '@/lib/api/clusters';
import type { ClusterAccess } from '@/lib/api/live';
import type { ListRequest } from '@/lib/api/parameters';
import { findProblems } from '@/lib/diagnosis/attention';
import { holdersBy } from '@/lib/diagnosis/slot-holders';
import { isRunning } from '@/lib/domain/job';
import type { ShownJob, VisibleJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { repoOf } from './parts/job-rows';
import { pageOf } from './parts/paging';
import { plankStatus } from './parts/plank-status';
import { podCounts } from './parts/pod-status';
import { maybeTimestamp } from './parts/units';

const MOST_SHARES = 10;

type NameOf = (job: VisibleJob) => string;

const NAMES = {
  job: ({ name }) => name,
  repo: (job) => repoOf(job) ?? 'no repository',
  cluster: ({ cluster }) => cluster,
} satisfies Record<string, NameOf>;

/** Some active jobs by one kind of name, those with the most running first. */
function split(
  jobs: readonly ShownJob[],
  nameOf: NameOf,
): (Cluster['byJob']['items'][number] & { jobs: readonly ShownJob[] })[] {
  return holdersBy(jobs, nameOf)
    .map(({ name, jobs: own }) => {
      const running = own.filter(isRunning).length;
      return { name, running, waiting: own.length - running, jobs: own };
    })
    .sort((a, b) => b.running - a.running);
}

function sharesOf(jobs: readonly ShownJob[], nameOf: NameOf): Cluster['byJob'] {
  const all = split(jobs, nameOf);
  const shown = all.filter(({ running }) => running > 0).slice(0, MOST_SHARES);
  const rest = all.slice(shown.length);
  return {
    items: shown.map(({ name, running, waiting }) => ({ name, running, waiting })),
    others: rest.reduce((sum, { running }) => sum + running, 0),
    othersWaiting: rest.reduce((sum, { waiting }) => sum + waiting, 0),
  };
}

function accessTo(prow: VisibleProw, cluster: string | null): ClusterAccess | null {
  const health = cluster === null ? null : prow.pods.healthOf(cluster);
  if (!health) return null;
  const { status, error, observedAt } = health;
  const reachable = status === 'ok' ? true : status === 'unreachable' ? false : null;
  return { status, reachable, error, observedAt: maybeTimestamp(observedAt) };
}

export async function clustersView(prow: VisibleProw, request: ListRequest): Promise<ClusterList> {
  // A job that is still being scheduled has no cluster yet.
  const active = [
    ...prow.running(),
    ...prow.waiting().filter((job) => job.runByPlank && job.state === 'triggered'),
  ];
  const problems = findProblems(prow).filter(({ kind }) =>
    ['global-limit', 'stalled', 'overdue', 'plank-down', 'stuck-pods', 'cluster-unreachable'].includes(kind),
  );
  const stalledOn = (cluster: string | null): number =>
    problems.find((problem) => problem.kind === 'stalled' && problem.cluster === cluster)?.jobs.length ?? 0;
  const inUse = split(active, NAMES.cluster);
  const idle = prow.pods
    .clusterNames()
    .filter((name) => !inUse.some((cluster) => cluster.name === name))
    .map((name) => ({ name, running: 0, waiting: 0, jobs: [] }));
  const hiddenLast = [...inUse, ...idle].sort((a, b) => Number(a.name === null) - Number(b.name === null));
  const page = await pageOf(hiddenLast, request, (clusters) =>
    clusters.map(({ jobs, ...share }) => ({
      ...share,
      stalled: stalledOn(share.name),
      byJob: sharesOf(jobs, NAMES.job),
      byRepo: sharesOf(jobs, NAMES.repo),
      access: accessTo(prow, share.name),
      pods: prow.pods.watched ? podCounts(prow, jobs) : null,
      stuckPods: prow.pods.watched
        ? podCounts(
            prow,
            jobs.filter((job) => prow.pods.of(job)?.stuck),
          )
        : null,
    })),
  );
  return {
    ...contextOf(prow),
    ...page,
    plank: plankStatus(prow),
    global: {
      limit: prow.totals.limit,
      running: prow.totals.running,
      blocked: problems.find(({ kind }) => kind === 'global-limit')?.harm.jobs ?? 0,
      byJob: sharesOf(active, NAMES.job),
      byRepo: sharesOf(active, NAMES.repo),
      byCluster: sharesOf(active, NAMES.cluster),
    },
    attention: problems.map((problem) => attentionItem(prow, problem)),
  };
}
