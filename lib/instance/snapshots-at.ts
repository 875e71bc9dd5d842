import { SECOND } from '@/lib/domain/time';
import { ForecastCache } from './forecast-cache';
import { laterSnapshot, pastSnapshot } from './past-snapshot';
import type { Snapshot } from './snapshot';

const MOST_KEPT = 4;
/** A past hardly changes, so it is rebuilt only this often. */
export const PAST_LIFETIME = 30 * SECOND;

interface Kept {
  readonly snapshot: Promise<Snapshot>;
  readonly forecasts: ForecastCache;
  readonly basis: Snapshot;
  readonly builtAt: number;
}

/** New jobs do not change a past. The config and the health of the data do. */
const sameConfigAndHealth = (a: Snapshot, b: Snapshot): boolean =>
  a.config === b.config &&
  a.configError === b.configError &&
  a.check === b.check &&
  a.store === b.store &&
  a.source.stale === b.source.stale;

/** Keeps the snapshots of the few other times that were last asked for. */
export class SnapshotsAt {
  /** By time, the least recently read first. */
  private readonly kept = new Map<number, Kept>();

  constructor(
    private readonly clock: () => number,
    private readonly onFault: (error: unknown) => void,
  ) {}

  get(present: Snapshot, time: number): Promise<Snapshot> {
    let kept = this.kept.get(time);
    const isPast = time < present.now;
    const holds = isPast
      ? kept && sameConfigAndHealth(kept.basis, present) && this.clock() - kept.builtAt < PAST_LIFETIME
      : kept?.basis === present;
    if (!kept || !holds) {
      // These forecasts announce nothing, or more rewound pages than are kept would wake each other for ever.
      const forecasts = kept?.forecasts ?? new ForecastCache(() => {}, this.onFault);
      const snapshot = isPast
        ? pastSnapshot(present, time, forecasts)
        : Promise.resolve(laterSnapshot(present, time, forecasts));
      kept = { snapshot, forecasts, basis: present, builtAt: this.clock() };
      // The caller hears of the failure, and the next one tries again.
      snapshot.catch(() => this.kept.delete(time));
    }
    this.kept.delete(time);
    this.kept.set(time, kept);
    for (const oldest of [...this.kept.keys()].slice(0, -MOST_KEPT)) this.kept.delete(oldest);
    return kept.snapshot;
  }

  stop(): void {
    for (const { forecasts } of this.kept.values()) forecasts.stop();
  }
}
