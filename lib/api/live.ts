import * as z from 'zod/mini';
import { CLUSTER_STATUSES, POD_STATES } from '@/lib/domain/pod';

const maybeText = z.nullable(z.string());
const maybeNumber = z.nullable(z.number());
const maybeTimestamp = z.nullable(z.iso.datetime());

/** What a running job is doing. */
export const PodStatus = z.object({
  state: z.enum(POD_STATES),
  message: z.string(),
  since: maybeTimestamp,
  /** When Plank ends the job, unless its pod has started by then. */
  givesUpAt: maybeTimestamp,
  /** True if the job holds its slot without testing, and is not just passing through this state. */
  stuck: z.boolean(),
});
export type PodStatus = z.infer<typeof PodStatus>;

/** What Plank's Lease says. `alive` is null where Berth cannot tell, and `error` then says why. */
export const PlankStatus = z.object({
  alive: z.nullable(z.boolean()),
  renewedAt: maybeTimestamp,
  error: maybeText,
});
export type PlankStatus = z.infer<typeof PlankStatus>;

/** A line's running jobs, each counted once. `inTransit` ones are starting or ending in the usual way. */
export const SlotUse = z.object({
  testing: z.number(),
  inTransit: z.number(),
  stuck: z.number(),
  awaitingLease: z.number(),
  unknown: z.number(),
});
export type SlotUse = z.infer<typeof SlotUse>;

/** A boskos pool that a queue's jobs lease. Every count is null where it cannot be read, and `error` says why. */
export const LeasePool = z.object({
  type: z.string(),
  total: maybeNumber,
  free: maybeNumber,
  /** Boskos's own count of each state. */
  states: z.nullable(z.record(z.string(), z.number())),
  inUse: maybeNumber,
  cleaning: maybeNumber,
  /** Inferred: the leases in use that this queue's jobs do not hold. */
  heldOutside: maybeNumber,
  /** Inferred: the queue's running jobs that wait for one of its leases. */
  waitingJobs: maybeNumber,
  /** True if the pool, and not the queue, limits how many jobs test at once now. */
  isLimit: z.boolean(),
  /** What that means for the queue. Null if there is nothing to say. */
  message: maybeText,
  error: maybeText,
});
export type LeasePool = z.infer<typeof LeasePool>;

/** Whether Berth can read a build cluster's pods. `reachable` is null where Berth has not tried, or cannot tell. */
export const ClusterAccess = z.object({
  status: z.enum(CLUSTER_STATUSES),
  reachable: z.nullable(z.boolean()),
  error: maybeText,
  observedAt: maybeTimestamp,
});
export type ClusterAccess = z.infer<typeof ClusterAccess>;

/** How many running jobs have a pod in each state. */
export const PodCounts = z.record(z.enum(POD_STATES), z.number());
export type PodCounts = z.infer<typeof PodCounts>;
