import { hash } from 'node:crypto';
import { groupBy, oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';

const HASH_DIGITS = 5;

/** ci-operator ends its owner name with this. */
const hashOf = oncePer((job: Job) => hash('sha256', job.name).slice(0, HASH_DIGITS));

const indexOf = oncePer((jobs: readonly Job[]) => ({
  byName: groupBy(jobs, ({ name }) => name),
  byHash: groupBy(jobs, hashOf),
}));

/**
 * The runs among some jobs that an owner of leases may be. kubetest takes a lease under the job's name, kubetest2 adds
 * to that, and ci-operator ends its owner with a hash of it. Nothing says which run of that name it is.
 */
export function runsOfOwner(owner: string, jobs: readonly Job[]): readonly Job[] {
  const { byName, byHash } = indexOf(jobs);
  return byName.get(owner.replace(/-kubetest2$/, '')) ?? byHash.get(owner.slice(-HASH_DIGITS)) ?? [];
}
