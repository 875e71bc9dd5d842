import { groupBy } from '@/lib/domain/collections';
import { listOf } from '@/lib/domain/words';
import { type YieldToEventLoop, forEachYielding } from './yielding';
import type { Pairing } from './pairing';
import type { JobDefinition } from './read/jobs';
import type { StepResolver } from './step-registry';

/** The leases that one job takes from one pool. */
export interface Claim {
  readonly job: JobDefinition;
  readonly pool: string;
  readonly count: number;
  readonly basis: string;
  /** The pool's name is written in the config, and ci-operator is sure to ask for it. */
  readonly certain: boolean;
}

/** A boskos pool that at least one queue's jobs lease. */
export interface PoolUse {
  readonly name: string;
  readonly size: number;
  readonly byQueue: ReadonlyMap<string, readonly Claim[]>;
  readonly unqueued: readonly Claim[];
}

export type ClaimsOf = (job: JobDefinition) => Claim[];

export const claimFinder =
  (pairing: Pairing, leaseTypes: ReadonlyMap<string, string>, resolve: StepResolver): ClaimsOf =>
  (job) => {
    const test = pairing.get(job);
    const steps = test && resolve(test.steps);
    const claims = (steps?.leases ?? []).map(({ pool, count, basis }) => ({
      job,
      pool,
      count,
      basis,
      certain: true,
    }));
    const profile = job.profile ?? steps?.profile;
    if (!profile) return claims;
    const leaseType = leaseTypes.get(profile);
    const basis = leaseType
      ? `the lease_type of cluster profile ${profile}`
      : `the usual pool name for cluster profile ${profile}`;
    const certain = job.generated && leaseType !== undefined;
    return [{ job, pool: leaseType ?? `${profile}-quota-slice`, count: 1, basis, certain }, ...claims];
  };

export interface PoolUsage {
  readonly pools: readonly PoolUse[];
  /** Queued jobs' claims on pools that the boskos config lacks. */
  readonly unmetClaims: readonly Claim[];
}

export async function poolUsageOf(
  jobs: readonly JobDefinition[],
  claimsOf: ClaimsOf,
  sizes: ReadonlyMap<string, number>,
  yieldToEventLoop: YieldToEventLoop,
): Promise<PoolUsage> {
  const uses = new Map(
    [...sizes].map(([name, size]) => [name, { name, size, queued: [] as Claim[], unqueued: [] as Claim[] }]),
  );
  const unmetClaims: Claim[] = [];
  await forEachYielding(jobs, yieldToEventLoop, (job) => {
    for (const claim of claimsOf(job)) {
      uses.get(claim.pool)?.[job.queue === null ? 'unqueued' : 'queued'].push(claim);
      if (job.queue !== null && claim.certain && !uses.has(claim.pool)) unmetClaims.push(claim);
    }
  });
  const pools = [...uses.values()]
    .filter(({ queued }) => queued.length > 0)
    .map(({ queued, ...use }) => ({ ...use, byQueue: groupBy(queued, ({ job }) => job.queue) }));
  return { pools, unmetClaims };
}

export const basisOf = (claims: readonly Claim[]): string =>
  listOf([...new Set(claims.map(({ basis }) => basis))]);

export const jobsClaiming = (claims: readonly Claim[]): JobDefinition[] => [
  ...new Set(claims.map(({ job }) => job)),
];

/** How many leases one run of each of these jobs holds. */
export const leasesByJob = (claims: readonly Claim[]): Map<JobDefinition, number> =>
  new Map(
    [...groupBy(claims, ({ job }) => job)].map(([job, ofJob]) => [
      job,
      ofJob.reduce((sum, { count }) => sum + count, 0),
    ]),
  );
