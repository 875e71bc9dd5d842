import { describe, expect, it } from 'vitest';
import { toTimestamp } from '@/lib/domain/time';
import { minutesAgo } from '@/lib/testing/builders';
import { onNode, podWith, running, terminated, unschedulable, waiting } from '@/lib/testing/pods';
import { trimPod } from './trim-pod';

const [created, accepted, began, ended] = [20, 18, 15, 2].map(minutesAgo) as [number, number, number, number];
const trim = (status: object) => trimPod(podWith(created, status));
const later = waiting('PodInitializing');

describe("a pod's state", () => {
  it.each<[string, object, object]>([
    [
      'that is new',
      {},
      { state: 'starting', since: created, timeout: { kind: 'unscheduled', from: created } },
    ],
    [
      'behind a scheduling gate',
      { conditions: [{ type: 'PodScheduled', status: 'False', reason: 'SchedulingGated' }] },
      { state: 'starting', cause: 'SchedulingGated' },
    ],
    [
      'in an init container',
      onNode(
        'Pending',
        accepted,
        { test: later },
        { inits: { clonerefs: running(began), initupload: later } },
      ),
      { state: 'starting', since: began, detail: 'clonerefs', timeout: { kind: 'pending', from: accepted } },
    ],
    [
      'in an init container beside one that keeps running',
      onNode(
        'Pending',
        accepted,
        { test: later },
        { inits: { proxy: running(accepted), initupload: running(began) } },
      ),
      { state: 'starting', detail: 'initupload' },
    ],
    [
      "that cannot pull an init container's image",
      onNode(
        'Pending',
        accepted,
        { test: later },
        { inits: { clonerefs: waiting('ErrImagePull') }, image: 'a/b:1' },
      ),
      { state: 'image-pull-failing', since: accepted, detail: 'a/b:1' },
    ],
    [
      'whose sidecar runs while its test has no image',
      onNode('Pending', accepted, { sidecar: running(began), test: waiting('ImagePullBackOff') }),
      { state: 'image-pull-failing' },
    ],
    [
      'whose test lacks a secret',
      onNode('Pending', accepted, { sidecar: running(began), test: waiting('CreateContainerConfigError') }),
      { state: 'starting', cause: 'CreateContainerConfigError' },
    ],
    [
      'whose sidecar runs before its test does',
      onNode('Pending', accepted, { sidecar: running(began), test: waiting('ContainerCreating') }),
      { state: 'starting', cause: null },
    ],
    [
      'with one of two test containers left',
      onNode('Running', accepted, {
        client: terminated(ended),
        server: running(began),
        sidecar: running(began),
      }),
      { state: 'testing', since: began, timeout: null },
    ],
    [
      'with only its sidecar left',
      onNode('Running', accepted, { sidecar: running(began), test: terminated(ended) }),
      { state: 'uploading', since: ended },
    ],
    [
      'that is undecorated, and has ended before its phase says so',
      onNode('Running', accepted, { test: terminated(ended) }),
      { state: 'finished', since: ended, cause: null },
    ],
    [
      'whose clone failed',
      onNode('Failed', accepted, { test: later }, { inits: { clonerefs: terminated(ended) } }),
      { state: 'finished', since: ended },
    ],
    [
      'that was evicted',
      {
        phase: 'Failed',
        reason: 'Evicted',
        conditions: [{ type: 'DisruptionTarget', lastTransitionTime: toTimestamp(ended) }],
      },
      { state: 'finished', cause: 'Evicted', since: ended },
    ],
    ['on a node that is lost', onNode('Unknown', accepted, { test: running(began) }), { state: 'unknown' }],
  ])('is right for one %s', (_, status, expected) => {
    expect(trim(status)).toMatchObject(expected);
  });

  it('is not unschedulable once it has a node, whatever an old condition says', () => {
    const pod = { ...podWith(created, unschedulable(created, 'no')), spec: { nodeName: 'node-1' } };
    expect(trimPod(pod).state).toBe('starting');
  });

  it.each([null, 7, { status: [] }, { status: { containerStatuses: [null, 3], conditions: 'x' } }])(
    'is read from %j without a throw',
    (pod) => expect(trimPod(pod).state).toBe('starting'),
  );
});

describe("the scheduler's message", () => {
  it.each([
    [
      '0/9 nodes are available: 6 node(s) had untolerated taint {a: b}, 3 Insufficient cpu.',
      'Insufficient cpu',
    ],
    [
      '0/2 nodes are available: 1 Insufficient nvidia.com/gpu, 2 Insufficient cpu.',
      'Insufficient cpu and nvidia.com/gpu',
    ],
    [
      "0/3 nodes are available: 3 node(s) didn't match Pod's node affinity/selector.",
      'no node matches the selector',
    ],
    [
      '0/3 nodes are available: pod has unbound immediate PersistentVolumeClaims.',
      'a volume is not available',
    ],
    ['no nodes available to schedule pods', 'the cluster has no nodes'],
    ['A plugin of its own said no.', null],
  ])('%s has the cause %s', (message, cause) => {
    const withPreemption = `${message} preemption: 0/9 nodes are available: 9 Insufficient memory.`;
    expect(trim(unschedulable(began, withPreemption))).toMatchObject({
      cause,
      detail: message,
      since: began,
    });
  });

  it('is cut between words', () => {
    expect(trim(unschedulable(began, 'secret-job '.repeat(500))).detail).toMatch(/^(secret-job ){30,40}…$/);
  });
});

it('a pod that is being deleted is over from the start of its grace period', () => {
  const metadata = { deletionTimestamp: toTimestamp(ended + 600_000), deletionGracePeriodSeconds: 600 };
  const status = onNode('Running', accepted, { test: running(began) });
  expect(trimPod({ metadata, status })).toMatchObject({
    state: 'finished',
    since: ended,
    cause: null,
    detail: 'Terminating',
  });
});
