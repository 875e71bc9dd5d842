import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { MAX_CAPACITY } from '@/lib/api/history';
import type { Replay } from '@/lib/domain/estimate';
import { SECOND } from '@/lib/domain/time';

/** Aborts can make one more slot a little worse, so capacities up to this are each tried, and not bisected. */
const TRIED_IN_TURN = 16;
const CURVE_POINTS = 12;
const LEAST_CURVE_REACH = 6;

/** Answers give waits in whole seconds, so that is how they are compared. */
const isWithin = (waitMs: number | null | undefined, targetMs: number): boolean =>
  Math.round((waitMs ?? Infinity) / SECOND) * SECOND <= targetMs;

export const startersMeet = ({ waitMs }: Replay, targetMs: number): boolean =>
  isWithin(waitMs?.p90, targetMs);

/** A job that gives up or still waits past the target has missed it too, though it has no wait on record. */
export const meetsTarget = (replay: Replay, targetMs: number): boolean =>
  startersMeet(replay, targetMs) && isWithin(replay.p90WithUnstartedMs, targetMs);

/** The smallest capacity that passes a test, given that having no limit does. */
export async function smallestCapacity(passes: (capacity: number) => boolean): Promise<number> {
  let [failing, passing] = [0, 1];
  while (passing < MAX_CAPACITY && !passes(passing)) {
    [failing, passing] = [
      passing,
      Math.min(MAX_CAPACITY, passing < TRIED_IN_TURN ? passing + 1 : 2 * passing),
    ];
    await yieldToEventLoop();
  }
  while (passing - failing > 1) {
    const middle = Math.floor((failing + passing) / 2);
    if (passes(middle)) passing = middle;
    else failing = middle;
    await yieldToEventLoop();
  }
  return passing;
}

/** Evenly spaced capacities up to `reach`, and those of `marked` that are a limit. */
export function curveCapacities(reach: number, marked: readonly (number | null)[]): number[] {
  const kept = marked.flatMap((capacity) =>
    capacity && capacity > 0 ? Math.min(MAX_CAPACITY, capacity) : [],
  );
  const highest = Math.min(MAX_CAPACITY, Math.max(LEAST_CURVE_REACH, reach));
  const step = Math.ceil(highest / CURVE_POINTS);
  const steps = Array.from({ length: Math.floor(highest / step) }, (_, index) => (index + 1) * step);
  return [...new Set([...steps, ...kept])].sort((a, b) => a - b);
}
