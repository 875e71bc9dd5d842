import { groupBy } from '@/lib/domain/collections';
import { count, listOf } from '@/lib/domain/words';
import type { RuleFinding, Rule } from '../finding';
import type { CheckModel } from '../model';
import { type PoolUse, basisOf, jobsClaiming, leasesPerJob } from '../pools';
import { leastRestricted } from '../subjects';

function compare(pool: PoolUse, { queues, subjects }: CheckModel): RuleFinding[] {
  const sharers = [...pool.byQueue].map(([name, claims]) => ({ queue: queues.get(name), claims }));
  const limited = sharers.flatMap(({ queue, claims }) =>
    queue && queue.capacity > 0 ? [{ ...queue, claims, each: leasesPerJob(claims) }] : [],
  );
  const demand = limited.reduce((sum, { capacity, each }) => sum + capacity * each, 0);
  const above = demand > pool.size;
  // Leases are idle only if another job would fit, and no paused, unlimited or unknown queue has a share of them.
  const below =
    limited.some(({ each }) => demand + each <= pool.size) &&
    sharers.every(({ queue }) => queue && queue.capacity > 0);
  if (!above && !below) return [];
  const shares = limited.map(
    ({ name, capacity, each }) => `${name} (capacity ${capacity}${each > 1 ? `, ${each} leases a job` : ''})`,
  );
  const takers = limited.length > 1 ? `queues ${listOf(shares)} together take` : `queue ${shares[0]} takes`;
  const effect = above
    ? 'pods will start and then wait for a lease'
    : `${count(pool.size - demand, 'lease')} cannot be used through a queue`;
  return limited.map(({ name, definedAt, claims }) => ({
    code: 'pool-mismatch',
    message: `${takers} up to ${count(demand, 'lease')}, but pool ${pool.name} has ${pool.size}: ${effect}. This rests on ${basisOf(claims)}`,
    fix: above
      ? `Lower the capacity to fit ${count(pool.size, 'lease')} in all, or grow the pool.`
      : `Raise the capacity to fit ${count(pool.size, 'lease')} in all, unless the queue guards something scarcer.`,
    place: definedAt,
    queue: name,
    about: leastRestricted(jobsClaiming(claims), subjects, 1).map(subjects.ofJob),
  }));
}

function absentPools({ unmetClaims, queues, subjects }: CheckModel): RuleFinding[] {
  return [...groupBy(unmetClaims, ({ job }) => job.queue)].flatMap(([name, ofQueue]) => {
    const queue = queues.get(name);
    if (!queue || queue.capacity <= 0) return [];
    return [...groupBy(ofQueue, ({ pool }) => pool)].map(([pool, claims]): RuleFinding => ({
      code: 'pool-mismatch',
      message: `jobs of queue ${name} lease pool ${pool}, but the boskos config has no resource of that type. This rests on ${basisOf(claims)}`,
      fix: `Add ${pool} to the boskos config, or correct the name on either side.`,
      place: queue.definedAt,
      queue: name,
      about: leastRestricted(jobsClaiming(claims), subjects, 1).map(subjects.ofJob),
    }));
  });
}

export const poolMismatch: Rule = (model) => [
  ...model.pools.flatMap((pool) => compare(pool, model)),
  ...absentPools(model),
];
