import type { PodState } from '@/lib/domain/pod';
import type { LeasePool, SlotUse } from './live';
import type { JobRow } from './rows';

// Wording about pods and leases that the pages and the terminal share.

export const POD_LABELS: Readonly<Record<PodState, string>> = {
  unschedulable: 'No node',
  'image-pull-failing': 'No image',
  starting: 'Starting',
  testing: 'Testing',
  uploading: 'Uploading',
  finished: 'Pod ended',
  missing: 'No pod',
  unknown: 'Pod unknown',
};

export type Activity = Pick<JobRow, 'pod' | 'awaitedLease'>;

/** What a running job is doing, in a word or two. Null if neither its pod nor its leases are read. */
export const activityLabel = ({ pod, awaitedLease }: Activity): string | null =>
  awaitedLease ? 'Probably no lease' : pod && POD_LABELS[pod.state];

/** Whether a job holds its slot without testing. */
export const isHeldUp = ({ pod, awaitedLease }: Activity): boolean => Boolean(pod?.stuck || awaitedLease);

/** `2 stuck`, `all testing` or `3 testing, 1 unknown`. Null if nothing runs, or nothing is read. */
export function slotUseText(use: SlotUse | null): string | null {
  if (!use) return null;
  const { testing, inTransit, stuck, awaitingLease, unknown } = use;
  if (testing > 1 && inTransit + stuck + awaitingLease + unknown === 0) return 'all testing';
  const parts = [
    stuck > 0 && `${stuck} stuck`,
    awaitingLease > 0 && `${awaitingLease} probably without a lease`,
    testing > 0 && `${testing} testing`,
    inTransit > 0 && `${inTransit} starting or ending`,
    unknown > 0 && `${unknown} unknown`,
  ];
  return parts.filter(Boolean).join(', ') || null;
}

/** `2 free, 9 in use, 1 being cleaned` */
export const leaseCountsText = ({ total, free, inUse, cleaning }: LeasePool): string =>
  total === null ? 'unknown' : `${free} free, ${inUse} in use, ${cleaning} being cleaned`;
