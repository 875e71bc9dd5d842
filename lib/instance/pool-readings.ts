import type { Admission } from '@/lib/admission/admit';
import type { CheckReport, CheckedQueue, Pool } from '@/lib/check/report';
import { groupBy, oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { queueLine } from '@/lib/domain/line';
import type { PoolMetric, PoolState } from '@/lib/domain/live-feeds';
import { heldSince } from '@/lib/domain/run-interval';
import { MINUTE } from '@/lib/domain/time';
import type { FinishedRuns } from '@/lib/forecast/run-times';
import { runsOfOwner } from './lease-owners';
import type { PodReadings } from './pod-readings';

/** A resource in one of these states has been given back, and is not ready for the next job yet. */
const CLEANING_STATES = ['dirty', 'cleaning', 'toBeDeleted', 'tombstone'];
/** A job that ended this long before boskos was asked may still be an owner in the answer. */
const RELEASE_TIME = MINUTE;

/** How one queue stands with one pool. */
export interface PoolUse {
  readonly states: PoolMetric['states'];
  readonly total: number;
  readonly free: number;
  readonly inUse: number;
  readonly cleaning: number;
  /** How many more boskos may create, in a dynamic pool. */
  readonly growth: number;
  /** The leases in use that the queue's jobs do not hold, as far as the owners' names tell. */
  readonly heldOutside: number;
  /** The running jobs outside the queue that hold some of those. */
  readonly outsiders: readonly Job[];
  /** The queue's running jobs that seem to have no lease while none is to be had, oldest first. */
  readonly waiting: readonly Job[];
  /** True if the pool lets fewer jobs test at once than the queue would now. */
  readonly isLimit: boolean;
}

export interface PoolReading {
  readonly pool: Pool;
  /** True if every job that the config puts in the queue leases from it. */
  readonly leasedByAll: boolean;
  /** Null where it is unknown, and `error` then says why. */
  readonly use: PoolUse | null;
  readonly error: string | null;
}

interface Context {
  readonly report: CheckReport | null;
  readonly admission: Admission;
  readonly finishedRuns: FinishedRuns;
  readonly pods: PodReadings | null;
  readonly jobsAreStale: boolean;
}

const sum = (amounts: Iterable<number>): number => [...amounts].reduce((total, one) => total + one, 0);

export const poolTypesOf = oncePer((report: CheckReport): readonly string[] => [
  ...new Set(report.queues.flatMap(({ pools }) => pools.map(({ name }) => name))),
]);

const queuesByName = oncePer(
  (report: CheckReport) => new Map(report.queues.map((queue) => [queue.name, queue])),
);

/** Puts what boskos says of each pool together with the jobs of one snapshot. */
export class PoolReadings {
  constructor(
    /** Null in a past, of which no lease is on record. */
    private readonly states: ReadonlyMap<string, PoolState> | null,
    private readonly context: Context,
  ) {}

  /** The same pools in a past. */
  unknown(): PoolReadings {
    return new PoolReadings(null, this.context);
  }

  of(queue: string): readonly PoolReading[] {
    const { report } = this.context;
    const checked = report && queuesByName(report).get(queue);
    return checked ? this.read(checked) : [];
  }

  private readonly read = oncePer(({ name, pools, members }: CheckedQueue) =>
    pools.map((pool): PoolReading => {
      const leasedByAll = pool.about.length >= members.length;
      const { metric, error } = this.states?.get(pool.name) ?? {};
      if (metric) return { pool, leasedByAll, use: this.useOf(name, pool, leasedByAll, metric), error: null };
      const why = this.states ? 'Boskos has not answered yet.' : 'Berth keeps no record of past leases.';
      return { pool, leasedByAll, use: null, error: error ?? why };
    }),
  );

  private useOf(queue: string, pool: Pool, leasedByAll: boolean, metric: PoolMetric): PoolUse {
    const { admission, finishedRuns, jobsAreStale } = this.context;
    const { states, owners, observedAt } = metric;
    const line = admission.line(queueLine(queue));
    const total = sum(Object.values(states));
    const free = states.free ?? 0;
    const cleaning = sum(CLEANING_STATES.map((state) => states[state] ?? 0));
    const inUse = total - free - cleaning;
    const growth = Math.max(0, pool.size - total);
    const counts = { states, total, free, inUse, cleaning, growth };
    // Stale jobs are not those that hold the leases now.
    if (jobsAreStale) return { ...counts, heldOutside: 0, outsiders: [], waiting: [], isLimit: false };

    // 1. Work out whose the leases are.
    const justEnded = finishedRuns(line).filter((job) => (job.completedAt ?? 0) > observedAt - RELEASE_TIME);
    const own = [...line.running, ...justEnded];
    const held = new Map<string, number>();
    const outsiders = new Set<Job>();
    for (const [owner, leases] of owners) {
      const [run] = runsOfOwner(owner, own);
      if (run) held.set(run.name, (held.get(run.name) ?? 0) + leases);
      else for (const job of runsOfOwner(owner, admission.lines.all.running)) outsiders.add(job);
    }
    const ownersKnown = sum(owners.values()) >= inUse;
    const heldInside = ownersKnown ? sum(held.values()) : own.length;
    const heldOutside = Math.max(0, inUse - heldInside);

    // 2. With no lease to be had, the runs of a job beyond its leases are taken to wait, the newest first.
    const exhausted = free + growth === 0;
    const askers = line.running.filter(
      (job) => (leasedByAll || held.has(job.name)) && this.mayHaveAsked(job, observedAt),
    );
    const unserved = [...groupBy(askers, ({ name }) => name)].flatMap(([name, runs]) =>
      runs.toSorted((a, b) => heldSince(a) - heldSince(b)).slice(held.get(name) ?? 0),
    );
    const waiting = exhausted && ownersKnown ? unserved : [];

    // 3. Compare what the queue would run with what the pool has for it.
    const demand = line.running.length + Math.min(line.waiting.length, line.freeSlots ?? 0);
    const supply = total + growth - heldOutside - cleaning;
    const full = exhausted && (line.freeSlots ?? Infinity) > 0 && line.capacity !== null;
    const isLimit = waiting.length > 0 || (leasedByAll && (supply < demand || full));
    return { ...counts, heldOutside, outsiders: [...outsiders], waiting, isLimit };
  }

  /** A job asks for its lease from its test container, so one that is not there yet, or past it, waits for none. */
  private mayHaveAsked(job: Job, observedAt: number): boolean {
    const { state = 'unknown', since = null } = this.context.pods?.of(job) ?? {};
    const inTest = state === 'testing' || state === 'unknown';
    return inTest && job.completedAt === null && (since ?? heldSince(job)) <= observedAt;
  }
}
