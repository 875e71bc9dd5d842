import { resolve } from 'node:path';
import type { ConfigError } from '@/lib/config/config-error';
import { type Duplicate, uniteQueues } from '@/lib/config/queues';
import { groupBy } from '@/lib/domain/collections';
import type { CheckInputs } from './inputs';
import type { Listing, FileRole } from './listing';
import type { YieldToEventLoop } from './yielding';
import { type Pairing, pairTests } from './pairing';
import { type PoolUsage, poolUsageOf } from './pools';
import type { ParsedFiles } from './read/all';
import type { IgnoredSetting } from './read/ignored-settings';
import type { CheckedDefinition, ParsedFile } from './read/files';
import type { JobDefinition } from './read/jobs';
import type { Test } from './read/tests';
import { type SubjectIndex, indexSubjects } from './subjects';

/** All that the rules look at. */
export interface CheckModel extends PoolUsage {
  readonly inputs: CheckInputs;
  readonly errors: readonly { readonly role: FileRole; readonly error: ConfigError }[];
  /** Null if the main config cannot be read. */
  readonly globalLimit: number | null;
  readonly queues: ReadonlyMap<string, CheckedDefinition>;
  readonly duplicates: readonly Duplicate[];
  readonly ignored: readonly IgnoredSetting[];
  readonly hasJobs: boolean;
  readonly jobs: readonly JobDefinition[];
  readonly members: ReadonlyMap<string, readonly JobDefinition[]>;
  readonly tests: readonly Test[];
  /** The repositories whose ci-operator configs were all read. */
  readonly testedRepos: ReadonlySet<string>;
  readonly pairing: Pairing;
  readonly subjects: SubjectIndex;
  /** Whether a broken file may hold a name. Its absence then proves nothing, and is no second mistake. */
  readonly namedInBrokenFile: Record<'config' | 'jobs' | 'tests', (name: string) => boolean>;
}

const valuesOf = <Value>(parsed: readonly ParsedFile<Value>[]): Value[] =>
  parsed.flatMap(({ value }) => (value === null ? [] : [value]));

function namedInBrokenFiles(parsed: readonly ParsedFile<unknown>[]): (name: string) => boolean {
  const broken = parsed.filter(({ errors }) => errors.length > 0);
  return (name) => {
    if (broken.length === 0) return false;
    const word = new RegExp(`(?<![\\w.-])${name.slice(0, 500).replace(/[^\w]/g, '\\$&')}(?![\\w.-])`);
    return broken.some(({ text }) => text === null || word.test(text));
  };
}

function testedReposOf(parsed: ParsedFiles['tests']): Set<string> {
  const repos = new Set(valuesOf(parsed).flatMap(({ repo }) => repo ?? []));
  for (const { path, value, errors } of parsed) {
    if (errors.length > 0) repos.delete(value?.repo ?? path.split('/').slice(-3, -1).join('/'));
  }
  return repos;
}

function errorsOf(listing: Listing, parsed: ParsedFiles): CheckModel['errors'] {
  return (Object.keys(parsed) as FileRole[]).flatMap((role) =>
    [...(listing.errors[role] ?? []), ...parsed[role].flatMap(({ errors }) => errors)].map((error) => ({
      role,
      error,
    })),
  );
}

export async function buildModel(
  inputs: CheckInputs,
  listing: Listing,
  parsed: ParsedFiles,
  yieldToEventLoop: YieldToEventLoop,
): Promise<CheckModel> {
  const parsedConfig = [...parsed.main, ...parsed.supplemental];
  const configFiles = [...valuesOf(parsed.main), ...valuesOf(parsed.supplemental)];
  // A job tree may take in the config files themselves, whose capacities do count.
  const absolute = (path: string): string => resolve(inputs.baseDir ?? '.', path);
  const configPaths = new Set(parsedConfig.map(({ path }) => absolute(path)));
  const inJobFiles = valuesOf(parsed.jobs)
    .flatMap(({ ignored }) => ignored)
    .filter(({ place }) => !configPaths.has(absolute(place.file)));
  const jobs = [...valuesOf(parsed.main), ...valuesOf(parsed.jobs)].flatMap((file) => file.jobs);
  const tests = valuesOf(parsed.tests).flatMap((file) => file.tests);
  const pairing = await pairTests(tests, jobs, yieldToEventLoop);
  const [sizes] = valuesOf(parsed.boskos);
  const leaseTypes = parsed.profiles[0] ? parsed.profiles[0].value : new Map<string, string>();
  const main = parsed.main[0];
  return {
    inputs,
    errors: errorsOf(listing, parsed),
    globalLimit: main?.value?.globalLimit ?? null,
    ...uniteQueues(configFiles.flatMap(({ queues }) => queues)),
    ignored: [
      ...configFiles.flatMap(({ ignored }) => ignored),
      ...valuesOf(parsed.misnamed).flat(),
      ...inJobFiles,
    ],
    hasJobs: inputs.jobConfigPath !== undefined || jobs.length > 0,
    jobs,
    members: groupBy(jobs, ({ queue }) => queue),
    tests,
    testedRepos: testedReposOf(parsed.tests),
    pairing,
    ...(sizes && leaseTypes
      ? await poolUsageOf(jobs, pairing, sizes, leaseTypes, yieldToEventLoop)
      : { pools: [], unmetClaims: [] }),
    subjects: indexSubjects({
      hiding: main?.value?.hiding ?? null,
      mainPath: main?.path,
      suffix: inputs.supplementalSuffix,
      parsed,
      jobs,
      tests,
    }),
    namedInBrokenFile: {
      config: namedInBrokenFiles(parsedConfig),
      jobs: namedInBrokenFiles([...parsed.main.filter(({ value }) => value === null), ...parsed.jobs]),
      tests: namedInBrokenFiles(parsed.tests),
    },
  };
}
