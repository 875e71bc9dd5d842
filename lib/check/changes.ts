import { groupBy } from '@/lib/domain/collections';
import { sameSchedule } from '@/lib/domain/schedule';
import type { Deployed, MemberSettings } from './inputs';
import type { CheckModel } from './model';
import type { QueueChange } from './queue-change';
import type { JobDefinition } from './read/jobs';

export const settingsOf = ({ name, timing, maxConcurrency }: JobDefinition): MemberSettings => ({
  name,
  schedule: timing?.schedule ?? null,
  maxConcurrency,
});

const byName = <Job extends { name: string }>(jobs: readonly Job[]): Map<string, Job[]> =>
  groupBy(jobs, ({ name }) => name);

/** One name may be defined for several branches, so those that a side has more of are its own. */
function surplus<Job extends { name: string }>(
  jobs: readonly Job[],
  others: readonly { name: string }[],
): Job[] {
  const known = byName(others);
  return [...byName(jobs)].flatMap(([name, group]) => group.slice(known.get(name)?.length ?? 0));
}

function compareMembers(
  queue: string,
  { jobs, members, hasJobs, hasBrokenFile }: CheckModel,
  deployed: Deployed,
): Omit<QueueChange, 'queue' | 'from' | 'to' | 'wholeNames'> {
  const known = hasJobs && deployed.members !== null;
  const [live, written] = known ? [deployed.members?.get(queue) ?? [], members.get(queue) ?? []] : [[], []];
  // A job in a file that does not parse has neither joined nor left.
  const unread = new Set([
    ...(hasBrokenFile.jobs ? surplus(live, written) : []),
    ...surplus(written, live).filter(({ name, place }) => deployed.mayHave?.('jobs', name, place)),
  ]);
  const before = live.filter((job) => !unread.has(job));
  const after = written.filter((job) => !unread.has(job));
  const earlier = byName(before);
  const joined = surplus(after, before);
  const rescheduled = after.filter(({ name, timing }) => {
    const was = deployed.schedules.get(name);
    return was && timing?.schedule && !sameSchedule(was, timing.schedule);
  });
  const limitsChanged = after.filter((job) =>
    earlier.get(job.name)?.every(({ maxConcurrency }) => maxConcurrency !== job.maxConcurrency),
  );
  const newNames = new Set(joined.flatMap(({ name }) => (earlier.has(name) ? [] : name)));
  const namesakes =
    newNames.size > 0 ? jobs.filter((job) => job.queue !== queue && newNames.has(job.name)) : [];
  return {
    joined: joined.length,
    left: surplus(before, after).length,
    rescheduledNames: new Set(rescheduled.map(({ name }) => name)),
    partlyJoined: byName(namesakes).size,
    limitsChanged: limitsChanged.length,
    membersBefore: before,
    membersAfter: after.map(settingsOf),
    place: joined[0]?.place ?? rescheduled[0]?.timing?.place ?? limitsChanged[0]?.place ?? null,
  };
}

function wholeNamesOf(
  queue: string,
  { jobs }: CheckModel,
  { membersBefore, membersAfter }: Pick<QueueChange, 'membersBefore' | 'membersAfter'>,
): Set<string> {
  const names = new Set(membersBefore.map(({ name }) => name));
  const outside = jobs.filter((job) => job.queue !== queue && names.has(job.name));
  for (const { name } of surplus(outside, surplus(membersBefore, membersAfter))) names.delete(name);
  return names;
}

/** Each queue whose capacity, members or schedules differ from what is deployed, by name. */
export function changesOf(model: CheckModel, deployed: Deployed): QueueChange[] {
  const { queues, mainPath, hasBrokenFile } = model;
  return [...new Set([...queues.keys(), ...deployed.queues.keys()])].sort().flatMap((queue) => {
    const [from, to] = [deployed.queues.get(queue)?.capacity ?? null, queues.get(queue)?.capacity ?? null];
    if (to === null && hasBrokenFile.config) return [];
    if (from === null && deployed.mayHave?.('config', queue, queues.get(queue)?.definedAt)) return [];
    const members = compareMembers(queue, model, deployed);
    const { joined, left, rescheduledNames, limitsChanged } = members;
    if (from === to && joined + left + rescheduledNames.size + limitsChanged === 0) return [];
    const place =
      (from === to ? members.place : null) ??
      queues.get(queue)?.definedAt ??
      (mainPath === null ? null : { file: mainPath, line: 1 });
    return [{ queue, from, to, ...members, wholeNames: wholeNamesOf(queue, model, members), place }];
  });
}
