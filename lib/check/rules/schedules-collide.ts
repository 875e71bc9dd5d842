import { groupBy } from '@/lib/domain/collections';
import { firingDays, timesOfDay } from '@/lib/domain/cron-times';
import type { Cron } from '@/lib/domain/schedule';
import { MINUTE, toTimestamp } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { Rule, RuleFinding } from '../finding';
import type { JobDefinition } from '../read/jobs';
import { leastRestricted } from '../subjects';

/** Any whole year would do. A fixed one gives the same findings on every day. */
const YEAR = { from: Date.UTC(2028, 0, 1), to: Date.UTC(2028, 11, 31) };
const EXAMPLES = 3;

interface CronJob {
  readonly job: JobDefinition;
  readonly days: readonly number[];
  readonly minutes: readonly number[];
}

interface Collision {
  readonly minute: number;
  readonly jobs: readonly JobDefinition[];
}

function dayFinder(): (cron: Cron) => number[] {
  const known = new Map<string, number[]>();
  return (cron) => {
    const key = [cron.daysOfMonth, cron.months, cron.daysOfWeek, cron.matchesBothDays].join(' ');
    const days = known.get(key) ?? firingDays(cron, YEAR);
    known.set(key, days);
    return days;
  };
}

/** The most jobs that fire in one minute, if they are more than `capacity`. */
function worstCollision(cronJobs: readonly CronJob[], capacity: number): Collision | null {
  const firings = cronJobs.flatMap((one) => one.minutes.map((minute) => ({ one, minute })));
  let worst: Collision | null = null;
  for (const [minute, group] of [...groupBy(firings, ({ minute }) => minute)].sort(([a], [b]) => a - b)) {
    if (group.length <= (worst?.jobs.length ?? capacity)) continue;
    const dated = group.flatMap(({ one: { job, days } }) => days.map((day) => ({ job, day })));
    for (const together of groupBy(dated, ({ day }) => day).values()) {
      if (together.length > (worst?.jobs.length ?? capacity))
        worst = { minute, jobs: together.map(({ job }) => job) };
    }
  }
  return worst;
}

export const schedulesCollide: Rule = ({ queues, members, subjects }) => {
  const daysOf = dayFinder();
  return [...members].flatMap(([queue, jobs]): RuleFinding[] => {
    const capacity = queues.get(queue)?.capacity ?? 0;
    const crons = jobs.flatMap((job) => {
      const schedule = job.agent === 'kubernetes' ? job.timing?.schedule : null;
      return schedule?.kind === 'cron' ? [{ job, cron: schedule.cron }] : [];
    });
    if (capacity <= 0 || crons.length <= capacity) return [];
    const cronJobs = crons
      .map(({ job, cron }) => ({
        job,
        days: daysOf(cron),
        minutes: timesOfDay(cron).map((time) => time - (time % MINUTE)),
      }))
      // prowgen gives `@yearly` to jobs that something else starts.
      .filter(({ days }) => days.length > 1);
    const collision = worstCollision(cronJobs, capacity);
    if (!collision) return [];
    const named = leastRestricted(collision.jobs, subjects, EXAMPLES);
    const others = collision.jobs.length - named.length;
    const names = listOf([...named.map(({ name }) => name), ...(others > 0 ? [`${others} more`] : [])]);
    const clock = toTimestamp(collision.minute).slice(11, 16);
    return [
      {
        code: 'schedules-collide',
        message: `${collision.jobs.length} periodics of queue ${queue} are due together at ${clock} UTC, and it has ${count(capacity, 'slot')}: ${names}`,
        fix: `Stagger their crons. \`berth schedule ${queue}\` proposes times that keep each job's frequency.`,
        place: named[0]?.timing?.place ?? null,
        queue,
        about: named.map(subjects.ofJob),
      },
    ];
  });
};
