import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { ConfigError, collectError } from '@/lib/config/config-error';
import { type DiskFile, type Location, fileAt, locate, walk } from '@/lib/config/disk';
import { FileCache } from '@/lib/config/file-cache';
import type { InputFile, MemoryFile } from '@/lib/config/input-file';
import { supplementalKeys } from '@/lib/config/load';
import { filesInManifest } from '@/lib/config/manifest';
import { MAIN_CONFIG_KEY } from '@/lib/config/parts';
import type { ProwConfig } from '@/lib/domain/prow-config';
import type { CheckInputs, RemoteInputs, TreeInputs } from './inputs';
import { prowignoreOf } from './prowignore';
import { jobFilesInManifest } from './read/job-manifest';
import { isRegistryFile } from './read/steps';
import { RELEASE_CONFIG } from './release-repo';
import type { YieldToEventLoop } from './yielding';

export type FileRole =
  'main' | 'supplemental' | 'misnamed' | 'jobs' | 'tests' | 'prowgen' | 'registry' | 'boskos' | 'profiles';

/** Every file that a check reads, by its role. */
export interface Listing {
  readonly files: Readonly<Record<FileRole, readonly InputFile[]>>;
  /** Deck's config, which takes the place of the main and supplemental files. */
  readonly merged: ProwConfig | null;
  /** Trouble with a tree as a whole, such as a folder that cannot be listed. */
  readonly errors: Readonly<Partial<Record<FileRole, readonly ConfigError[]>>>;
}

type ConfigListing = Pick<Listing['files'], 'main' | 'supplemental' | 'misnamed'>;

const isYaml = ({ path }: { path: string }): boolean => /\.ya?ml$/.test(path);

/** Whether a file beside the supplemental ones may hold capacities that Prow passes over without a word. */
function isMisnamed(path: string, { supplementalSuffix: suffix, releaseLayout }: TreeInputs): boolean {
  if (path.endsWith(suffix)) return false;
  const nearlyHasSuffix = [-1, 0, 1].some(
    (extra) => distance(path.slice(-suffix.length - extra).toLowerCase(), suffix) <= 1,
  );
  if (nearlyHasSuffix) return true;
  // In another layout, any other YAML may be the main config of a second Prow.
  return releaseLayout
    ? isYaml({ path }) && !path.endsWith(RELEASE_CONFIG)
    : /plugin(s|config)\.ya?ml$/.test(path);
}

/** A folder stands for boskos's mounted ConfigMap, which is empty in a Prow that has no boskos. */
function boskosFile({ boskosConfig: path, baseDir = '.' }: TreeInputs): string | undefined {
  if (!path || !existsSync(resolve(baseDir, path)) || !statSync(resolve(baseDir, path)).isDirectory())
    return path;
  return existsSync(resolve(baseDir, path, 'config')) ? join(path, 'config') : undefined;
}

function repeatedBaseNames(files: readonly InputFile[]): ConfigError[] {
  const firstPaths = new Map<string, string>();
  return files.flatMap(({ path }) => {
    const first = firstPaths.get(basename(path));
    if (first)
      return [new ConfigError(path, 1, `duplicated basename is not allowed: ${first} has the same`, [first])];
    firstPaths.set(basename(path), path);
    return [];
  });
}

function listKeys(main: InputFile, keys: readonly MemoryFile[], inputs: TreeInputs): ConfigListing {
  return {
    main: [main],
    supplemental: supplementalKeys(keys, inputs.supplementalSuffix),
    misnamed: keys.filter(({ path }) => !MAIN_CONFIG_KEY.names.includes(path) && isMisnamed(path, inputs)),
  };
}

/** Lists the inputs as often as it is asked, and opens a manifest again only when it has changed. */
export class InputLister {
  private readonly configManifest = new FileCache(filesInManifest);
  private readonly jobManifest = new FileCache(jobFilesInManifest);

  constructor(private readonly yieldToEventLoop: YieldToEventLoop) {}

