import { type Pod, TERMINATING } from '@/lib/domain/pod';
import { SECOND } from '@/lib/domain/time';
import { type Fields, fields, text } from '../trim';
import { schedulingCause, withoutPreemption } from './scheduler-message';

const PULL_FAILURES = ['ErrImagePull', 'ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull'];
/** The kubelet gives these reasons to any container that has not had its turn yet. */
const USUAL_WAITS = ['PodInitializing', 'ContainerCreating'];
const LONGEST_DETAIL = 400;

interface Container {
  readonly name: string | null;
  readonly image: string | null;
  readonly waitingReason: string | null;
  readonly running: boolean;
  readonly terminated: boolean;
  readonly startedAt: number | null;
  readonly finishedAt: number | null;
}

type Stage = Pick<Pod, 'state'> & Partial<Pick<Pod, 'cause' | 'detail'>> & { readonly since: number | null };

const list = (value: unknown): Fields[] => (Array.isArray(value) ? value.map(fields) : []);
const time = (value: unknown): number | null => Date.parse(text(value) ?? '') || null;

function latest(times: readonly (number | null)[]): number | null {
  const known = times.filter((one) => one !== null);
  return known.length > 0 ? Math.max(...known) : null;
}

/** Half of a hidden job's name would pass for another name, so a long text loses whole words. */
const shortened = (detail: string): string =>
  detail.length <= LONGEST_DETAIL
    ? detail
    : `${detail.slice(0, detail.lastIndexOf(' ', LONGEST_DETAIL) + 1)}…`;

function containersOf(statuses: unknown, specs: unknown): Container[] {
  return list(statuses).map(({ name, image, state }) => {
    const { waiting, running, terminated } = fields(state);
    return {
      name: text(name),
      image: text(image) ?? text(list(specs).find((spec) => spec.name === name)?.image),
      waitingReason: text(fields(waiting).reason),
      running: Boolean(running),
      terminated: Boolean(terminated),
      startedAt: time(fields(running).startedAt),
      finishedAt: time(fields(terminated).finishedAt),
    };
  });
}

/** Cuts a pod down to what it is doing. */
export function trimPod(pod: unknown): Pod {
  const { metadata, spec, status } = fields(pod);
  const { phase = 'Pending', startTime } = fields(status);
  const createdAt = time(fields(metadata).creationTimestamp) ?? 0;
  const startedAt = time(startTime);
  const {
    state,
    since,
    cause = null,
    detail = null,
  } = stageOf(fields(metadata), fields(spec), fields(status));
  // Plank picks the timeout by whether a kubelet has accepted the pod, and not by whether it has a node.
  const timeout: Pod['timeout'] =
    startedAt === null ? { kind: 'unscheduled', from: createdAt } : { kind: 'pending', from: startedAt };
  return {
    state,
    since: since ?? startedAt ?? createdAt,
    createdAt,
    timeout: phase === 'Pending' ? timeout : null,
    cause: cause && shortened(cause),
    detail: detail && shortened(detail),
  };
}

function stageOf(metadata: Fields, spec: Fields, status: Fields): Stage {
  const inits = containersOf(status.initContainerStatuses, spec.initContainers);
  const containers = containersOf(status.containerStatuses, spec.containers);
  const all = [...inits, ...containers];
  const lastEnd = latest(all.map(({ finishedAt }) => finishedAt));
  const allEnded = (some: readonly Container[]): boolean =>
    some.length > 0 && some.every(({ terminated }) => terminated);

  if (status.phase === 'Unknown') return { state: 'unknown', since: null };
  if (status.phase === 'Succeeded' || status.phase === 'Failed' || allEnded(containers)) {
    // An evicted pod's containers may have no end on record, but its conditions change.
    const changes = list(status.conditions).map(({ lastTransitionTime }) => time(lastTransitionTime));
    const cause = text(status.reason);
    return { state: 'finished', since: latest([lastEnd, ...(cause === null ? [] : changes)]), cause };
  }

  // Plank ends the job as soon as it sees this. The timestamp is that of the end of the grace period.
  const goneAt = time(metadata.deletionTimestamp);
  if (goneAt !== null) {
    const since = goneAt - (Number(metadata.deletionGracePeriodSeconds) || 0) * SECOND;
    return { state: 'finished', since, detail: TERMINATING };
  }

  const lostNode = lostNodeStage(spec, status);
  if (lostNode) return lostNode;

  const unpulled = all.find(({ waitingReason }) => PULL_FAILURES.includes(waitingReason ?? ''));
  if (unpulled) return { state: 'image-pull-failing', since: lastEnd, detail: unpulled.image };

  const tests = containers.filter(({ name }) => name !== 'sidecar');
  const testing = tests.find(({ running }) => running);
  const broken = all.find(({ waitingReason }) => waitingReason && !USUAL_WAITS.includes(waitingReason));
  if (testing && !broken) return { state: 'testing', since: testing.startedAt };
  if (allEnded(tests) && !broken) return { state: 'uploading', since: lastEnd };
  if (status.phase === 'Running' && all.length === 0) return { state: 'testing', since: null };
  if (broken) return { state: 'starting', since: lastEnd, cause: broken.waitingReason };

  // An init container that restarts always keeps running beside the later ones, so the last one is the one at work.
  const init = inits.findLast(({ running }) => running);
  if (init) return { state: 'starting', since: init.startedAt, detail: init.name };
  return unscheduledStage(spec, status) ?? { state: 'starting', since: lastEnd };
}

const conditionOf = (status: Fields, wanted: string): Fields | undefined =>
  list(status.conditions).find(({ type }) => type === wanted);

/** When a node stops answering, the control plane turns off its pods' `Ready` alone. A kubelet would turn off both. */
function lostNodeStage(spec: Fields, status: Fields): Stage | null {
  const ready = conditionOf(status, 'Ready');
  const contradicts = ready?.status === 'False' && conditionOf(status, 'ContainersReady')?.status === 'True';
  if (!contradicts || list(spec.readinessGates).length > 0) return null;
  return { state: 'unknown', since: time(ready.lastTransitionTime) };
}

function unscheduledStage(spec: Fields, status: Fields): Stage | null {
  const scheduled = conditionOf(status, 'PodScheduled');
  if (text(spec.nodeName) || scheduled?.status !== 'False') return null;
  const since = time(scheduled.lastTransitionTime);
  if (scheduled.reason !== 'Unschedulable')
    return { state: 'starting', since, cause: text(scheduled.reason) };
  const message = withoutPreemption(text(scheduled.message) ?? '');
  return { state: 'unschedulable', since, cause: schedulingCause(message), detail: text(message) };
}
