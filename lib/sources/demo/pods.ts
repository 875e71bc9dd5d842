import type { Job } from '@/lib/domain/job';
import { heldSince } from '@/lib/domain/run-interval';
import { SECOND, toTimestamp } from '@/lib/domain/time';
import { COLLECT_LOGS, PRUNE_CACHE, SCAN_IMAGES, SYNC_MIRRORS, WINDOWS_E2E } from './troubled-jobs';

/** A canary starts this often, so one pod is always in its init containers. */
const CLONE_TIME = 40 * SECOND;

const NO_NODE =
  '0/9 nodes are available: 3 Insufficient cpu, 6 node(s) had untolerated taint {os: linux}. ' +
  'preemption: 0/9 nodes are available: 9 Preemption is not helpful for scheduling.';

function statusOf(job: Job, now: number): object {
  const startTime = toTimestamp(heldSince(job));
  const running = { running: { startedAt: startTime } };
  const ended = { terminated: { exitCode: 0, finishedAt: startTime } };
  const withContainers = (phase: string, test: object, sidecar: object): object => ({
    phase,
    startTime,
    containerStatuses: [
      { name: 'sidecar', state: sidecar },
      { name: 'test', image: 'registry.example.org/acme/scanner:v2.41', state: test },
    ],
  });
  switch (job.name) {
    case WINDOWS_E2E.name: {
      const refusal = { status: 'False', reason: 'Unschedulable', message: NO_NODE };
      return {
        phase: 'Pending',
        conditions: [{ type: 'PodScheduled', lastTransitionTime: startTime, ...refusal }],
      };
    }
    case SCAN_IMAGES.name:
      return withContainers('Pending', { waiting: { reason: 'ImagePullBackOff' } }, running);
    case COLLECT_LOGS.name:
      return withContainers('Running', ended, running);
    case PRUNE_CACHE.name:
      return withContainers('Succeeded', ended, ended);
    default: {
      const clonedAt = heldSince(job) + CLONE_TIME;
      return now < clonedAt
        ? { phase: 'Pending', startTime, initContainerStatuses: [{ name: 'clonerefs', state: running }] }
        : withContainers('Running', { running: { startedAt: toTimestamp(clonedAt) } }, running);
    }
  }
}

/** A running job's pod as its API server would hold it, or null if it has none. */
export function toPod(job: Job, now: number): object | null {
  if (job.name === SYNC_MIRRORS.name) return null;
  return {
    metadata: { name: job.id, creationTimestamp: toTimestamp(heldSince(job)) },
    status: statusOf(job, now),
  };
}
