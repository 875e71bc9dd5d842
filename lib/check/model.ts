import { resolve } from 'node:path';
import type { ConfigError } from '@/lib/config/config-error';
import { type Duplicate, uniteQueues } from '@/lib/config/queues';
import { DEFAULT_SETTINGS } from '@/lib/config/settings';
import { groupBy } from '@/lib/domain/collections';
import type { QueueDefinition } from '@/lib/domain/prow-config';
import type { CostedChange } from './queue-change';
import type { TreeInputs } from './inputs';
import type { Listing, FileRole } from './listing';
import type { YieldToEventLoop } from './yielding';
import { type Pairing, pairTests } from './pairing';
import { type ClaimsOf, type PoolUsage, claimFinder, poolUsageOf } from './pools';
import type { ParsedFiles } from './read/all';
import type { IgnoredSetting } from './read/ignored-settings';
import type { HidingRules, JobSettings, ParsedFile } from './read/files';
import type { JobDefinition } from './read/jobs';
import type { Test } from './read/tests';
import { stepResolver } from './step-registry';
import { type SubjectIndex, indexSubjects } from './subjects';

/** All that the rules look at. */
export interface CheckModel extends PoolUsage {
  readonly inputs: TreeInputs;
  /** Null for Deck's config, which Prow has already loaded. */
  readonly mainPath: string | null;
  /** The main and supplemental files load, whatever the job tree holds. */
  readonly configLoads: boolean;
  /** Null if they are unknown, so that nothing is known to be public. */
  readonly hiding: HidingRules | null;
  readonly errors: readonly { readonly role: FileRole; readonly error: ConfigError }[];
  /** Null if the main config cannot be read. */
  readonly globalLimit: number | null;
  /** A queue is `implicit` if its capacity is empty, which Prow reads as 0. */
  readonly queues: ReadonlyMap<string, QueueDefinition & { readonly implicit?: boolean }>;
  readonly duplicates: readonly Duplicate[];
  readonly ignored: readonly IgnoredSetting[];
  readonly hasJobs: boolean;
  readonly jobs: readonly JobDefinition[];
  readonly members: ReadonlyMap<string, readonly JobDefinition[]>;
  readonly tests: readonly Test[];
  /** The repositories whose ci-operator configs were all read. */
  readonly testedRepos: ReadonlySet<string>;
  readonly pairing: Pairing;
  readonly claimsOf: ClaimsOf;
  /** The leases of each boskos pool. Empty without a boskos config. */
  readonly poolSizes: ReadonlyMap<string, number>;
  readonly jobSettings: JobSettings;
  /** Set once the model has been compared with what is deployed. */
  readonly changes?: readonly CostedChange[];
  readonly subjects: SubjectIndex;
  /** Whether a file that does not parse may hold a name. If so, the name is not reported as missing too. */
  readonly namedInBrokenFile: Record<'config' | 'jobs' | 'tests', (name: string) => boolean>;
  /** A file that does not parse may have been cut short, so nothing of its kind is known to have been removed. */
  readonly hasBrokenFile: Record<'config' | 'jobs', boolean>;
}

const valuesOf = <Value>(parsed: readonly ParsedFile<Value>[]): Value[] =>
  parsed.flatMap(({ value }) => (value === null ? [] : [value]));

const isBroken = ({ errors }: ParsedFile<unknown>): boolean => errors.length > 0;

function namedInBrokenFiles(parsed: readonly ParsedFile<unknown>[]): (name: string) => boolean {
  const broken = parsed.filter(isBroken);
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

/** While a config does not load, Deck goes on hiding what the last good one hid. What the new one adds counts too. */
function hidingWhileBroken(lastGood: HidingRules | null, written: HidingRules | null): HidingRules | null {
  if (!lastGood || !written) return lastGood ?? written;
  return {
    hiddenRepos: [...lastGood.hiddenRepos, ...written.hiddenRepos],
    tenantRules: [...written.tenantRules, ...lastGood.tenantRules],
  };
}

interface ModelSources {
  readonly inputs: TreeInputs;
  readonly listing: Listing;
  readonly parsed: ParsedFiles;
  readonly lastGoodHiding?: HidingRules | null;
}

export async function buildModel(
  { inputs, listing, parsed, lastGoodHiding = null }: ModelSources,
  yieldToEventLoop: YieldToEventLoop,
): Promise<CheckModel> {
  const parsedConfig = [...parsed.main, ...parsed.supplemental];
  const parsedJobs = [...parsed.main.filter(({ value }) => value === null), ...parsed.jobs];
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
  // Without the lease types, a job's pool would be a guess.
  const claimsOf = leaseTypes
    ? claimFinder(pairing, leaseTypes, stepResolver(valuesOf(parsed.registry)))
    : () => [];
  const [main] = parsed.main;
  const { merged } = listing;
  const errors = errorsOf(listing, parsed);
  const { queues, duplicates } = uniteQueues(configFiles.flatMap((file) => file.queues));
  const configLoads =
    duplicates.length === 0 && !errors.some(({ role }) => role === 'main' || role === 'supplemental');
  const written = merged ?? main?.value?.hiding ?? null;
  const hiding = configLoads ? written : hidingWhileBroken(lastGoodHiding, written);
  return {
    inputs,
    mainPath: main?.path ?? null,
    configLoads,
    hiding,
    errors,
    globalLimit: merged?.maxConcurrency ?? main?.value?.globalLimit ?? null,
    queues: merged?.queues ?? queues,
    duplicates,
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
    claimsOf,
    poolSizes: sizes ?? new Map(),
    jobSettings: merged ?? main?.value?.jobSettings ?? DEFAULT_SETTINGS,
    ...(sizes ? await poolUsageOf(jobs, claimsOf, sizes, yieldToEventLoop) : { pools: [], unmetClaims: [] }),
    subjects: indexSubjects({
      hiding,
      mainPath: main?.path,
      suffix: inputs.supplementalSuffix,
      parsed,
      jobs,
      tests,
    }),
    namedInBrokenFile: {
      config: namedInBrokenFiles(parsedConfig),
      jobs: namedInBrokenFiles(parsedJobs),
      tests: namedInBrokenFiles(parsed.tests),
    },
    hasBrokenFile: { config: parsedConfig.some(isBroken), jobs: parsedJobs.some(isBroken) },
  };
}
