import { resolve } from 'node:path';
import type { ConfigError } from '@/lib/config/config-error';
import { type Duplicate, uniteQueues } from '@/lib/config/queues';
import { groupBy } from '@/lib/domain/collections';
import type { CheckInputs } from './inputs';
import type { Listing, Role } from './listing';
import type { Pace } from './pace';
import { type Pairing, pairTests } from './pairing';
import { type Leasing, leasingOf } from './pools';
import type { Readings } from './read/all';
import type { Dropped } from './read/dropped';
import type { CheckedDefinition, Reading } from './read/files';
import type { JobDefinition } from './read/jobs';
import type { Test } from './read/tests';
import { type SubjectIndex, indexSubjects } from './subjects';

/** All that the rules look at. */
export interface Model extends Leasing {
  readonly inputs: CheckInputs;
  readonly errors: readonly { readonly role: Role; readonly error: ConfigError }[];
  /** Null if the main config cannot be read. */
  readonly globalLimit: number | null;
  readonly queues: ReadonlyMap<string, CheckedDefinition>;
  readonly duplicates: readonly Duplicate[];
  readonly dropped: readonly Dropped[];
  readonly hasJobs: boolean;
  readonly jobs: readonly JobDefinition[];
  readonly members: ReadonlyMap<string, readonly JobDefinition[]>;
  readonly tests: readonly Test[];
  /** The repositories whose ci-operator configs were all read. */
  readonly testedRepos: ReadonlySet<string>;
  readonly pairing: Pairing;
  readonly subjects: SubjectIndex;
  /** Whether a broken file may hold a name. Its absence then proves nothing, and is no second mistake. */
  readonly unread: Record<'config' | 'jobs' | 'tests', (name: string) => boolean>;
}

const valuesOf = <Value>(readings: readonly Reading<Value>[]): Value[] =>
  readings.flatMap(({ value }) => (value === null ? [] : [value]));

function mayHold(readings: readonly Reading<unknown>[]): (name: string) => boolean {
  const broken = readings.filter(({ errors }) => errors.length > 0);
  return (name) => {
    if (broken.length === 0) return false;
    const word = new RegExp(`(?<![\\w.-])${name.slice(0, 500).replace(/[^\w]/g, '\\$&')}(?![\\w.-])`);
    return broken.some(({ text }) => text === null || word.test(text));
  };
}

function testedReposOf(readings: Readings['tests']): Set<string> {
  const repos = new Set(valuesOf(readings).flatMap(({ repo }) => repo ?? []));
  for (const { path, value, errors } of readings) {
    if (errors.length > 0) repos.delete(value?.repo ?? path.split('/').slice(-3, -1).join('/'));
  }
  return repos;
}

function errorsOf(listing: Listing, readings: Readings): Model['errors'] {
  return (Object.keys(readings) as Role[]).flatMap((role) =>
    [...(listing.errors[role] ?? []), ...readings[role].flatMap(({ errors }) => errors)].map((error) => ({
      role,
      error,
    })),
  );
}

export async function buildModel(
  inputs: CheckInputs,
  listing: Listing,
  readings: Readings,
  pace: Pace,
): Promise<Model> {
  const configReadings = [...readings.main, ...readings.supplemental];
  const configFiles = [...valuesOf(readings.main), ...valuesOf(readings.supplemental)];
  // A job tree may take in the config files themselves, whose capacities do count.
  const absolute = (path: string): string => resolve(inputs.baseDir ?? '.', path);
  const configPaths = new Set(configReadings.map(({ path }) => absolute(path)));
  const strays = valuesOf(readings.jobs)
    .flatMap(({ dropped }) => dropped)
    .filter(({ place }) => !configPaths.has(absolute(place.file)));
  const jobs = [...valuesOf(readings.main), ...valuesOf(readings.jobs)].flatMap((file) => file.jobs);
  const tests = valuesOf(readings.tests).flatMap((file) => file.tests);
  const pairing = await pairTests(tests, jobs, pace);
  const [sizes] = valuesOf(readings.boskos);
  const leaseTypes = readings.profiles[0] ? readings.profiles[0].value : new Map<string, string>();
  const main = readings.main[0];
  return {
    inputs,
    errors: errorsOf(listing, readings),
    globalLimit: main?.value?.globalLimit ?? null,
    ...uniteQueues(configFiles.flatMap(({ queues }) => queues)),
    dropped: [
      ...configFiles.flatMap(({ dropped }) => dropped),
      ...valuesOf(readings.misnamed).flat(),
      ...strays,
    ],
    hasJobs: inputs.jobConfigPath !== undefined || jobs.length > 0,
    jobs,
    members: groupBy(jobs, ({ queue }) => queue),
    tests,
    testedRepos: testedReposOf(readings.tests),
    pairing,
    ...(sizes && leaseTypes
      ? await leasingOf(jobs, pairing, sizes, leaseTypes, pace)
      : { pools: [], unmetClaims: [] }),
    subjects: indexSubjects({
      hiding: main?.value?.hiding ?? null,
      mainPath: main?.path,
      suffix: inputs.supplementalSuffix,
      readings,
      jobs,
      tests,
    }),
    unread: {
      config: mayHold(configReadings),
      jobs: mayHold([...readings.main.filter(({ value }) => value === null), ...readings.jobs]),
      tests: mayHold(readings.tests),
    },
  };
}
