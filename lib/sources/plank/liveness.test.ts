import { describe, expect, it } from 'vitest';
import { HOUR, SECOND } from '@/lib/domain/time';
import { NOW } from '@/lib/testing/builders';
import { PlankLiveness } from './liveness';

const at = (seconds: number) => NOW + seconds * SECOND;

/** Reads the Lease at each time. `renewedAt` gives the time of Plank's last renewal by then, on Berth's clock. */
function verdicts(seconds: number[], renewedAt: (second: number) => number, skew = 0) {
  const liveness = new PlankLiveness();
  return seconds.map((second) => {
    const renewTime = new Date(at(renewedAt(second)) + skew).toISOString().replace('Z', '123Z');
    return liveness.observe({ spec: { renewTime, leaseDurationSeconds: 15 } }, at(second));
  });
}
const alive = (...args: Parameters<typeof verdicts>) => verdicts(...args).map((state) => state.alive);

describe("Plank's Lease", () => {
  it('shows a living Plank at the first read', () => {
    expect(verdicts([0], () => -1)).toMatchObject([{ alive: true, renewedAt: at(-1), loading: false }]);
  });

  it.each([-HOUR, HOUR])("never calls Plank dead because its clock is %i ms from Berth's", (skew) => {
    expect(alive([0, 3, 6, 9, 12, 15, 18], (second) => second, skew)).toEqual([null, ...Array(6).fill(true)]);
  });

  it.each([0, -HOUR, HOUR])("dates a death on Berth's clock, with a skew of %i ms", (skew) => {
    const states = verdicts([0, 3, 6, 18, 21], (second) => Math.min(second, 6), skew);
    expect(states.slice(-2)).toMatchObject([{ alive: true }, { alive: false, downSince: at(6) }]);
  });

  it('calls Plank dead once an old Lease has been seen to stand still', () => {
    expect(verdicts([0, 3, 6], () => -600)).toMatchObject([
      { alive: null, loading: true },
      { alive: null },
      { alive: false, downSince: at(-600), renewedAt: at(-600) },
    ]);
  });

  it('does not trust a Lease from the future that stands still', () => {
    expect(verdicts([0, 6], () => 3600).at(-1)).toMatchObject({ alive: false, downSince: at(0) });
  });

  it('lets a fresh Lease run out at its duration', () => {
    expect(alive([0, 4, 6], () => -10)).toEqual([true, true, false]);
  });

  it('does not take a renewal from during a gap in the reads for a new one', () => {
    expect(alive([0, 600, 606], (second) => Math.min(second, 100))).toEqual([true, null, false]);
  });

  it('sees Plank come back', () => {
    expect(alive([0, 6, 9], (second) => (second < 9 ? -600 : second))).toEqual([null, false, true]);
  });

  it('is unknown without a renewTime', () => {
    expect(new PlankLiveness().observe({ spec: {} }, NOW)).toMatchObject({ alive: null, loading: false });
  });
});
