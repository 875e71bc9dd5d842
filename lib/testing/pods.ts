import { toTimestamp } from '@/lib/domain/time';

// Pods' statuses as the scheduler and the kubelet write them.

export const running = (since: number): object => ({ running: { startedAt: toTimestamp(since) } });
export const waiting = (reason: string): object => ({ waiting: { reason } });
export const terminated = (at: number): object => ({
  terminated: { exitCode: 0, finishedAt: toTimestamp(at) },
});

const statuses = (states: Record<string, object>, image: string): object[] =>
  Object.entries(states).map(([name, state]) => ({ name, image, state }));

export function unschedulable(since: number, message: string): object {
  const refusal = { status: 'False', reason: 'Unschedulable', message };
  return {
    phase: 'Pending',
    conditions: [{ type: 'PodScheduled', lastTransitionTime: toTimestamp(since), ...refusal }],
  };
}

/** The status of a pod that a kubelet accepted at `startedAt`. Containers are given by name. */
export function onNode(
  phase: string,
  startedAt: number,
  containers: Record<string, object>,
  { inits = {}, image = 'example.org/test' }: { inits?: Record<string, object>; image?: string } = {},
): object {
  return {
    phase,
    startTime: toTimestamp(startedAt),
    initContainerStatuses: statuses(inits, image),
    containerStatuses: statuses(containers, image),
  };
}

export const testing = (since: number): object =>
  onNode('Running', since, { sidecar: running(since), test: running(since) });

export const pullFailing = (since: number, image: string): object =>
  onNode('Pending', since, { test: waiting('ImagePullBackOff') }, { image });

export const podWith = (createdAt: number, status: object): object => ({
  metadata: { creationTimestamp: toTimestamp(createdAt) },
  status,
});
