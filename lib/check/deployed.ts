import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { InputError } from '@/lib/domain/input-error';
import { settingsOf } from './changes';
import type { CheckInputs, Deployed } from './inputs';
import type { OnProgress } from './read/all';
import { RELEASE_CONFIG } from './release-repo';
import { readModel } from './run';

const isGitRoot = (folder: string): boolean => existsSync(join(folder, '.git'));

/** Whether the checkout that holds `tail` starts in a folder below `root`, going by Git or the working folder. */
function startsBelow(root: string, tail: readonly string[], workingDir: string): boolean {
  const between = tail.slice(0, -1).map((_, at) => join(root, ...tail.slice(0, at + 1)));
  return between.some(isGitRoot) || (between.includes(workingDir) && !isGitRoot(root));
}

/** Finds the root of the checkout under check: what is left of the config's path without its longest tail that `checkout` also has. */
function findOwnRoot(checkout: string, { baseDir = '.', configPath, releaseLayout }: CheckInputs): string {
  const [config, other] = [resolve(baseDir, configPath), resolve(baseDir, checkout)];
  const segments = config.split(sep);
  const known = releaseLayout && config.endsWith(sep + RELEASE_CONFIG) ? RELEASE_CONFIG : null;
  const depth = segments.findIndex((_, at) => {
    const tail = segments.slice(at).join(sep);
    return at > 0 && tail === (known ?? tail) && existsSync(join(other, tail));
  });
  if (depth < 0) {
    throw new InputError(
      `--deployed ${checkout}: neither an http(s) URL of a Deck nor a checkout that holds ${known ?? configPath}`,
    );
  }
  const root = segments.slice(0, depth).join(sep) || sep;
  const isSelf = existsSync(root) && realpathSync(root) === realpathSync(other);
  if (!known && isSelf && startsBelow(root, segments.slice(depth), resolve(baseDir))) {
    throw new InputError(
      `--deployed ${checkout}: it is a folder above the files under check, which would be compared with themselves. Name a checkout of the base branch`,
    );
  }
  return root;
}

/** The same inputs in another checkout, to which `moved` takes each path. */
function inCheckout(inputs: CheckInputs, moved: (path: string) => string): CheckInputs {
  const absolute = (path: string): string => resolve(inputs.baseDir ?? '.', path);
  // The change under review may be the one that adds a folder.
  const existing = (paths: readonly (string | undefined)[]): string[] =>
    paths.flatMap((path) => (path && existsSync(absolute(moved(path))) ? [moved(path)] : []));
  return {
    baseDir: inputs.baseDir,
    configPath: moved(inputs.configPath),
    supplementalDirs: existing(inputs.supplementalDirs),
    supplementalSuffix: inputs.supplementalSuffix,
    jobConfigPath: existing([inputs.jobConfigPath])[0],
  };
}

/** Reads what is deployed from a checkout of the base branch. Its faults are ignored, since the change may fix them. */
export async function deployedFromCheckout(
  inputs: CheckInputs,
  checkout: string,
  onProgress?: OnProgress,
): Promise<Deployed> {
  const root = findOwnRoot(checkout, inputs);
  const moved = (path: string): string =>
    join(checkout, relative(root, resolve(inputs.baseDir ?? '.', path)));
  const model = await readModel(inCheckout(inputs, moved), onProgress);
  const { queues, members, jobs, jobSettings, errors, namedInBrokenFile } = model;
  const broken = new Set(errors.map(({ error }) => error.file));
  const settings = [...members].map(([queue, jobs]) => [queue, jobs.map(settingsOf)] as const);
  const schedules = jobs.flatMap(({ name, timing }) => (timing ? [[name, timing.schedule] as const] : []));
  return {
    queues,
    jobSettings,
    members: new Map(settings),
    schedules: new Map(schedules),
    brokenFiles: broken.size,
    // A file that was cut short no longer has the name, so the same file on this side counts too.
    mayHave: (kind, name, place) =>
      namedInBrokenFile[kind](name) || (!!place && broken.has(moved(place.file))),
  };
}
