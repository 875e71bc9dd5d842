import { hasStatus } from '../http/errors';
import { GONE, SlowServerError, TOO_MANY_REQUESTS } from './errors';
import type { WatchSettings } from './settings';

const SLOW = new SlowServerError();

/** Decides whether a copy can still be trusted, from when it was last current and what has failed since. */
export class Freshness {
  observedAt: number | null = null;
  private outage: { readonly since: number; readonly latest: Error } | null = null;

  constructor(private readonly settings: Pick<WatchSettings, 'graceMs' | 'maxAgeMs'>) {}

  confirm(at: number): void {
    this.observedAt = at;
    this.outage = null;
  }

  fail(error: Error, now: number): void {
    this.outage = { since: this.outage?.since ?? now, latest: error };
  }

  /** True if changes may have piled up, so that receiving one does not prove the copy current. */
  mayBeBehind(now: number): boolean {
    return this.outage !== null || this.olderThan(this.settings.graceMs, now);
  }

  isStale(now: number): boolean {
    return (
      this.observedAt !== null && (this.gracePeriodOver(now) || this.olderThan(this.settings.maxAgeMs, now))
    );
  }

  /** A brief failure is not shown, unless there are no jobs yet to show instead. */
  errorToShow(now: number): Error | null {
    if (this.isStale(now)) return this.outage?.latest ?? SLOW;
    if (this.observedAt !== null || this.outage === null) return null;
    const { latest } = this.outage;
    const invitesRetry = hasStatus(latest, GONE) || hasStatus(latest, TOO_MANY_REQUESTS);
    return invitesRetry && !this.gracePeriodOver(now) ? null : latest;
  }

  private gracePeriodOver(now: number): boolean {
    return this.outage !== null && now - this.outage.since >= this.settings.graceMs;
  }

  private olderThan(age: number, now: number): boolean {
    return this.observedAt !== null && now - this.observedAt >= age;
  }
}