  /** Throws an InputError if a path that a flag names is missing, or the job path is another kind of file. */
  async list(inputs: CheckInputs | RemoteInputs): Promise<Listing> {
    const errors = { supplemental: [], jobs: [] as ConfigError[], tests: [], registry: [] };
    const single = (path?: string): DiskFile[] => (path ? [fileAt(locate(path, inputs.baseDir))] : []);
    const config = await this.listConfig(inputs, errors.supplemental);
    const testTree = await this.walk([inputs.ciOperatorConfigDir], inputs, errors.tests);
    const registryTree = await this.walk([inputs.stepRegistryDir], inputs, errors.registry);
    const files = {
      ...config,
      boskos: single(boskosFile(inputs)),
      profiles: single(inputs.clusterProfilesConfig),
      jobs: await this.listJobs(inputs, errors.jobs),
      tests: await this.pick(testTree, isYaml, errors.tests),
      prowgen: await this.pick(testTree, ({ path }) => basename(path) === '.config.prowgen', errors.tests),
      registry: await this.pick(registryTree, isRegistryFile, errors.registry),
    };
    return {
      files,
      merged: 'remote' in inputs && 'merged' in inputs.remote ? inputs.remote.merged : null,
      errors: { ...errors, jobs: [...errors.jobs, ...repeatedBaseNames(files.jobs)] },
    };
  }

  private async listConfig(
    inputs: CheckInputs | RemoteInputs,
    errors: ConfigError[],
  ): Promise<ConfigListing> {
    if ('remote' in inputs) {
      const { remote } = inputs;
      return 'merged' in remote
        ? { main: [], supplemental: [], misnamed: [] }
        : listKeys(remote.main, remote.others, inputs);
    }
    const main = fileAt(locate(inputs.configPath, inputs.baseDir));
    const ofKeys = listKeys(main, collectError([], null, () => this.configManifest.get(main)) ?? [], inputs);
    const tree = await this.walk(inputs.supplementalDirs, inputs, errors);
    const supplemental = await this.pick(
      tree,
      ({ path }) => path.endsWith(inputs.supplementalSuffix),
      errors,
    );
    const misnamed = await this.pick(
      tree,
      ({ absolute }) => absolute !== main.absolute && isMisnamed(absolute, inputs),
      [],
    );
    return {
      main: [main],
      supplemental: [...ofKeys.supplemental, ...supplemental],
      misnamed: [...ofKeys.misnamed, ...misnamed],
    };
  }

  private async listJobs(inputs: TreeInputs, errors: ConfigError[]): Promise<InputFile[]> {
    const tree = await this.walk([inputs.jobConfigPath], inputs, errors);
    const [first] = tree;
    if (first && first.path === inputs.jobConfigPath) {
      const file = fileAt(first);
      return this.jobManifest.get(file) ?? [file];
    }
    const isIgnored = prowignoreOf(tree, errors);
    return this.pick(tree, (file) => isYaml(file) && !isIgnored(file), errors);
  }

  private async walk(
    roots: readonly (string | undefined)[],
    { baseDir }: TreeInputs,
    errors: ConfigError[],
  ): Promise<Location[]> {
    const found: Location[] = [];
    for (const root of roots) {
      for (const file of root ? walk(locate(root, baseDir), errors) : []) {
        found.push(file);
        await this.yieldToEventLoop();
      }
    }
    return found;
  }

  private async pick(
    locations: readonly Location[],
    wanted: (file: Location) => boolean,
    errors: ConfigError[],
  ): Promise<DiskFile[]> {
    const files: DiskFile[] = [];
    for (const location of locations) {
      if (wanted(location)) collectError(errors, 0, () => files.push(fileAt(location)));
      await this.yieldToEventLoop();
    }
    return files;
  }
}

export function sameListing(a: Listing, b: Listing): boolean {
  const errorsOf = ({ errors }: Listing): string => Object.values(errors).join();
  const sameFiles = (role: FileRole): boolean =>
    a.files[role].length === b.files[role].length &&
    a.files[role].every(({ path, version }, index) => {
      const other = b.files[role][index];
      return other?.path === path && other.version === version;
    });
  return (
    a.merged === b.merged &&
    errorsOf(a) === errorsOf(b) &&
    (Object.keys(a.files) as FileRole[]).every(sameFiles)
  );
}
