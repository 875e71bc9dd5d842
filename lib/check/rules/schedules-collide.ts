import { dayFinder, worstCollision } from '@/lib/domain/cron-collisions';
import { count, listOf } from '@/lib/domain/words';
import type { Rule, RuleFinding } from '../finding';
import { leastRestricted } from '../subjects';

const EXAMPLES = 3;

export const schedulesCollide: Rule = ({ queues, members, subjects }) => {
  const daysOf = dayFinder();
  return [...members].flatMap(([queue, jobs]): RuleFinding[] => {
    const capacity = queues.get(queue)?.capacity ?? 0;
    const crons = jobs.flatMap((job) => {
      const schedule = job.agent === 'kubernetes' ? job.timing?.schedule : null;
      return schedule?.kind === 'cron' ? [{ job, cron: schedule.cron }] : [];
    });
    if (capacity <= 0 || crons.length <= capacity) return [];
    const collision = worstCollision(crons, capacity, daysOf);
    if (!collision) return [];
    const named = leastRestricted(
      collision.jobs.map(({ job }) => job),
      subjects,
      EXAMPLES,
    );
    const others = collision.jobs.length - named.length;
    const names = listOf([...named.map(({ name }) => name), ...(others > 0 ? [`${others} more`] : [])]);
    return [
      {
        code: 'schedules-collide',
        message: `${collision.jobs.length} periodics of queue ${queue} are due together at ${collision.clock} UTC, and it has ${count(capacity, 'slot')}: ${names}`,
        fix: collision.everyWeek
          ? `Stagger their crons. \`berth schedule ${queue}\` proposes times that keep each job's frequency, or says why it has none.`
          : 'Stagger their crons by hand. They do not all fire every week, and `berth schedule` looks for better times only in the coming week.',
        place: named[0]?.timing?.place ?? null,
        queue,
        about: named.map(subjects.ofJob),
      },
    ];
  });
};
