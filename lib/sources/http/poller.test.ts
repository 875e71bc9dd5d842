import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import { StatusError } from './errors';
import { Poller } from './poller';
import { TIMING } from '../deck/timing';

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  vi.spyOn(Math, 'random').mockReturnValue(0);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

function polling(answer) {
  const seconds = [];
  const poller = new Poller(
    async () => answer(seconds.push(Date.now() / SECOND)),
    TIMING.jobsEveryMs,
    TIMING,
  );
  poller.start(() => {});
  return { poller, seconds };
}
const fail = (retryAfterMs = 0) =>
  Promise.reject(new Error('down', { cause: new StatusError(503, retryAfterMs) }));

it.each([
  ['asks every 30 s', () => 1, [0, 30, 60, 90]],
  ['backs off up to 5 min', () => fail(), [0, 5, 15, 35, 75, 155, 315, 615, 915]],
  ['starts the back-off again after a success', (turn) => (turn === 3 ? 1 : fail()), [0, 5, 15, 45, 50]],
  ['waits as long as Retry-After says', () => fail(10 * MINUTE), [0, 600, 1200]],
  ['waits an hour at most', () => fail(Infinity), [0, 3600]],
])('%s', async (_, answer, expected) => {
  const { seconds } = polling(answer);
  await vi.advanceTimersByTimeAsync(expected.at(-1) * SECOND);
  expect(seconds).toEqual(expected);
});

it('is overdue while a request hangs, and sends no second one', async () => {
  const { poller, seconds } = polling((turn) => (turn === 1 ? 'first' : new Promise(() => {})));
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(poller.pollNow()).toBe(false);
  expect(poller.state).toEqual({ value: 'first', requestedAt: 0, error: null, overdue: true });
  expect(seconds).toEqual([0, 30]);
});

it.each([
  ['while Deck fails', () => fail(HOUR), () => {}],
  ['once stopped', () => 1, (poller) => poller.stop()],
])('does not poll early %s', async (_, answer, then) => {
  const { poller, seconds } = polling(answer);
  await vi.advanceTimersByTimeAsync(0);
  then(poller);
  poller.pollNow();
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(seconds).toEqual([0]);
});
