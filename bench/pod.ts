import type { Job } from '@/lib/domain/job';
import { heldSince } from '@/lib/domain/run-interval';
import { toTimestamp } from '@/lib/domain/time';
import { prowJobOf } from './prow-job';

const INIT_CONTAINERS = ['clonerefs', 'initupload', 'place-entrypoint'];
const CONTAINERS = ['test', 'sidecar'];
const CONDITIONS = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];
const VOLUMES = ['logs', 'tools', 'code', 'gcs-credentials', 'pull-secret', 'boskos', 'cluster-profile'];

/** A decorated pod of about 22 KB. Most of that is the job's spec in the environment, and the managed fields. */
export function podOf(job: Job, options?: { version: number }): object {
  const { metadata, spec } = prowJobOf(job, options) as { metadata: object; spec: object };
  const time = toTimestamp(heldSince(job));
  const imageOf = (name: string): string => `registry.example.org/prow/${name}:v20261201-a61940897`;
  const volumeMounts = VOLUMES.map((name) => ({ name, mountPath: `/${name}` }));
  const container = (name: string): object => ({
    name,
    image: imageOf(name),
    env: [{ name: 'JOB_SPEC', value: JSON.stringify({ ...spec, pod_spec: undefined }) }],
    volumeMounts,
  });
  const statusOf = (state: object) => (name: string) => ({
    name,
    state,
    image: imageOf(name),
    imageID: `${imageOf(name)}@sha256:${job.uid.replaceAll('-', '').repeat(2)}`,
    containerID: `containerd://${job.id.replaceAll('-', '').repeat(2)}`,
    volumeMounts,
  });
  const owned = Object.fromEntries(
    [...INIT_CONTAINERS, ...CONTAINERS].flatMap((name) =>
      VOLUMES.map((volume) => [
        `k:{"name":"${name}/${volume}"}`,
        { '.': {}, 'f:mountPath': {}, 'f:name': {} },
      ]),
    ),
  );
  return {
    metadata: {
      ...metadata,
      creationTimestamp: time,
      managedFields: ['plank', 'kubelet'].map((manager) => ({ manager, time, fieldsV1: owned })),
    },
    spec: {
      nodeName: 'node-1',
      initContainers: INIT_CONTAINERS.map(container),
      containers: CONTAINERS.map(container),
      volumes: VOLUMES.map((name) => ({ name, secret: { secretName: name, defaultMode: 420 } })),
    },
    status: {
      phase: 'Running',
      startTime: time,
      conditions: CONDITIONS.map((type) => ({ type, status: 'True', lastTransitionTime: time })),
      initContainerStatuses: INIT_CONTAINERS.map(statusOf({ terminated: { exitCode: 0, finishedAt: time } })),
      containerStatuses: CONTAINERS.map(statusOf({ running: { startedAt: time } })),
    },
  };
}
