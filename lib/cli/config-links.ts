import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { CheckInputs } from '@/lib/check/inputs';
import type { Place } from '@/lib/domain/prow-config';
import { suffixOf } from './config-inputs';
import type { Flags } from './flags';

/** Gives the URL of a line of the config, or null without `--config-url`. */
type ConfigLinker = (place: Place) => string | null;

const isWithin = (folder: string, path: string): boolean => relative(folder, path).split(sep)[0] !== '..';

function nearestFolder(start: string, wanted: (folder: string) => boolean): string | null {
  if (wanted(start)) return start;
  return dirname(start) === start ? null : nearestFolder(dirname(start), wanted);
}

const checkoutOf = (folder: string): string | null =>
  nearestFolder(folder, (candidate) => existsSync(join(candidate, '.git')));

/** The folder that `--config-url` stands for: the release repo, else the checkout, else what holds the config. */
function rootOf({ releaseRepo, jobConfigPath }: Flags, inputs: CheckInputs | null): string {
  if (releaseRepo) return resolve(releaseRepo);
  if (!inputs) return checkoutOf(resolve(jobConfigPath ?? '.')) ?? resolve('.');
  const { configPath, supplementalDirs, baseDir = '.' } = inputs;
  const home = dirname(resolve(baseDir, configPath));
  const checkout = checkoutOf(home);
  if (checkout) return checkout;
  if (resolve(configPath) !== configPath && isWithin(resolve(baseDir), home)) return resolve(baseDir);
  return (
    nearestFolder(home, (folder) => supplementalDirs.every((dir) => isWithin(folder, resolve(dir)))) ?? home
  );
}

export function configLinker(flags: Flags, inputs: CheckInputs | null): ConfigLinker {
  if (!flags.configUrl) return () => null;
  const base = flags.configUrl.replace(/[?#].*/, '').replace(/\/+$/, '');
  const root = rootOf(flags, inputs);
  const namedByFlags = [
    inputs?.configPath,
    flags.jobConfigPath,
    flags.boskosConfig,
    flags.clusterProfilesConfig,
  ];
  return ({ file, line }) => {
    const isKey = !file.includes('/') && !namedByFlags.includes(file);
    const path = isKey ? file : relative(root, resolve(inputs?.baseDir ?? '.', file));
    const segments = path.split(sep);
    // A path that was flattened into a ConfigMap's key cannot be split back, so the link stops at the repository.
    if (segments[0] === '..' || file.endsWith(`-${suffixOf(flags)}`)) return base;
    return `${base}/${segments.map(encodeURIComponent).join('/')}#L${line}`;
  };
}

/** Hosts differ in how they link to a file, but GitHub, GitLab and Gitea all link to a commit alike. */
export function commitLinker({ configUrl }: Flags): (commit: string) => string | null {
  const repository = /^(https?:\/\/[^/?#]+\/[^?#]+?)(\/-)?\/(blob|tree|src)(\/|$)/.exec(configUrl ?? '')?.[1];
  const bare = /^https?:\/\/[^/?#]+\/[^/?#]+\/[^/?#]+(?=\/?$)/.exec(configUrl ?? '')?.[0];
  const base = repository ?? bare;
  return (commit) => (base ? `${base}/commit/${encodeURIComponent(commit)}` : null);
}
