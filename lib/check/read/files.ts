import { type ConfigError, collectError } from '@/lib/config/config-error';
import { type ConfigFile, decode } from '@/lib/config/decode';
import { documentsOf, parseGoYaml, sourceOf } from '@/lib/config/go-yaml';
import {
  type ConfigPart,
  mainPart,
  parseMain,
  parseSupplemental,
  supplementalPart,
} from '@/lib/config/parts';
import { type DeclaredQueue, capacityEntries } from '@/lib/config/queues';
import { hiddenReposOf } from '@/lib/config/settings';
import { tenantRulesOf } from '@/lib/config/tenants';
import { parseYamlOrManifest } from '@/lib/config/manifest';
import type { YamlNode } from '@/lib/config/yaml-node';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { leaseTypesOf, poolSizesOf } from './boskos';
import {
  type IgnoredSetting,
  ignoredCapacities,
  ignoredHiddenRepos,
  mentionsCapacities,
  capacitiesInWrongFile,
} from './ignored-settings';
import { type JobDefinition, jobsOf } from './jobs';
import { registryEntryOf } from './steps';
import { privacyOf, testsOf } from './tests';

interface CheckedDefinition extends DeclaredQueue {
  /** Its value is empty, which Prow reads as 0. */
  readonly implicit: boolean;
}

interface QueueFile {
  readonly queues: readonly CheckedDefinition[];
  readonly ignored: readonly IgnoredSetting[];
}

interface JobFile {
  readonly jobs: readonly JobDefinition[];
  readonly ignored: readonly IgnoredSetting[];
}

export type HidingRules = Pick<ProwConfig, 'hiddenRepos' | 'tenantRules'>;

/** Which ProwJobs count, and how long they are kept. */
export type JobSettings = Pick<ProwConfig, 'namespace' | 'maxJobAgeMs'>;

interface MainFile extends QueueFile, JobFile {
  /** Null if they cannot be read, so that nothing is known to be public. */
  readonly hiding: HidingRules | null;
  readonly globalLimit: number;
  readonly jobSettings: JobSettings;
}

/** What was read from one file, and what was wrong with it. */
export interface ParsedFile<Value> {
  readonly path: string;
  readonly value: Value | null;
  readonly errors: readonly ConfigError[];
  /** Kept only with errors, to tell what the part that did not parse might say. Null if the file is not even text. */
  readonly text: string | null;
}

type Parser<Value> = (file: ConfigFile) => ParsedFile<Value>;

const parser =
  <Value>(read: (file: ConfigFile, errors: ConfigError[]) => Value): Parser<Value> =>
  (file) => {
    const errors: ConfigError[] = [];
    const value = collectError<Value | null>(errors, null, () => read(file, errors));
    const text = errors.length > 0 ? collectError<string | null>([], null, () => decode(file)) : null;
    return { path: file.path, value, errors, text };
  };

/** Prow never parses these, so a fault in one is no error. */
function inLaterDocuments(file: ConfigFile, root: YamlNode): IgnoredSetting[] {
  const source = sourceOf(file);
  if (!/^---/m.test(source.text) || /^kind: (ConfigMap|List)/m.test(source.text)) return [];
  const later = (): YamlNode[] =>
    [...documentsOf(source)].filter(({ place }) => place.line > root.place.line);
  return collectError([], [], () => later().flatMap(capacitiesInWrongFile));
}

function queueFile(file: ConfigFile, root: YamlNode, part: ConfigPart, errors: ConfigError[]): QueueFile {
  for (const error of part.errors) errors.push(error);
  const entries = collectError([], [], () => capacityEntries(root));
  const empty = new Set(entries.filter(({ value }) => value.isNull).map(({ name }) => name));
  return {
    queues: part.queues.map((queue) => ({ ...queue, implicit: empty.has(queue.name) })),
    ignored: [
      ...collectError(errors, [], () => [...ignoredCapacities(root), ...ignoredHiddenRepos(root)]),
      ...inLaterDocuments(file, root),
    ],
  };
}

const BOSKOS_KEY = {
  names: ['config', 'boskos.yaml', 'boskos-resources.yaml'],
  description: "boskos's resources",
};
const PROFILES_KEY = { names: ['cluster-profiles-config.yaml'], description: 'the cluster profiles config' };

export const PARSERS = {
  main: parser((file, errors): MainFile => {
    const root = parseMain(file);
    const part = mainPart(root);
    const hiding = collectError<HidingRules | null>([], null, () => ({
      hiddenRepos: hiddenReposOf(root.field('deck').mapping('deck')),
      tenantRules: tenantRulesOf(root),
    }));
    return {
      ...queueFile(file, root, part, errors),
      jobs: jobsOf(root, errors),
      hiding,
      globalLimit: part.settings.maxConcurrency,
      jobSettings: part.settings,
    };
  }),
  supplemental: parser((file, errors): QueueFile => {
    const root = parseSupplemental(file);
    return queueFile(file, root, supplementalPart(root), errors);
  }),
  misnamed: parser((file) =>
    collectError([], [], () =>
      mentionsCapacities(decode(file)) ? capacitiesInWrongFile(parseGoYaml(file)) : [],
    ),
  ),
  jobs: parser((file, errors): JobFile => {
    const root = parseGoYaml(file).mapping('a job file');
    return { jobs: jobsOf(root, errors), ignored: capacitiesInWrongFile(root) };
  }),
  tests: parser((file, errors) => testsOf(parseGoYaml(file), errors)),
  prowgen: parser((file) => privacyOf(parseGoYaml(file))),
  registry: parser((file) => registryEntryOf(parseGoYaml(file))),
  boskos: parser((file) => poolSizesOf(parseYamlOrManifest(file, BOSKOS_KEY))),
  profiles: parser((file) => leaseTypesOf(parseYamlOrManifest(file, PROFILES_KEY))),
};
