import type { Job } from '@/lib/domain/job';
import { lineKey, linesOf } from '@/lib/domain/line';
import type { InstanceChange } from '@/lib/instance/instance-change';
import type { Snapshot } from '@/lib/instance/snapshot';
import { type Door, doorOf } from './door';
import type { ShownJob } from './shown-job';
import { type ShownLine, realLine } from './shown-line';

/** Something that an answer is about, and that a change may touch. It may hold a hidden name, so it is never sent. */
export type Topic = string;

// Anyone can guess an id, a name or a number. Only a job that they may see touches these, or the guess would be confirmed.
export const idTopic = (shownId: string): Topic => `id ${shownId}`;
export const nameTopic = (name: string): Topic => `name ${name}`;
export const pullTopic = (repo: string, number: number): Topic => `pull ${repo.toLowerCase()} ${number}`;

export const lineTopic = (line: ShownLine): Topic => lineKey(realLine(line));

/** The lines in which a job counts. */
export const lineTopicsOf = (door: Door, job: ShownJob): Topic[] => linesOf(door.original(job)).map(lineKey);

function topicsOfJob(door: Door, job: Job): Topic[] {
  const own = [...linesOf(job).map(lineKey), idTopic(door.idOf(job))];
  if (!door.allows(job)) return own;
  const pulls = job.refs.flatMap(({ repo, pulls }) => pulls.map(({ number }) => pullTopic(repo, number)));
  return [...own, nameTopic(job.name), ...pulls];
}

export function topicsTouchedBy({ jobs, lines }: InstanceChange, snapshot: Snapshot): Set<Topic> {
  const door = doorOf(snapshot);
  return new Set([...lines.map(lineKey), ...jobs.flatMap((job) => topicsOfJob(door, job))]);
}
