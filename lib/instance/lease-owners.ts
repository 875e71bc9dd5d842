import { hash } from 'node:crypto';
import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';

const HASH_DIGITS = 5;

/** ci-operator ends its owner name with this. */
const hashOf = oncePer((job: Job) => hash('sha256', job.name).slice(0, HASH_DIGITS));

/**
 * How many of a pool's leases the runs of each job name hold, among some jobs. kubetest takes a lease under the job's
 * name, kubetest2 adds to that, and ci-operator ends its owner with a hash of it. Nothing says which run is the owner.
 */
export function leasesByJobName(
  owners: ReadonlyMap<string, number>,
  jobs: readonly Job[],
): Map<string, number> {
  const names = new Set(jobs.map(({ name }) => name));
  // If two names share a hash, the earlier job wins.
  const byHash = new Map(jobs.toReversed().map((job) => [hashOf(job), job.name]));
  const held = new Map<string, number>();
  for (const [owner, leases] of owners) {
    const bare = owner.replace(/-kubetest2$/, '');
    const name = [owner, bare].find((one) => names.has(one)) ?? byHash.get(owner.slice(-HASH_DIGITS));
    if (name !== undefined) held.set(name, (held.get(name) ?? 0) + leases);
  }
  return held;
}
