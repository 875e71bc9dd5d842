import { count, listOf } from '@/lib/domain/words';
import type { RuleFinding, Rule } from '../finding';
import type { CheckModel } from '../model';
import { type Claim, type PoolUse, basisOf, jobsClaiming } from '../pools';
import { leastRestricted } from '../subjects';

const EXAMPLES = 3;

/** Reports `claims` that no capacity limits, because their jobs are in the queue `unlimited` or, if that is null, in none. */
function bypass(
  pool: PoolUse,
  claims: readonly Claim[],
  unlimited: string | null,
  { queues, subjects }: CheckModel,
): RuleFinding[] {
  const outsiders = jobsClaiming(claims);
  const named = leastRestricted(outsiders, subjects, EXAMPLES);
  const [first] = named;
  if (!first) return [];
  const others = outsiders.length - named.length;
  const names = listOf([...named.map(({ name }) => name), ...(others > 0 ? [`${others} more`] : [])]);
  const basis = basisOf(claims.filter(({ job }) => named.includes(job)));
  const where = unlimited === null ? '' : `, in queue ${unlimited}, which has no limit`;
  return [...pool.byQueue.keys()]
    .filter((queue) => (queues.get(queue)?.capacity ?? -1) >= 0)
    .map((queue) => {
      const remedy =
        unlimited === null
          ? `Set job_queue_name: ${queue} on each, or on its ci-operator test`
          : `Give queue ${unlimited} a share of the pool as its capacity, or move its jobs to ${queue}`;
      return {
        code: 'pool-bypassed',
        message: `pool ${pool.name} is also leased by ${count(outsiders.length, 'job')} outside queue ${queue}${where}: ${names}. This rests on ${basis}`,
        fix: `${remedy}. Until then a slot does not promise a lease.`,
        place: first.place,
        queue,
        about: named.map(subjects.ofJob),
      };
    });
}

export const poolBypassed: Rule = (model) =>
  model.pools.flatMap((pool) => {
    // A job whose test has joined a queue is only stale, and is reported as that.
    const unqueued = pool.unqueued.filter(({ job }) => !model.pairing.get(job)?.queue);
    const unlimited = [...pool.byQueue].filter(([queue]) => (model.queues.get(queue)?.capacity ?? 0) < 0);
    return [
      ...bypass(pool, unqueued, null, model),
      ...unlimited.flatMap(([queue, claims]) => bypass(pool, claims, queue, model)),
    ];
  });
