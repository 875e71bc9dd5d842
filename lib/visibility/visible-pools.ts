import type { PoolUse } from '@/lib/instance/pool-readings';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import type { ShownJob } from './shown-job';

export interface ShownPoolUse extends Omit<PoolUse, 'outsiders' | 'waiting'> {
  readonly outsiders: readonly ShownJob[];
  readonly waiting: readonly ShownJob[];
}

/** A boskos pool that a queue's jobs lease. It holds no owner's name. */
export interface ShownPool {
  readonly type: string;
  /** True if every job that the config puts in the queue leases from it. */
  readonly leasedByAll: boolean;
  /** Null where it is unknown, and `error` then says why. */
  readonly use: ShownPoolUse | null;
  readonly error: string | null;
}

/** Each queue's pools as boskos last reported them. */
export class VisiblePools {
  private readonly byQueue = new Map<string, readonly ShownPool[]>();

  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {}

  get watched(): boolean {
    return this.snapshot.live.pools !== null;
  }

  /** Whoever may see one job that leases a pool may see the pool. */
  of(queue: string): readonly ShownPool[] {
    const { showAll, allows } = this.door;
    const pools =
      this.byQueue.get(queue) ??
      (this.snapshot.live.pools?.of(queue) ?? [])
        .filter(({ pool }) => pool.about.some(allows))
        .map(({ pool, use, ...rest }) => ({
          ...rest,
          type: pool.name,
          use: use && { ...use, outsiders: showAll(use.outsiders), waiting: showAll(use.waiting) },
        }));
    this.byQueue.set(queue, pools);
    return pools;
  }

  /** The pool whose lease a running job probably waits for. */
  awaitedBy(job: ShownJob): string | null {
    if (job.queue === null || !this.watched) return null;
    return this.of(job.queue).find(({ use }) => use?.waiting.includes(job))?.type ?? null;
  }
}
