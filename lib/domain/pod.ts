import { MINUTE } from './time';

/** What a running job is doing, in the order of a pod's life. */
export const POD_STATES = [
  'unschedulable',
  'image-pull-failing',
  'starting',
  'testing',
  'uploading',
  'finished',
  'missing',
  'unknown',
] as const;
export type PodState = (typeof POD_STATES)[number];

/** The part of a pod that Berth keeps. Times are epoch milliseconds. */
export interface Pod {
  readonly state: Exclude<PodState, 'missing'>;
  /** When it entered that state, or the latest time on record before that. */
  readonly since: number;
  readonly createdAt: number;
  /** Which of Plank's timeouts runs and from when, for a pod in the phase `Pending`. */
  readonly timeout: { readonly kind: keyof PodTimeouts; readonly from: number } | null;
  /** A few words by which pods are grouped, such as `Insufficient cpu` or `Evicted`. */
  readonly cause: string | null;
  /** The scheduler's message, the image, or the init container. Like `cause`, it may name a hidden job. */
  readonly detail: string | null;
}

/** The `detail` of a pod that counts as finished because it is being deleted. */
export const TERMINATING = 'Terminating';

const CONTAINER_ERRORS = ['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError'];

/** Whether the `cause` of a pod that is starting says that the kubelet has tried and failed. */
export const isContainerError = (cause: string | null): boolean => CONTAINER_ERRORS.includes(cause ?? '');

/** `pod_unscheduled_timeout` and `pod_pending_timeout`, in milliseconds. */
export interface PodTimeouts {
  readonly unscheduled: number;
  readonly pending: number;
}

/** What Prow's config says about pods. */
export interface PodSettings {
  readonly namespace: string;
  readonly timeouts: PodTimeouts;
}

export const DEFAULT_POD_SETTINGS: PodSettings = {
  namespace: 'default',
  timeouts: { unscheduled: 5 * MINUTE, pending: 10 * MINUTE },
};

/** `refused` is a cluster that answers but does not let Berth read, or one that Berth cannot log in to. */
export const CLUSTER_STATUSES = ['ok', 'loading', 'unreachable', 'refused', 'not-configured'] as const;
export type ClusterStatus = (typeof CLUSTER_STATUSES)[number];

export interface ClusterHealth {
  readonly status: ClusterStatus;
  readonly error: string | null;
  /** When the pods were last known to be current. */
  readonly observedAt: number | null;
}

/** One build cluster's pods, by name. They count only while the status is `ok`. */
export interface ClusterPods extends ClusterHealth {
  readonly pods: ReadonlyMap<string, Pod>;
  /** When Berth saw each of the lately deleted pods go. */
  readonly deletedAt: ReadonlyMap<string, number>;
}

export interface PodsState {
  /** By the name that `spec.cluster` uses. */
  readonly clusters: ReadonlyMap<string, ClusterPods>;
  readonly timeouts: PodTimeouts;
}
