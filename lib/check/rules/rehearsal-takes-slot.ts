import { oncePer } from '@/lib/domain/collections';
import type { RuleFinding, Rule } from '../finding';
import type { MemberSettings } from '../inputs';

export const rehearsalTakesSlot: Rule = ({ inputs: { deployed }, jobs, subjects }) => {
  const namesOf = oncePer((members: readonly MemberSettings[]) => new Set(members.map(({ name }) => name)));
  return jobs.flatMap((job): RuleFinding[] => {
    const live = job.queue === null ? undefined : deployed?.queues.get(job.queue);
    if (!live || live.capacity < 0 || job.agent !== 'kubernetes') return [];
    if (!deployed?.members || namesOf(deployed.members.get(live.name) ?? []).has(job.name)) return [];
    // A job in a deployed file that does not parse may be in the queue already.
    if (deployed.mayHave?.('jobs', job.name, job.place)) return [];
    const effect =
      live.capacity === 0
        ? 'which is paused, so a rehearsal of it will wait until the queue resumes'
        : `so a rehearsal of it takes a slot (of ${live.capacity}) and delays that queue's jobs`;
    return [
      {
        code: 'rehearsal-takes-slot',
        message: `job ${job.name} joins the live queue ${live.name}, ${effect}`,
        fix: 'Rehearse only the jobs that you need, when the queue is quiet.',
        place: job.place,
        queue: live.name,
        about: [subjects.ofJob(job)],
      },
    ];
  });
};
