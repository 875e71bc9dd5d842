import { groupBy } from '@/lib/domain/collections';
import { leaseTaker, leasesAt } from '@/lib/domain/lease-demand';
import type { Place } from '@/lib/domain/prow-config';
import { count, listOf } from '@/lib/domain/words';
import type { RuleFinding, Rule } from '../finding';
import type { CheckModel } from '../model';
import { type Claim, type PoolUse, basisOf, jobsClaiming, leasesByJob } from '../pools';
import { leastRestricted } from '../subjects';

/** What one queue with a positive capacity takes from a pool. */
interface Share {
  readonly name: string;
  readonly definedAt: Place | null;
  readonly claims: readonly Claim[];
  readonly text: string;
  readonly leases: number;
  /** What one more slot would add. */
  readonly next: number;
  readonly leasedByAll: boolean;
}

function shareOf(pool: PoolUse, name: string, { queues, members }: CheckModel): Share[] {
  const queue = queues.get(name);
  const all = pool.byQueue.get(name) ?? [];
  const taken = leasesByJob(all);
  // A job that the pool can never serve has a finding of its own, since no capacity would help it.
  const claims = all.filter(({ job }) => (taken.get(job) ?? 0) <= pool.size);
  if (!queue || queue.capacity <= 0 || claims.length === 0) return [];
  const takers = (members.get(name) ?? [])
    .map((job) => leaseTaker(job, taken.get(job) ?? 0))
    .filter((taker) => taker.count <= pool.size);
  const counts = [...new Set(takers.map((taker) => taker.count))];
  const most = Math.max(...counts);
  const each = most > 1 ? `, ${counts.length > 1 ? 'up to ' : ''}${most} leases a job` : '';
  const { capacity, definedAt } = queue;
  const leases = leasesAt(capacity, takers);
  const next = leasesAt(capacity + 1, takers) - leases;
  const text = `${name} (capacity ${capacity}${each})`;
  return [{ name, definedAt, claims, text, leases, next, leasedByAll: !counts.includes(0) }];
}

function compare(pool: PoolUse, model: CheckModel): RuleFinding[] {
  const { subjects } = model;
  const shares = [...pool.byQueue.keys()].flatMap((name) => shareOf(pool, name, model));
  const demand = shares.reduce((sum, { leases }) => sum + leases, 0);
  const above = demand > pool.size;
  // Leases are idle only if another job would fit, and no paused, unlimited or unknown queue has a share of them.
  const below =
    shares.some(({ next }) => next > 0 && demand + next <= pool.size) && shares.length === pool.byQueue.size;
  if (!above && !below) return [];
  const named = listOf(shares.map(({ text }) => text));
  const takers = shares.length > 1 ? `queues ${named} together take` : `queue ${named} takes`;
  const when = shares.every(({ leasedByAll }) => leasedByAll)
    ? ''
    : 'not every job leases it, but if enough of those that do run together, ';
  const effect = above
    ? `${when}pods will start and then wait for a lease`
    : `${count(pool.size - demand, 'lease')} cannot be used through a queue`;
  const fit = `the capacity to fit ${count(pool.size, 'lease')} in all`;
  return shares.map(({ name, definedAt, claims, leasedByAll }) => ({
    code: 'pool-mismatch',
    message: `${takers} up to ${count(demand, 'lease')}, but pool ${pool.name} has ${pool.size}: ${effect}. This rests on ${basisOf(claims)}`,
    fix: !above
      ? `Raise ${fit}, unless the queue guards something scarcer.`
      : leasedByAll
        ? `Lower ${fit}, or grow the pool.`
        : `Give the jobs that lease the pool a queue of their own, lower ${fit}, or grow the pool.`,
    place: definedAt,
    queue: name,
    about: leastRestricted(jobsClaiming(claims), subjects, 1).map(subjects.ofJob),
  }));
}

function oversizedJobs(pool: PoolUse, { subjects }: CheckModel): RuleFinding[] {
  return [...pool.byQueue].flatMap(([queue, claims]) =>
    [...leasesByJob(claims)]
      .filter(([, leases]) => leases > pool.size)
      .map(([job, leases]): RuleFinding => ({
        code: 'pool-mismatch',
        message: `job ${job.name} takes ${count(leases, 'lease')}, but pool ${pool.name} has ${pool.size}: it can never get them, at any capacity. This rests on ${basisOf(claims.filter((claim) => claim.job === job))}`,
        fix: 'Ask for fewer leases, or grow the pool.',
        place: job.place,
        queue,
        about: [subjects.ofJob(job)],
      })),
  );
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
  ...model.pools.flatMap((pool) => [...compare(pool, model), ...oversizedJobs(pool, model)]),
  ...absentPools(model),
];
