import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import { ClockSkew } from './clock-skew';
import { clockOffsetOf } from './http/clock-offset';

beforeEach(() => void vi.useFakeTimers({ now: Date.parse('2026-12-01T12:00:00.700Z') }));
afterEach(() => void vi.useRealTimers());

/** One exchange with a server that is `aheadMs` ahead, with a delay before and after it dates its reply. */
function reply(skew, aheadMs, { before = 130, after = 40, headers = {} } = {}) {
  const sentAt = Date.now();
  vi.advanceTimersByTime(before);
  const date = new Date(Date.now() + aheadMs).toUTCString();
  vi.advanceTimersByTime(after);
  skew.sawReply(clockOffsetOf({ date, ...headers }, sentAt, Date.now()));
  return skew.warnings().join('\n');
}
const jobsAhead = (...leads) => leads.map((lead) => ({ createdAt: Date.now() + lead }));

describe('by the Date of replies', () => {
  it.each([
    [
      30 * SECOND,
      /^Prow's timestamps run about 30s ahead of Berth's clock\..* too short.* noticed late.*NTP/,
    ],
    [5 * MINUTE, /about 5m ahead of Berth's clock/],
    [2 * HOUR, /about 2h00m ahead of Berth's clock/],
    [
      -5 * MINUTE,
      /^Berth's clock runs about 5m ahead of the cluster's\..* too long.* wrongly called stalled/,
    ],
  ])('says which way and how far, at %i ms', (aheadMs, text) => {
    expect(reply(new ClockSkew('cluster'), aheadMs)).toMatch(text);
  });

  it('says nothing of stalls for a Deck, through which none is reported', () => {
    const text = reply(new ClockSkew('deck'), -HOUR);
    expect(text).toContain("1h00m ahead of Deck's");
    expect(text).not.toContain('stall');
  });

  it.each([0, 2000, -2000, 8000, -8000])('passes over %i ms', (aheadMs) => {
    expect(reply(new ClockSkew('cluster'), aheadMs)).toBe('');
  });

  it.each([{ before: MINUTE }, { after: MINUTE }])('does not take a slow reply for skew: %o', (delay) => {
    expect(reply(new ClockSkew('cluster'), 0, delay)).toBe('');
  });

  it.each([{ age: '300' }, { date: undefined }, { date: '0' }, { date: 'Invalid Date' }])(
    'learns nothing from %o',
    (headers) => expect(reply(new ClockSkew('deck'), -5 * MINUTE, { headers })).toBe(''),
  );

  it.each([11 * SECOND, 57_500, 90 * SECOND, -150 * SECOND])('holds its text still at %i ms', (aheadMs) => {
    const skew = new ClockSkew('cluster');
    const first = reply(skew, aheadMs);
    expect(first).not.toBe('');
    for (let turn = 0; turn < 100; turn++) {
      const drift = ((turn % 5) - 2) * SECOND;
      expect(reply(skew, aheadMs + drift, { before: turn % 7 ? 130 : 20 * SECOND })).toBe(first);
    }
  });

  it('follows a real change, and clears at the first reply that agrees', () => {
    const skew = new ClockSkew('cluster');
    expect(reply(skew, 5 * MINUTE)).toContain('5m');
    expect(reply(skew, 9 * MINUTE)).toContain('9m');
    expect(reply(skew, SECOND)).toBe('');
  });
});

describe('by creation times, behind a proxy whose own clock is right', () => {
  it('keeps one text while new jobs arrive after uneven delays', () => {
    const skew = new ClockSkew('deck');
    const texts = new Set();
    for (let poll = 0; poll < 120; poll++) {
      vi.advanceTimersByTime(30 * SECOND);
      reply(skew, 0);
      const lead = 3 * MINUTE - (poll % 10) * 30 * SECOND;
      skew.sawList(jobsAhead(-HOUR, lead, lead));
      texts.add(skew.warnings().join());
    }
    expect([...texts]).toEqual([expect.stringContaining("about 3m ahead of Berth's clock")]);
  });

  it('passes over one odd job in a list', () => {
    const skew = new ClockSkew('deck');
    skew.sawList(jobsAhead(400 * DAY));
    skew.sawList(jobsAhead(-MINUTE, 400 * DAY, 2 * SECOND));
    expect(skew.warnings()).toEqual([]);
  });

  it('clears ten minutes after the last job from the future', () => {
    const skew = new ClockSkew('cluster');
    skew.sawCreation(Date.now() + HOUR);
    vi.advanceTimersByTime(9 * MINUTE);
    expect(reply(skew, 0)).toContain('1h00m');
    vi.advanceTimersByTime(MINUTE);
    expect(reply(skew, 0)).toBe('');
  });

  it("clears at once when Berth's clock is put right", () => {
    const skew = new ClockSkew('cluster');
    skew.sawCreation(Date.now() + HOUR);
    expect(skew.warnings()).toHaveLength(1);
    vi.setSystemTime(Date.now() + HOUR);
    expect(reply(skew, 0)).toBe('');
  });
});
