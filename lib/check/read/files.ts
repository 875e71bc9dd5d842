import { type ConfigError, attempt } from '@/lib/config/config-error';
import { type ConfigFile, decode } from '@/lib/config/decode';
import { documentsOf, parseGoYaml, sourceOf } from '@/lib/config/go-yaml';
import { type Part, mainPart, parseMain, parseSupplemental, supplementalPart } from '@/lib/config/parts';
import { type DeclaredQueue, capacityEntries } from '@/lib/config/queues';
import { hiddenReposOf } from '@/lib/config/settings';
import { tenantRulesOf } from '@/lib/config/tenants';
import { parseUnwrapped } from '@/lib/config/unwrap';
import type { YamlNode } from '@/lib/config/yaml-node';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { leaseTypesOf, poolSizesOf } from './boskos';
import { type Dropped, droppedCapacities, mentionsCapacities, strayCapacities } from './dropped';
import { type JobDefinition, jobsOf } from './jobs';
import { privacyOf, testsOf } from './tests';

export interface CheckedDefinition extends DeclaredQueue {
  /** Its value is empty, which Prow reads as 0. */
  readonly implicit: boolean;
}

interface QueueFile {
  readonly queues: readonly CheckedDefinition[];
  readonly dropped: readonly Dropped[];
}

interface JobFile {
  readonly jobs: readonly JobDefinition[];
  readonly dropped: readonly Dropped[];
}

export type HidingRules = Pick<ProwConfig, 'hiddenRepos' | 'tenantRules'>;

interface MainFile extends QueueFile, JobFile {
  /** Null if they cannot be read, so that nothing is known to be public. */
  readonly hiding: HidingRules | null;
  readonly globalLimit: number;
}

/** What was read from one file, and what was wrong with it. */
export interface Reading<Value> {
  readonly path: string;
  readonly value: Value | null;
  readonly errors: readonly ConfigError[];
  /** Kept only with errors, to tell what the unread part might say. Null if the file is not even text. */
  readonly text: string | null;
}

export type Reader<Value> = (file: ConfigFile) => Reading<Value>;

const reader =
  <Value>(read: (file: ConfigFile, errors: ConfigError[]) => Value): Reader<Value> =>
  (file) => {
    const errors: ConfigError[] = [];
    const value = attempt<Value | null>(errors, null, () => read(file, errors));
    const text = errors.length > 0 ? attempt<string | null>([], null, () => decode(file)) : null;
    return { path: file.path, value, errors, text };
  };

/** Prow never parses these, so a fault in one is no error. */
function inLaterDocuments(file: ConfigFile, root: YamlNode): Dropped[] {
  const source = sourceOf(file);
  if (!/^---/m.test(source.text) || /^kind: (ConfigMap|List)/m.test(source.text)) return [];
  const later = (): YamlNode[] =>
    [...documentsOf(source)].filter(({ place }) => place.line > root.place.line);
  return attempt([], [], () => later().flatMap(strayCapacities));
}

function queueFile(file: ConfigFile, root: YamlNode, part: Part, errors: ConfigError[]): QueueFile {
  for (const error of part.errors) errors.push(error);
  const entries = attempt([], [], () => capacityEntries(root));
  const empty = new Set(entries.filter(({ value }) => value.isNull).map(({ name }) => name));
  return {
    queues: part.queues.map((queue) => ({ ...queue, implicit: empty.has(queue.name) })),
    dropped: [...attempt(errors, [], () => droppedCapacities(root)), ...inLaterDocuments(file, root)],
  };
}

export const READERS = {
  main: reader((file, errors): MainFile => {
    const root = parseMain(file);
    const part = mainPart(root);
    const hiding = attempt<HidingRules | null>([], null, () => ({
      hiddenRepos: hiddenReposOf(root.field('deck').mapping('deck')),
      tenantRules: tenantRulesOf(root),
    }));
    return {
      ...queueFile(file, root, part, errors),
      jobs: jobsOf(root, errors),
      hiding,
      globalLimit: part.settings.maxConcurrency,
    };
  }),
  supplemental: reader((file, errors): QueueFile => {
    const root = parseSupplemental(file);
    return queueFile(file, root, supplementalPart(root), errors);
  }),
  misnamed: reader((file) =>
    attempt([], [], () => (mentionsCapacities(decode(file)) ? strayCapacities(parseGoYaml(file)) : [])),
  ),
  jobs: reader((file, errors): JobFile => {
    const root = parseGoYaml(file).mapping('a job file');
    return { jobs: jobsOf(root, errors), dropped: strayCapacities(root) };
  }),
  tests: reader((file, errors) => testsOf(parseGoYaml(file), errors)),
  prowgen: reader((file) => privacyOf(parseGoYaml(file))),
  boskos: reader((file) =>
    poolSizesOf(parseUnwrapped(file, ['config', 'boskos.yaml', 'boskos-resources.yaml'])),
  ),
  profiles: reader((file) => leaseTypesOf(parseUnwrapped(file, ['cluster-profiles-config.yaml']))),
};
