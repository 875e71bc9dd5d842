import * as z from 'zod/mini';
import { Attention } from './answers';
import { ClusterAccess, PlankStatus, PodCounts } from './live';
import { Context, maybeText, paging } from './rows';

/** The running jobs that share a name, repository or cluster. A null name stands for all hidden jobs. */
export const Share = z.object({ name: maybeText, running: z.number(), waiting: z.number() });
export type Share = z.infer<typeof Share>;

/** The largest ten of each, and how many running and waiting jobs those leave out. */
const Shares = z.object({ items: z.array(Share), others: z.number(), othersWaiting: z.number() });

/** `name` is null for the hidden jobs of all clusters together. */
export const Cluster = z.extend(Share, {
  stalled: z.number(),
  byJob: Shares,
  byRepo: Shares,
  /** Null without `--watch-pods`, for the hidden jobs, and in a past. */
  access: z.nullable(ClusterAccess),
  /** Null without `--watch-pods`. */
  pods: z.nullable(PodCounts),
  /** Those of `pods` that are stuck. */
  stuckPods: z.nullable(PodCounts),
});
export type Cluster = z.infer<typeof Cluster>;

/** Who holds the slots of the global limit, and of each build cluster, busiest first. */
export const ClusterList = z.extend(Context, {
  ...paging,
  global: z.object({
    /** 0 is no limit. */
    limit: z.number(),
    running: z.number(),
    /** The jobs that nothing but the global limit holds back. */
    blocked: z.number(),
    byJob: Shares,
    byRepo: Shares,
    byCluster: Shares,
  }),
  plank: PlankStatus,
  items: z.array(Cluster),
  attention: z.array(Attention),
});
export type ClusterList = z.infer<typeof ClusterList>;
