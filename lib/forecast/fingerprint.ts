import type { Admission } from '@/lib/admission/admit';
import { oncePer } from '@/lib/domain/collections';
import { type Job, isFinished } from '@/lib/domain/job';
import { type LineRef, lineKey } from '@/lib/domain/line';
import type { Group } from './groups';
import { hashText, mix } from './hash';
import { burstOf } from './line-profile';
import { type RunHistory, mainLineOf, needsOtherRuns, ownRuns } from './run-times';

/** A hash of all that a group's forecasts read, apart from the clock and the global limit. */
export function fingerprintOf(group: Group, admission: Admission, history: RunHistory): number {
  const { finishedRuns, otherRuns } = history;
  const lines = new Map<string, LineRef>(group.lines.map((line) => [lineKey(line), line]));
  // A sum, so that the order of the parts does not matter.
  let sum = hashOfPodEnds(group.holders, history);
  let borrows = false;
  const add = (job: Job, status: number): void => {
    sum += mix(mix(hashJob(job), hashOfJobs(ownRuns(job, finishedRuns).jobs)), status);
    const line = mainLineOf(job);
    lines.set(lineKey(line), line);
    borrows ||= needsOtherRuns(job, finishedRuns);
  };
  for (const job of group.holders) add(job, 0);
  for (const { job, reason, grace } of group.verdicts()) {
    add(job, reason === 'stalled' ? 1 : grace === 'limit-changed' ? 2 : 0);
  }
  for (const [key, line] of lines) {
    const { running, waiting } = admission.line(line);
    const limit = line.kind === 'queue' ? admission.limits.queues.get(line.name) : undefined;
    const hashes = [running, waiting, finishedRuns(line)].map(hashOfJobs);
    sum += hashText(`${key} ${limit?.value} ${limit?.changedAt} ${limit?.doubt} ${hashes.join(' ')}`);
  }
  if (borrows && otherRuns) sum += hashOfJobs(otherRuns());
  return mix(sum | 0, admission.limits.global.changedAt ?? 0) >>> 0;
}

const podEndHashes = oncePer((podEndOf: NonNullable<RunHistory['podEndOf']>) =>
  oncePer((holders: readonly Job[]): number =>
    holders.reduce((sum, job) => {
      const end = podEndOf(job);
      return end ? (sum + mix(hashText(`${job.id} ${end.kind}`), end.at)) | 0 : sum;
    }, 0),
  ),
);

/** Changes when the pods of some running jobs say something else of their ends. */
export const hashOfPodEnds = (holders: readonly Job[], { podEndOf }: RunHistory): number =>
  podEndOf ? podEndHashes(podEndOf)(holders) : 0;

/** Changes when the jobs do, whatever their order. */
export const hashOfJobs = oncePer((jobs: readonly Job[]): number =>
  jobs.reduce((sum, job) => (sum + hashJob(job)) | 0, 0),
);

function hashJob(job: Job): number {
  let hash = mix(mix(job.maxConcurrency, job.createdAt), hashText(job.state));
  hash = mix(mix(hash, job.startedAt ?? 0), job.completedAt ?? 0);
  hash = mix(mix(hash, job.timeoutMs ?? 0), job.podRunningTimeoutMs ?? 0);
  // Finished jobs are most of the work here. Their times tell them apart, and nothing renames or moves one.
  if (isFinished(job)) return hash;
  hash = mix(mix(mix(hash, hashText(job.id)), burstOf(job)), hashText(job.name));
  return mix(mix(hash, hashText(job.queue ?? '')), hashText(job.agent));
}
