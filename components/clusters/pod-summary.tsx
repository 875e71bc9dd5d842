import type { ReactNode } from 'react';
import type { Cluster } from '@/lib/api/clusters';
import type { ClusterAccess } from '@/lib/api/live';
import { POD_LABELS } from '@/lib/api/live-format';
import { withQuery } from '@/lib/api/paths';
import { type ClusterStatus, POD_STATES, type PodState } from '@/lib/domain/pod';
import { usePageState } from '../data/page-state';
import { Badge } from '../ui/badge';
import { Link } from '../ui/links';
import { type StatusColor, podColor } from '../ui/status-color';
import { Time } from '../ui/time';

const ACCESS: Readonly<Record<ClusterStatus, { label: string; color: StatusColor }>> = {
  ok: { label: 'Reachable', color: 'status-fine' },
  loading: { label: 'Loading pods', color: 'status-neutral' },
  unreachable: { label: 'Unreachable', color: 'status-wrong' },
  refused: { label: 'No access', color: 'status-warning' },
  'not-configured': { label: 'Not configured', color: 'status-neutral' },
};

export function AccessBadge({ access }: { access: ClusterAccess }): ReactNode {
  const { label, color } = ACCESS[access.status];
  return <Badge color={color}>{label}</Badge>;
}

/** A cluster's running jobs by the state of their pods, and why those cannot be read if they cannot. */
export function PodSummary({ cluster: { name, access, pods, stuckPods } }: { cluster: Cluster }): ReactNode {
  if (usePageState().past || !pods) return null;
  const states = POD_STATES.filter((state) => pods[state] > 0);
  const badgeOf = (state: PodState): ReactNode => (
    <Badge color={podColor({ state, stuck: Boolean(stuckPods?.[state]) })}>
      {POD_LABELS[state]}: {pods[state].toLocaleString('en-US')}
    </Badge>
  );
  const cause =
    access?.status === 'not-configured'
      ? `No --build-kubeconfig has a context named ${name}.`
      : access?.error;
  return (
    <div className="-mt-1 flex flex-col gap-2 px-4 pb-3 empty:hidden">
      {states.length > 0 && (
        <ul aria-label="Pods by state" className="flex flex-wrap gap-1.5">
          {states.map((state) => (
            <li key={state}>
              {name === null ? (
                badgeOf(state)
              ) : (
                <Link
                  href={withQuery('/running', { cluster: name, find: `pod:${state}` })}
                  className="inline-block min-h-6 hover:opacity-80"
                >
                  {badgeOf(state)}
                </Link>
              )}
            </li>
          ))}
        </ul>
      )}
      {cause && (
        <p className="text-muted text-[13px]">
          {cause}{' '}
          {access?.observedAt && (
            <>
              Last read at <Time time={access.observedAt} />.
            </>
          )}
        </p>
      )}
    </div>
  );
}
