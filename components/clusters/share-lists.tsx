import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Cluster, ClusterList, Share } from '@/lib/api/clusters';
import type { Filters } from '@/lib/api/parameters';
import { useNothingText } from '../data/page-state';
import { JobCount } from '../jobs/job-count';
import { CardNote } from '../ui/card';

const TITLES = { job: 'By job', repo: 'By repository', cluster: 'By cluster' };

interface Props {
  readonly by: keyof typeof TITLES;
  readonly shares: Cluster['byJob'];
  /** The filters that all these shares have in common. */
  readonly within: Filters;
}

/** No filter lists hidden jobs, or those that have no repository. */
const filtersOf = ({ name }: Share, { by, within }: Props): Filters | null =>
  name !== null && (by !== 'repo' || name.includes('/')) ? { ...within, [by]: name } : null;

/** The largest holders of slots. Each bar is its running jobs and then its waiting ones, on one scale. */
function ShareTable(props: Props): ReactNode {
  const { by, shares } = props;
  const longest = Math.max(...shares.items.map(({ running, waiting }) => running + waiting));
  const width = (amount: number): { width: string } => ({ width: `${(100 * amount) / longest}%` });
  return (
    <table className="w-full table-fixed self-start text-[13px]">
      <thead>
        <tr className="*:pb-1">
          <th scope="col" className="label text-left">
            {TITLES[by]}
          </th>
          <th scope="col" className="label w-17 text-right">
            Running
          </th>
          <th scope="col" className="label w-17 text-right">
            Waiting
          </th>
        </tr>
      </thead>
      <tbody className="align-top">
        {shares.items.map((share) => (
          <tr key={JSON.stringify(share.name)} className="*:py-1">
            <th scope="row" className="text-left font-normal">
              {share.name ?? (
                <span className="text-muted">
                  <EyeOff aria-hidden className="mr-1 inline size-3.5 align-[-2px]" />
                  hidden jobs
                </span>
              )}
              <span aria-hidden className="mt-1 flex h-1.5 gap-px">
                <span className="bg-running min-w-0.5 rounded-xs" style={width(share.running)} />
                <span className="bg-waiting rounded-xs" style={width(share.waiting)} />
              </span>
            </th>
            {(['running', 'waiting'] as const).map((state) => (
              <td key={state} className="text-right">
                <JobCount amount={share[state]} state={state} filters={filtersOf(share, props)} />
              </td>
            ))}
          </tr>
        ))}
        {/* No filter says "all but those above", so these counts have no link. */}
        {shares.others + shares.othersWaiting > 0 && (
          <tr className="*:py-1">
            <th scope="row" className="text-muted text-left font-normal">
              all others
            </th>
            <td className="text-right">
              <JobCount amount={shares.others} state="running" filters={null} />
            </td>
            <td className="text-right">
              <JobCount amount={shares.othersWaiting} state="waiting" filters={null} />
            </td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

const GRID_CLASSES = 'border-divider grid gap-x-10 gap-y-5 border-t px-4 py-3';

function NothingRuns(): ReactNode {
  return <CardNote>{useNothingText('running')}</CardNote>;
}

export function GlobalShares({ global }: { global: ClusterList['global'] }): ReactNode {
  if (global.byJob.items.length === 0) return <NothingRuns />;
  return (
    <div className={`${GRID_CLASSES} lg:grid-cols-[5fr_3fr_3fr]`}>
      <ShareTable by="job" shares={global.byJob} within={{}} />
      <ShareTable by="repo" shares={global.byRepo} within={{}} />
      <ShareTable by="cluster" shares={global.byCluster} within={{}} />
    </div>
  );
}

export function ClusterShares({
  name,
  cluster: { byJob, byRepo },
}: {
  name: string;
  cluster: Cluster;
}): ReactNode {
  if (byJob.items.length === 0) return <NothingRuns />;
  const within = { cluster: name };
  return (
    <div className={`${GRID_CLASSES} lg:grid-cols-2`}>
      <ShareTable by="job" shares={byJob} within={within} />
      <ShareTable by="repo" shares={byRepo} within={within} />
    </div>
  );
}
