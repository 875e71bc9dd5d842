import { Heap } from '@/lib/domain/heap';
import type { IncrementalAdmission } from '@/lib/admission/incremental-admission';

/** Something that happens to a job whatever the gates say. The actions are methods of `IncrementalAdmission`. */
export interface FixedEvent {
  readonly time: number;
  readonly action: 'block' | 'wait' | 'run' | 'leave' | 'resize';
  readonly index: number;
  /** For `resize`. */
  readonly capacity?: number | null;
}

export interface Scenario {
  /** In order of time. */
  readonly events: readonly FixedEvent[];
  /** Decides among jobs of one second: the lowest, from 0 to 1, goes first. */
  tieBreak(index: number): number;
  /** Told that a job takes its slot, by a fixed event or through the gates. Says when it ends, which may be never. */
  begin(index: number, time: number): number;
  /** How often a gate may be asked. Only thousands of jobs created in one second come near it. */
  readonly maxChecks: number;
}

/** A job takes three or four checks, and more in a large tie. */
export const checksFor = (jobs: number): number => 10_000 + 6 * jobs;

/** Plays admission forward until nothing more can happen. False if it stopped at `maxChecks`. */
export function playForward(gates: IncrementalAdmission, scenario: Scenario): boolean {
  const { events } = scenario;
  const ends = new Heap();
  const begin = (index: number, time: number): void => {
    const end = scenario.begin(index, time);
    if (end < Infinity) ends.push(Math.max(time, end), index);
  };

  gates.clear();
  let handled = 0;
  while (gates.checks <= scenario.maxChecks) {
    const fixedAt = handled < events.length ? (events[handled] as FixedEvent).time : Infinity;
    const time = Math.min(fixedAt, ends.firstKey);
    if (time === Infinity) return true;
    for (; handled < events.length && (events[handled] as FixedEvent).time === time; handled++) {
      const { action, index, capacity = null } = events[handled] as FixedEvent;
      if (action === 'wait') gates.wait(index, scenario.tieBreak(index));
      else if (action === 'resize') gates.resize(index, capacity);
      else if (action === 'block') gates.block(index);
      else if (action === 'leave') gates.leave(index);
      else {
        gates.run(index);
        begin(index, time);
      }
    }
    while (ends.firstKey === time) gates.leave(ends.pop());
    for (let index = gates.next(); index !== null; index = gates.next()) begin(index, time);
  }
  return false;
}
