import { z } from 'zod';
import { type PlankState, unknownPlank } from '@/lib/domain/live-feeds';
import { SECOND } from '@/lib/domain/time';

/** Plank renews every 2 seconds, so a living one cannot leave the Lease unchanged for this long. */
const CONFIRM_AFTER = 5 * SECOND;
const USUAL_DURATION_SECONDS = 15;

const leaseSchema = z.object({
  spec: z.object({
    renewTime: z.iso.datetime({ offset: true }).transform(Date.parse),
    leaseDurationSeconds: z.number().nullish(),
  }),
});

export const CHECKING: PlankState = {
  ...unknownPlank("Berth is watching whether Plank's Lease is renewed."),
  loading: true,
};

/** One value of `renewTime`, with times on Berth's clock. */
interface Renewal {
  readonly renewTime: number;
  readonly firstReadAt: number;
  lastReadAt: number;
  /** True if it replaced an earlier value while Berth watched, which dates it whatever Plank's clock says. */
  readonly witnessed: boolean;
}

/**
 * Judges from successive reads of its Lease whether Plank lives. Plank's clock may differ from Berth's, so an old
 * `renewTime` proves nothing until it has been seen to stand still.
 */
export class PlankLiveness {
  private renewal: Renewal | null = null;

  /** `now` is when the read began. */
  observe(lease: unknown, now: number): PlankState {
    const { data } = leaseSchema.safeParse(lease);
    if (!data) return unknownPlank("Plank's Lease has no renewTime.");
    const { renewTime, leaseDurationSeconds } = data.spec;
    const durationMs = Math.max(CONFIRM_AFTER, (leaseDurationSeconds ?? USUAL_DURATION_SECONDS) * SECOND);
    const { firstReadAt, witnessed } = this.record(renewTime, now, durationMs);
    const unchangedFor = now - firstReadAt;
    const verdict = (alive: boolean): PlankState => ({
      alive,
      renewedAt: renewTime,
      downSince: alive ? null : witnessed ? firstReadAt : Math.min(renewTime, firstReadAt),
      error: null,
      loading: false,
    });

    if (witnessed || unchangedFor >= durationMs) return verdict(unchangedFor < durationMs);
    if (Math.abs(now - renewTime) < durationMs) return verdict(true);
    return unchangedFor >= CONFIRM_AFTER ? verdict(false) : { ...CHECKING, renewedAt: renewTime };
  }

  private record(renewTime: number, now: number, durationMs: number): Renewal {
    const before = this.renewal;
    if (before?.renewTime === renewTime) return Object.assign(before, { lastReadAt: now });
    // After a gap in the reads, the change may be as old as the gap.
    const witnessed = before !== null && renewTime > before.renewTime && now - before.lastReadAt < durationMs;
    return (this.renewal = { renewTime, firstReadAt: now, lastReadAt: now, witnessed });
  }
}
