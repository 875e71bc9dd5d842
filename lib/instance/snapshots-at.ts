import { ApiError } from '@/lib/api/api-error';
import { type TimeSpec, resolveTime } from '@/lib/api/parse-time';
import { MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import { ForecastCache } from './forecast-cache';
import { laterSnapshot, pastSnapshot, withWarning } from './past-snapshot';
import type { Snapshot } from './snapshot';

const MOST_KEPT = 4;
/** A past hardly changes, so it is rebuilt only this often. */
const PAST_LIFETIME = 30 * SECOND;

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

/** Finds the snapshot of the time that a reader asks for, and keeps those of the last few times. */
export class SnapshotsAt {
  /** By time, the least recently read first. */
  private readonly kept = new Map<number, Kept>();
  private heldAt: number | null = null;

  constructor(
    private readonly clock: () => number,
    private readonly onFault: (error: unknown) => void,
  ) {}

  /** Makes `at` the time of readers who ask for none. Only the first call counts, so that an age does not move. */
  holdClock(at: TimeSpec, now: number): void {
    this.heldAt ??= resolveTime(at, now);
  }

  /** Throws an ApiError for a time in the future. */
  async resolve(present: Snapshot, at?: TimeSpec): Promise<Snapshot> {
    const latest = Math.max(present.now, this.heldAt ?? -Infinity);
    const saved = present.source.kind === 'file';
    // An age counts back from a clock that ticks slowly, or each request would ask for a new past.
    const base = this.heldAt ?? (saved ? present.now : present.now - (present.now % PAST_LIFETIME));
    const asked = at ? resolveTime(at, base) : (this.heldAt ?? present.now);
    const time = Math.min(asked, latest);
    const snapshot = time === present.now ? present : await this.get(present, time);
    if (saved && asked > latest)
      return withWarning(
        snapshot,
        `The saved list ends at ${toTimestamp(latest)}, so the clock stops there.`,
      );
    // A browser's clock may be a little ahead.
    if (asked <= latest + MINUTE) return snapshot;
    throw new ApiError(
      'bad-request',
      'The time given as ?at= is in the future. Berth can rewind, but only forecasts look ahead.',
    );
  }

  stop(): void {
    for (const { forecasts } of this.kept.values()) forecasts.stop();
  }

  private get(present: Snapshot, time: number): Promise<Snapshot> {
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
}
