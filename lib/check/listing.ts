import { basename } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { ConfigError, collectError } from '@/lib/config/config-error';
import { type DiskFile, type Location, fileAt, locate, walk } from '@/lib/config/disk';
import type { CheckInputs } from './inputs';
import type { YieldToEventLoop } from './yielding';
import { prowignoreOf } from './prowignore';
import { RELEASE_CONFIG } from './release-repo';

/** Every file that a check reads, by its part. */
export interface Listing {
  readonly files: Readonly<Record<FileRole, readonly DiskFile[]>>;
  /** Trouble with a tree as a whole, such as a folder that cannot be listed. */
  readonly errors: Readonly<Partial<Record<FileRole, readonly ConfigError[]>>>;
}

export type FileRole =
  'main' | 'supplemental' | 'misnamed' | 'jobs' | 'tests' | 'prowgen' | 'boskos' | 'profiles';

const isYaml = ({ path }: Location): boolean => /\.ya?ml$/.test(path);

/** Such as `_prowconfig.yml` or `prowconfig.yaml`, which Prow passes over without a word. */
const nearlyEndsWith = (path: string, suffix: string): boolean =>
  [-1, 0, 1].some((extra) => distance(path.slice(-suffix.length - extra).toLowerCase(), suffix) <= 1);

const isPluginConfig = ({ path }: Location): boolean => /plugin(s|config)\.ya?ml$/.test(path);

function repeatedBaseNames(files: readonly Location[]): ConfigError[] {
  const firstPaths = new Map<string, string>();
  return files.flatMap(({ path }) => {
    const first = firstPaths.get(basename(path));
    if (first)
      return [new ConfigError(path, 1, `duplicated basename is not allowed: ${first} has the same`, [first])];
    firstPaths.set(basename(path), path);
    return [];
  });
}

/** Throws an InputError if a path that a flag names is missing. */
export async function listInputs(inputs: CheckInputs, yieldToEventLoop: YieldToEventLoop): Promise<Listing> {
  const jobErrors: ConfigError[] = [];
  const configErrors: ConfigError[] = [];
  const testErrors: ConfigError[] = [];
  const single = (path?: string): DiskFile[] => (path ? [fileAt(locate(path, inputs.baseDir))] : []);

  async function under(roots: readonly (string | undefined)[], errors: ConfigError[]): Promise<Location[]> {
    const found: Location[] = [];
    for (const root of roots) {
      for (const file of root ? walk(locate(root, inputs.baseDir), errors) : []) {
        found.push(file);
        await yieldToEventLoop();
      }
    }
    return found;
  }

  async function pick(
    locations: readonly Location[],
    wanted: (file: Location) => boolean,
    errors: ConfigError[],
  ): Promise<DiskFile[]> {
    const files: DiskFile[] = [];
    for (const location of locations) {
      if (wanted(location)) collectError(errors, 0, () => files.push(fileAt(location)));
      await yieldToEventLoop();
    }
    return files;
  }

  const { jobConfigPath, supplementalSuffix: suffix } = inputs;
  const main = single(inputs.configPath);
  const configTree = await under(inputs.supplementalDirs, configErrors);
  const testTree = await under([inputs.ciOperatorConfigDir], testErrors);
  const jobTree = await under([jobConfigPath], jobErrors);
  const ignored = prowignoreOf(jobTree, jobErrors);
  const isJobFile = (file: Location): boolean =>
    file.path === jobConfigPath || (isYaml(file) && !ignored(file));
  // In another layout, any other YAML may be the main config of a second Prow.
  const isBystander = (file: Location): boolean =>
    inputs.releaseLayout ? isYaml(file) && !file.absolute.endsWith(RELEASE_CONFIG) : isPluginConfig(file);
  const isMisnamed = (file: Location): boolean =>
    file.absolute !== main[0]?.absolute &&
    !file.path.endsWith(suffix) &&
    (isBystander(file) || nearlyEndsWith(file.path, suffix));
  const files = {
    main,
    boskos: single(inputs.boskosConfig),
    profiles: single(inputs.clusterProfilesConfig),
    supplemental: await pick(configTree, ({ path }) => path.endsWith(suffix), configErrors),
    misnamed: await pick(configTree, isMisnamed, []),
    jobs: await pick(jobTree, isJobFile, jobErrors),
    tests: await pick(testTree, isYaml, testErrors),
    prowgen: await pick(testTree, ({ path }) => basename(path) === '.config.prowgen', testErrors),
  };
  const jobs = [...jobErrors, ...repeatedBaseNames(files.jobs)];
  return { files, errors: { supplemental: configErrors, jobs, tests: testErrors } };
}

export function sameListing(a: Listing, b: Listing): boolean {
  const errorsOf = ({ errors }: Listing): string => Object.values(errors).join();
  const sameFiles = (role: FileRole): boolean =>
    a.files[role].length === b.files[role].length &&
    a.files[role].every(({ path, version }, index) => {
      const other = b.files[role][index];
      return other?.path === path && other.version === version;
    });
  return errorsOf(a) === errorsOf(b) && (Object.keys(a.files) as FileRole[]).every(sameFiles);
}
