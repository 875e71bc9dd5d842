'use client';

import type { ReactNode } from 'react';
import type { Cluster, ClusterList } from '@/lib/api/clusters';
import { withQuery } from '@/lib/api/paths';
import { AccessBadge, PodSummary } from '../clusters/pod-summary';
import { ClusterShares, GlobalShares } from '../clusters/share-lists';
import { usePageState, useTense } from '../data/page-state';
import { requests } from '../data/requests';
import { usePaging } from '../data/url-state';
import { useAnswer } from '../data/use-answer';
import { JobCount } from '../jobs/job-count';
import { PlankError } from '../overview/plank-note';
import { StatusHeading } from '../overview/status-heading';
import { AttentionList } from '../queues/attention-list';
import { PageFrame } from '../shell/page-frame';
import { Card } from '../ui/card';
import { Link } from '../ui/links';
import { Pager } from '../ui/pager';

function GlobalCard({ global }: { global: ClusterList['global'] }): ReactNode {
  const { limit, running, blocked } = global;
  const countIsKnown = !usePageState().noRecord || running > 0;
  const note = (
    <>
      <JobCount amount={running} state="running" filters={{}} spelledOut />
      {limit > 0 ? ` of ${limit.toLocaleString('en-US')}` : ', with no global limit'}
      {blocked > 0 && (
        <>
          , and <JobCount amount={blocked} state="waiting" filters={{ reason: 'global-limit' }} spelledOut />{' '}
          for nothing else
        </>
      )}
    </>
  );
  return (
    <Card title={limit > 0 ? 'Global limit' : 'All clusters'} note={countIsKnown && note}>
      {limit > 0 && countIsKnown && (
        <div aria-hidden className="bg-divider mx-4 mb-3 h-2.5 overflow-hidden rounded-xs">
          <div className="bg-running h-full" style={{ width: `${(100 * running) / limit}%` }} />
        </div>
      )}
      <GlobalShares global={global} />
    </Card>
  );
}

function ClusterCard({ cluster }: { cluster: Cluster }): ReactNode {
  const { name, running, waiting, stalled, access } = cluster;
  const filters = name === null ? null : { cluster: name };
  const note = (
    <span className="flex flex-wrap items-baseline gap-x-3">
      {access && <AccessBadge access={access} />}
      <JobCount amount={running} state="running" filters={filters} spelledOut />
      <JobCount amount={waiting} state="waiting" filters={filters} spelledOut />
      {stalled > 0 && (
        <Link
          href={withQuery('/waiting', { reason: 'stalled', cluster: name })}
          className="status-wrong font-semibold text-(--status-text) underline underline-offset-2"
        >
          {stalled.toLocaleString('en-US')} stalled
        </Link>
      )}
      {name === null && 'on any cluster'}
    </span>
  );
  return (
    <Card title={name ?? 'Hidden jobs'} note={note}>
      <PodSummary cluster={cluster} />
      {name !== null && <ClusterShares name={name} cluster={cluster} />}
    </Card>
  );
}

function ClustersContent({ list }: { list: ClusterList }): ReactNode {
  const tense = useTense();
  const { moveTo } = usePaging();
  return (
    <>
      <StatusHeading title={tense('Clusters', 'Clusters, as they were')} answer={list} />
      <PlankError answer={list} />
      <AttentionList items={list.attention} context={list} />
      <GlobalCard global={list.global} />
      {list.items.map((cluster) => (
        <ClusterCard key={JSON.stringify(cluster.name)} cluster={cluster} />
      ))}
      <Pager page={list} onMove={moveTo} />
    </>
  );
}

export function ClustersPage(): ReactNode {
  return (
    <PageFrame state={useAnswer(requests.clusters)} title="Clusters">
      {(list) => <ClustersContent list={list} />}
    </PageFrame>
  );
}
