import { type ConfigError, collectError } from '@/lib/config/config-error';
import { parseDuration } from '@/lib/config/go-scalars';
import { type YamlNode, copyString } from '@/lib/config/yaml-node';
import type { Place } from '@/lib/domain/prow-config';
import type { Subject } from '@/lib/domain/visibility';
import type { JobType } from '../report';
import type { IgnoredSetting } from './ignored-settings';
import { type IgnoredNameFinder, ignoredNameFinder } from './ignored-queue-name';
import { type WrittenSchedule, scheduleOf } from './schedule';

export interface JobDefinition {
  readonly name: string;
  readonly type: JobType;
  readonly repo: string | null;
  readonly refs: Subject['refs'];
  readonly hidden: boolean;
  /** Its own `prowjob_defaults.tenant_id`. */
  readonly ownTenant: string | null;
  readonly agent: string;
  readonly cluster: string;
  readonly queue: string | null;
  /** 0 is no limit. */
  readonly maxConcurrency: number;
  /** Null unless it is a periodic with a schedule. */
  readonly timing: WrittenSchedule | null;
  /** A periodic's own `decoration_config.timeout`. Null if it has none, and Plank's defaults apply. */
  readonly timeoutMs: number | null;
  readonly profile: string | null;
  /** Written by prowgen, rather than by hand. */
  readonly generated: boolean;
  /** Its `job_queue_name`, or without one its `name`. */
  readonly place: Place;
  readonly ignored: IgnoredSetting | null;
}

type Ref = Subject['refs'][number];

/** A Gerrit repository is a host, then a path with any number of slashes. */
export function refOf(orgRepo: string): Ref {
  const [, org = orgRepo, repo = ''] = /^((?:https?:\/\/)?[^/]*)\/(.*)$/.exec(orgRepo) ?? [];
  return { org, repo };
}

function timeoutOf(job: YamlNode): number | null {
  const written = job.field('decoration_config').field('timeout').scalar();
  const ms = typeof written === 'string' ? parseDuration(written) : null;
  return ms !== null && ms > 0 ? ms : null;
}

function readJob(
  job: YamlNode,
  type: JobType,
  own: { repo: string; refs: Ref[] } | null,
  findIgnoredName: IgnoredNameFinder,
): JobDefinition {
  const text = (node: YamlNode, field: string): string | null => node.field(field).string(field) || null;
  const limit = job.mapping(`a ${type}`).field('max_concurrency');
  const maxConcurrency = limit.integer('max_concurrency');
  if (maxConcurrency < 0) throw limit.error('max_concurrency must not be negative');
  const extraRefs = job
    .field('extra_refs')
    .items('extra_refs')
    .map((ref) => ({ org: text(ref, 'org') ?? '', repo: text(ref, 'repo') ?? '' }));
  const labels = job.field('labels').mapping('labels');
  const queue = text(job, 'job_queue_name');
  return {
    name: text(job, 'name') ?? '',
    type,
    repo: own?.repo ?? (extraRefs[0] ? `${extraRefs[0].org}/${extraRefs[0].repo}` : null),
    refs: own && extraRefs.length === 0 ? own.refs : [...(own?.refs ?? []), ...extraRefs],
    hidden: job.field('hidden').boolean('hidden'),
    ownTenant: text(job.field('prowjob_defaults'), 'tenant_id'),
    agent: text(job, 'agent') ?? 'kubernetes',
    cluster: text(job, 'cluster') ?? 'default',
    queue,
    maxConcurrency,
    timing: type === 'periodic' ? scheduleOf(job) : null,
    timeoutMs: type === 'periodic' ? timeoutOf(job) : null,
    profile: text(labels, 'ci-operator.openshift.io/cloud-cluster-profile'),
    generated: labels.field('ci.openshift.io/generator').scalar() === 'prowgen',
    place: job.field(queue ? 'job_queue_name' : 'name').place,
    ignored: queue ? null : findIgnoredName(job),
  };
}

/** The job definitions of a job file or the main config. One that Prow would refuse goes to `errors`. */
export function jobsOf(root: YamlNode, errors: ConfigError[]): JobDefinition[] {
  const jobs: JobDefinition[] = [];
  const findIgnoredName = ignoredNameFinder(root);
  function add(list: YamlNode, type: JobType, repo: string | null): void {
    const own = repo === null ? null : { repo, refs: [refOf(repo)] };
    for (const job of collectError(errors, [], () =>
      list.items(own ? `a repository's ${type}s` : 'periodics'),
    )) {
      collectError(errors, 0, () => jobs.push(readJob(job, type, own, findIgnoredName)));
    }
  }
  for (const type of ['presubmit', 'postsubmit'] as const) {
    for (const { name, value } of collectError(errors, [], () =>
      root.field(`${type}s`).entries(`${type}s`),
    )) {
      add(value, type, copyString(name));
    }
  }
  add(root.field('periodics'), 'periodic', null);
  return jobs;
}
