import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { type ProwConfig, limitsOf } from '@/lib/domain/prow-config';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY, HOUR } from '@/lib/domain/time';
import { CAPACITY_BEFORE_PAUSE, PAUSED_FOR_AT_LEAST, RESTART_EVERY, WARM_UP } from './index';
import { SimulatedProw } from './simulated-prow';
import { trafficBetween } from './traffic';

const LENGTH = 31 * DAY;
/** The past ends this long before its period, well within what the simulated sinker still spares. */
export const ENDS_BEFORE_PERIOD = 10 * HOUR;

/** The canaries run every 40 seconds, so a month of them would take long to simulate. They are new instead. */
const CANARIES_FOR = 25 * HOUR;

export interface DemoChange {
  readonly queue: string;
  readonly at: number;
  readonly from: number | null;
  readonly to: number;
  readonly author: string;
  readonly message: string;
}

/** What the demo's Prow did before the jobs that it still holds. */
export interface DemoPast {
  /** Oldest first. */
  readonly changes: readonly DemoChange[];
  /** The times in which a Berth was watching. It was down for a day and a half. */
  readonly watched: readonly TimeWindow[];
  /** The time that the config's history covers. */
  readonly window: TimeWindow;
  /** Simulates the runs, which takes seconds. */
  readonly jobs: () => Job[];
}

export const periodOf = (now: number): number => Math.floor(now / RESTART_EVERY) * RESTART_EVERY;

function changesOf(config: ProwConfig, period: number): DemoChange[] {
  const day = Math.floor(period / DAY) * DAY;
  const capacityOf = (queue: string): number => config.queues.get(queue)?.capacity ?? 0;
  const quota = capacityOf('aws-quota');
  const changes: [string, number, number | null, number, string, string][] = [
    ['aws-quota', day - 19 * DAY + 9 * HOUR, 5, quota, 'dev-4', 'Use the higher AWS quota'],
    ['aws-quota', day - 7 * DAY + 8 * HOUR, quota, 0, 'dev-2', 'Pause while the account moves'],
    ['aws-quota', day - 7 * DAY + 12 * HOUR, 0, quota, 'dev-2', 'Resume in the new account'],
    ['canary', period - CANARIES_FOR, null, capacityOf('canary'), 'dev-9', 'Add a canary for each cluster'],
    ['lab-metal', period - PAUSED_FOR_AT_LEAST, CAPACITY_BEFORE_PAUSE, 0, 'dev-1', 'Rewire the rack'],
  ];
  return changes.map(([queue, at, from, to, author, message]) => ({ queue, at, from, to, author, message }));
}

export function demoPast(config: ProwConfig, period: number): DemoPast {
  const changes = changesOf(config, period);
  const day = Math.floor(period / DAY) * DAY;
  const [from, to] = [day - LENGTH, period - ENDS_BEFORE_PERIOD];
  const watched = [
    { from, to: day - 24 * DAY + 6 * HOUR },
    { from: day - 23 * DAY + 18 * HOUR, to },
  ];
  const today = limitsOf(config);
  const limitsBefore = changes.map((_, at): Limits => {
    const undone = changes.slice(at).toReversed();
    const queues = undone.flatMap(({ queue, from: value }) =>
      value === null ? [] : [[queue, { value, changedAt: null }] as const],
    );
    return { ...today, queues: new Map([...today.queues, ...queues]) };
  });

  function jobs(): Job[] {
    // The jobs that wait in no line are most of the runs, and would make the month take far longer.
    const runs = trafficBetween(from - WARM_UP, period, period - CANARIES_FOR).filter(
      ({ definition }) => definition.queue ?? definition.maxConcurrency,
    );
    const limitsAt = (time: number): Limits =>
      limitsBefore[changes.findIndex(({ at }) => time < at)] ?? today;
    const prow = new SimulatedProw({ runs, limitsAt, maxJobAgeMs: Infinity }, from - WARM_UP);
    prow.advanceTo(period);
    return [...prow.jobs()].filter(
      ({ createdAt, completedAt }) =>
        completedAt !== null && watched.some((span) => createdAt < span.to && completedAt > span.from),
    );
  }

  return { changes, watched, window: { from, to: period + RESTART_EVERY }, jobs };
}
