import { groupBy } from './collections';
import { firingDays, timesOfDay } from './cron-times';
import type { Cron } from './schedule';
import { DAY, MINUTE, toTimestamp } from './time';

/** Any whole leap year would do. A fixed one gives the same answer on every day. */
const YEAR = { from: Date.UTC(2028, 0, 1), to: Date.UTC(2028, 11, 31) };

/** Gives the days of a year on which a cron fires. It remembers them, as many crons share theirs. */
export function dayFinder(): (cron: Cron) => number[] {
  const known = new Map<string, number[]>();
  return (cron) => {
    const key = [cron.daysOfMonth, cron.months, cron.daysOfWeek, cron.matchesBothDays].join(' ');
    const days = known.get(key) ?? firingDays(cron, YEAR);
    known.set(key, days);
    return days;
  };
}

export interface Collision<Job> {
  /** `07:00`, in UTC. */
  readonly clock: string;
  readonly jobs: readonly Job[];
  /** False if some week goes by in which one of them does not fire. */
  readonly everyWeek: boolean;
}

const firesEveryWeek = (days: readonly number[]): boolean =>
  [...days, YEAR.to].every((day, at) => day - (days[at - 1] ?? YEAR.from) <= 7 * DAY);

/** The most jobs that fire in one minute, if they are more than `capacity`. */
export function worstCollision<Job extends { readonly cron: Cron }>(
  jobs: readonly Job[],
  capacity: number,
  daysOf = dayFinder(),
): Collision<Job> | null {
  const firings = jobs.flatMap((job) =>
    timesOfDay(job.cron).map((time) => ({ job, minute: time - (time % MINUTE) })),
  );
  let worst: Collision<Job> | null = null;
  for (const [minute, group] of [...groupBy(firings, ({ minute }) => minute)].sort(([a], [b]) => a - b)) {
    if (group.length <= (worst?.jobs.length ?? capacity)) continue;
    const dated = group.flatMap(({ job }) => {
      const days = daysOf(job.cron);
      // prowgen gives `@yearly` to jobs that something else starts.
      return days.length > 1 ? days.map((day) => ({ job, day })) : [];
    });
    for (const together of groupBy(dated, ({ day }) => day).values()) {
      if (together.length <= (worst?.jobs.length ?? capacity)) continue;
      const colliding = together.map(({ job }) => job);
      const everyWeek = colliding.every(({ cron }) => firesEveryWeek(daysOf(cron)));
      worst = { clock: toTimestamp(minute).slice(11, 16), jobs: colliding, everyWeek };
    }
  }
  return worst;
}
