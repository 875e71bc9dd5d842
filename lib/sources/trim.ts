import { compactJob } from '@/lib/domain/compact-job';
import type { Job, Pull, Refs } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import { DEFAULT_TENANT } from '@/lib/domain/visibility';
import { durationMs, testTimeoutMs } from './timeouts';

/** A ProwJob that cannot be judged. `problem` names the field and never its value, as the job may be hidden. */
export interface Malformed {
  readonly problem: string;
  /** True if its state makes it hold a slot or a place. */
  readonly active: boolean;
}

export type Fields = Readonly<Record<string, unknown>>;

/** RFC 3339, or with a space for the `T` as Python's YAML writes it, provided that the zone is given. */
const TIMESTAMP = /^\d{4}-\d\d-\d\d(T| [\d:.]+(Z|[+-]\d\d:\d\d)$)/;
const NO_FIELDS: Fields = {};
const NONE: readonly never[] = [];

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
export const fields = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);
export const text = (value: unknown): string | null =>
  typeof value === 'string' && value !== '' ? value : null;
/** A list that was written by hand or converted can hold a number where Prow has text, and the reverse. */
const textOrDigits = (value: unknown): string | null =>
  Number.isSafeInteger(value) ? String(value) : text(value);
const wholeNumber = (value: unknown): number | null => {
  const number =
    typeof value === 'string' && /^\s*#?\d+\s*$/.test(value) ? Number(value.replace('#', '')) : value;
  return typeof number === 'number' && Number.isInteger(number) && number >= 0 ? number : null;
};
const isTrue = (value: unknown): boolean => value === true || value === 'true';
const time = (value: unknown): number | null => {
  if (value === undefined || value === null) return null;
  return typeof value === 'string' && TIMESTAMP.test(value) ? Date.parse(value) : NaN;
};

export const isMalformed = (result: Job | Malformed): result is Malformed => 'problem' in result;

/** Cuts a ProwJob down to the few hundred bytes that Berth keeps. Checked by hand, as this is the hot path. */
export function trimProwJob(prowJob: unknown): Job | Malformed {
  const result = jobOrProblem(prowJob);
  if (typeof result !== 'string') return compactJob(result);
  const { state } = fields(fields(prowJob).status);
  return { problem: result, active: state === 'pending' || state === 'triggered' };
}

function jobOrProblem(prowJob: unknown): Job | string {
  if (!isFields(prowJob)) return 'it is not an object';
  if (text(prowJob.kind) && prowJob.kind !== 'ProwJob') return 'its kind is not ProwJob';
  const metadata = fields(prowJob.metadata);
  const spec = fields(prowJob.spec);
  const status = fields(prowJob.status);

  const id = textOrDigits(metadata.name);
  const name = text(spec.job);
  // A job that never reached a cluster has only the start time that its creator gave it.
  const createdAt = time(metadata.creationTimestamp) ?? time(status.startTime);
  const startedAt = time(status.pendingTime);
  const completedAt = time(status.completionTime);
  const maxConcurrency = wholeNumber(spec.max_concurrency ?? 0);
  const queue = spec.job_queue_name ?? '';
  if (id === null) return 'metadata.name is missing';
  if (name === null) return 'spec.job is missing';
  if (createdAt === null) return 'metadata.creationTimestamp is missing';
  if (Number.isNaN(createdAt)) return 'metadata.creationTimestamp is not a time';
  if (Number.isNaN(startedAt)) return 'status.pendingTime is not a time';
  if (Number.isNaN(completedAt)) return 'status.completionTime is not a time';
  if (typeof queue !== 'string') return 'spec.job_queue_name is not a string';
  if (maxConcurrency === null) {
    return 'spec.max_concurrency is not a whole number of 0 or more';
  }

  const labels = fields(metadata.labels);
  const decoration = isFields(spec.decoration_config) ? spec.decoration_config : null;
  const tenant = textOrDigits(fields(spec.prowjob_defaults).tenant_id) ?? '';
  return {
    id,
    uid: textOrDigits(metadata.uid) ?? id,
    namespace: textOrDigits(metadata.namespace) ?? 'default',
    name,
    type: text(spec.type) ?? '',
    agent: text(spec.agent) ?? '',
    cluster: textOrDigits(spec.cluster) ?? 'default',
    queue: text(queue),
    maxConcurrency,
    state: text(status.state) ?? '',
    createdAt: Math.floor(createdAt / SECOND) * SECOND,
    startedAt,
    completedAt,
    description: text(status.description),
    url: text(status.url),
    buildId: textOrDigits(status.build_id),
    refs: trimRefs(spec),
    // Anything but a plain no hides the job: a wrong guess must not reveal it.
    hidden: (spec.hidden ?? false) !== false,
    tenant: tenant === DEFAULT_TENANT ? null : tenant,
    // A list that was saved from Deck can lack labels.
    rehearsal: 'ci.openshift.io/rehearse' in labels || /^rehearse-\d+-/.test(name),
    report: isTrue(spec.report),
    context: textOrDigits(spec.context),
    createdByTide: isTrue(labels['created-by-tide']) || spec.type === 'batch',
    timeoutMs: decoration && testTimeoutMs(decoration.timeout, decoration.grace_period),
    podRunningTimeoutMs: decoration && durationMs(decoration.pod_running_timeout),
    ...(decoration && status.state === 'pending' && podTimeoutsOf(decoration)),
  };
}

function podTimeoutsOf(decoration: Fields): Pick<Job, 'podTimeouts'> {
  const unscheduled = durationMs(decoration.pod_unscheduled_timeout);
  const pending = durationMs(decoration.pod_pending_timeout);
  return unscheduled === null && pending === null ? {} : { podTimeouts: { unscheduled, pending } };
}

function trimRefs(spec: Fields): readonly Refs[] {
  const all = [spec.refs, ...(Array.isArray(spec.extra_refs) ? spec.extra_refs : NONE)].filter(isFields);
  if (all.length === 0) return NONE;
  return all.map((refs) => ({
    org: textOrDigits(refs.org) ?? '',
    repo: textOrDigits(refs.repo) ?? '',
    link: text(refs.repo_link),
    baseRef: textOrDigits(refs.base_ref),
    pulls: Array.isArray(refs.pulls) ? refs.pulls.map(trimPull).filter((pull) => pull !== null) : NONE,
  }));
}

function trimPull(value: unknown): Pull | null {
  const pull = fields(value);
  const number = wholeNumber(pull.number);
  if (number === null) return null;
  return {
    number,
    author: textOrDigits(pull.author),
    title: textOrDigits(pull.title),
    link: text(pull.link),
    sha: textOrDigits(pull.sha),
  };
}
