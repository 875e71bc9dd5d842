import { type ConfigError, collectError } from '@/lib/config/config-error';
import type { YamlNode } from '@/lib/config/yaml-node';
import type { Place } from '@/lib/domain/prow-config';
import type { JobType } from '../report';
import type { IgnoredSetting } from './ignored-settings';
import { type IgnoredNameFinder, ignoredNameFinder, nameAtTop } from './ignored-queue-name';
import { SCHEDULE_FIELDS, type WrittenSchedule, scheduleOf } from './schedule';
import { type Steps, stepsOf } from './steps';

/** One of a ci-operator config's `tests`. */
export interface Test {
  readonly name: string;
  readonly org: string;
  readonly repo: string;
  readonly queue: string | null;
  readonly steps: Steps;
  readonly timing: WrittenSchedule | null;
  /** What prowgen makes of it. */
  readonly jobs: readonly { readonly type: JobType; readonly name: string }[];
  readonly privacy: ProwgenPrivacy;
  /** Its `job_queue_name`, or without one its `as`. */
  readonly place: Place;
  readonly ignored: IgnoredSetting | null;
}

export interface ProwgenPrivacy {
  readonly private: boolean;
  readonly expose: boolean;
}

interface Metadata {
  readonly org: string;
  readonly repo: string;
  readonly branch: string;
  readonly variant: string;
}

const PREFIXES: Record<JobType, string> = { presubmit: 'pull', postsubmit: 'branch', periodic: 'periodic' };
const MAX_SHARDS = 1000;

const text = (node: YamlNode, field: string): string => node.field(field).string(field);
const flag = (node: YamlNode, field: string): boolean => node.field(field).boolean(field);

export const privacyOf = (prowgen: YamlNode): ProwgenPrivacy => ({
  private: flag(prowgen, 'private'),
  expose: flag(prowgen, 'expose'),
});

/**
 * `make update` rewrites `zz_generated_metadata` from the path, so a path in the usual form outranks it: a copied
 * or renamed file still holds the old one, and a new file has none.
 */
function metadataOf(root: YamlNode): Metadata {
  const [file = '', repo = '', org = ''] = root.source.file.split('/').reverse();
  const [stem, prefix] = [file.replace(/\.ya?ml$/, ''), `${org}-${repo}-`];
  const usual = stem.startsWith(prefix) && stem !== prefix;
  const rest = usual ? stem.slice(prefix.length) : stem;
  const [, branch = rest, variant = ''] = /^(.*)__(.*)$/.exec(rest) ?? [];
  const given = root.field('zz_generated_metadata');
  const stated = {
    org: text(given, 'org'),
    repo: text(given, 'repo'),
    branch: text(given, 'branch'),
    variant: text(given, 'variant'),
  };
  const statedStem = `${stated.org}-${stated.repo}-${stated.branch}${stated.variant && `__${stated.variant}`}`;
  return given.isNull || (usual && stem !== statedStem) ? { org, repo, branch, variant } : stated;
}

function typesOf(test: YamlNode): JobType[] {
  const scheduled = SCHEDULE_FIELDS.some((field) => !test.field(field).isNull);
  if (scheduled || flag(test, 'release_controller'))
    return flag(test, 'presubmit') ? ['periodic', 'presubmit'] : ['periodic'];
  return [flag(test, 'postsubmit') ? 'postsubmit' : 'presubmit'];
}

function shardSuffixes(node: YamlNode): string[] {
  const shards = node.integer('shard_count');
  if (shards > MAX_SHARDS) throw node.error(`shard_count is above the limit of ${MAX_SHARDS}`);
  return shards > 1 ? Array.from({ length: shards }, (_, index) => `-${index + 1}of${shards}`) : [''];
}

function readTest(
  test: YamlNode,
  { org, repo, branch, variant }: Metadata,
  privacy: ProwgenPrivacy,
  findIgnoredName: IgnoredNameFinder,
): Test {
  const name = text(test.mapping('a test'), 'as');
  const queue = text(test, 'job_queue_name') || null;
  const steps = test.field(test.field('steps').isNull ? 'literal_steps' : 'steps');
  const stem = ['ci', org, repo, branch, variant, name].filter(Boolean).join('-');
  const suffixes = shardSuffixes(test.field('shard_count'));
  return {
    name,
    org,
    repo,
    queue,
    steps: stepsOf(steps),
    timing: scheduleOf(test),
    jobs: typesOf(test).flatMap((type) =>
      suffixes.map((suffix) => ({ type, name: `${PREFIXES[type]}-${stem}${suffix}` })),
    ),
    privacy,
    place: test.field(queue ? 'job_queue_name' : 'as').place,
    ignored: queue ? null : findIgnoredName(test),
  };
}

export interface TestFile {
  /** `org/repo`. */
  readonly repo: string | null;
  readonly tests: readonly Test[];
}

export function testsOf(root: YamlNode, errors: ConfigError[]): TestFile {
  const metadata = metadataOf(root.mapping('a ci-operator config'));
  const privacy = privacyOf(root.field('prowgen'));
  const [inTest, atTop] = [ignoredNameFinder(root), nameAtTop(root)];
  const findIgnoredName: IgnoredNameFinder = (test) => inTest(test) ?? atTop;
  const tests = root
    .field('tests')
    .items('tests')
    .flatMap((test) => collectError(errors, [], () => [readTest(test, metadata, privacy, findIgnoredName)]));
  return { repo: `${metadata.org}/${metadata.repo}`, tests };
}
