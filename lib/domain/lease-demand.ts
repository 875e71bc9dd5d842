/** What the runs of one job take from one pool. */
export interface LeaseTaker {
  /** The leases of one run. */
  readonly count: number;
  /** How many of its runs hold slots at once. Infinity for a job with no limit. */
  readonly atOnce: number;
}

/** Horologium starts no run of a periodic until its last one has ended. */
export const leaseTaker = (job: { type: string; maxConcurrency: number }, count: number): LeaseTaker => ({
  count,
  atOnce: job.type === 'periodic' ? 1 : job.maxConcurrency || Infinity,
});

/**
 * The most leases that the runs in so many slots take. The heaviest jobs get the slots first. Reruns and rehearsals
 * can fill any that are left over, and those count as the lightest job.
 */
export function leasesAt(capacity: number, takers: readonly LeaseTaker[]): number {
  const heaviestFirst = takers.toSorted((a, b) => b.count - a.count);
  let [free, leases] = [capacity, 0];
  for (const { count, atOnce } of heaviestFirst) {
    const slots = Math.min(free, atOnce);
    leases += slots * count;
    free -= slots;
  }
  return leases + free * (heaviestFirst.at(-1)?.count ?? 0);
}

/** The most slots whose runs are sure to get their leases from a pool. Every taker must take at least one. */
export function slotsServed(poolSize: number, takers: readonly LeaseTaker[]): number {
  const heaviestFirst = takers.toSorted((a, b) => b.count - a.count);
  let [left, slots] = [poolSize, 0];
  for (const [at, { count, atOnce }] of heaviestFirst.entries()) {
    const fit = Math.floor(left / count);
    if (fit < atOnce || at === heaviestFirst.length - 1) return slots + fit;
    left -= atOnce * count;
    slots += atOnce;
  }
  return 0;
}
