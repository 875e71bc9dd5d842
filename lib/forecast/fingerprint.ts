import type { Job } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { queueLine } from '@/lib/domain/line';
import type { Group } from './groups';
import { hashText, mix } from './hash';
import { type FinishedRuns, ownRuns, queueRuns, runsOf } from './run-times';

/** A changed job is a new object, so each is hashed once. */
const jobHashes = new WeakMap<Job, number>();

/** A hash of all that a group's forecasts read, apart from the clock and the global limit. */
export function fingerprintOf(group: Group, limits: Limits, finishedRuns: FinishedRuns): number {
  const withRuns = (job: Job): number => mix(hashJob(job), ownRuns(job, finishedRuns).digest);
  // A sum, so that the order of the parts does not matter.
  let sum = 0;
  for (const job of group.holders) sum += mix(withRuns(job), queueRuns(job, finishedRuns).digest);
  for (const { job, reason, grace } of group.verdicts()) {
    const standing = reason === 'stalled' ? 1 : grace === 'limit-changed' ? 2 : 0;
    sum += mix(withRuns(job), standing);
  }
  for (const name of group.queues) {
    const limit = limits.queues.get(name);
    const text = `${name} ${limit?.value} ${limit?.changedAt} ${runsOf(finishedRuns(queueLine(name))).digest}`;
    sum += hashText(text);
  }
  return mix(sum | 0, limits.global.changedAt ?? 0) >>> 0;
}

function hashJob(job: Job): number {
  let hash = jobHashes.get(job);
  if (hash === undefined) {
    hash = mix(job.maxConcurrency, job.createdAt);
    hash = mix(mix(hash, job.startedAt ?? 0), job.completedAt ?? 0);
    for (const text of [job.id, job.name, job.queue ?? '', job.state, job.agent]) {
      hash = mix(hash, hashText(text));
    }
    jobHashes.set(job, hash);
  }
  return hash;
}
