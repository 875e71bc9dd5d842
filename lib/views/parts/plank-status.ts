import type { PlankStatus } from '@/lib/api/live';
import { formatDuration } from '@/lib/domain/time';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { maybeTimestamp } from './units';

export const plankStatus = ({ plank: { alive, renewedAt, error } }: VisibleProw): PlankStatus => ({
  alive,
  renewedAt: maybeTimestamp(renewedAt),
  error,
});

/** For a dead Plank. */
export const plankDownClause = ({ now, plank }: VisibleProw): string =>
  `Plank is down, and last renewed its Lease ${formatDuration(now - (plank.downSince ?? now))} ago`;

/** Why Plank does not start jobs on a cluster, which is null for hidden jobs. Null if the Lease cannot be read. */
export function stallCause(prow: VisibleProw, cluster: string | null): string | null {
  const { alive } = prow.plank;
  if (!alive) return alive === null ? null : plankDownClause(prow);
  const status = cluster === null ? undefined : prow.pods.healthOf(cluster)?.status;
  if (status === 'unreachable')
    return `Plank is alive, but Berth cannot reach ${cluster}, and probably Plank cannot either`;
  const answers = status === 'ok' ? ` and ${cluster} answers Berth` : '';
  return `Plank is alive${answers}, so it cannot create pods, is stuck, or has another config`;
}
