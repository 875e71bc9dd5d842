import type { CheckInputs, TreeInputs } from '@/lib/check/inputs';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import { DEFAULT_SUPPLEMENTAL_SUFFIX } from '@/lib/config/load';
import { InputError } from '@/lib/domain/input-error';
import type { Flags } from './flags';
import type { PlanFlags } from './plan-flags';

export const suffixOf = (flags: Flags): string =>
  flags.supplementalProwConfigsFilenameSuffix ?? DEFAULT_SUPPLEMENTAL_SUFFIX;

const layoutOf = ({ releaseRepo }: Flags): CheckInputs | undefined =>
  releaseRepo === undefined ? undefined : releaseRepoInputs(releaseRepo);

/** What the flags name besides Prow's config. A flag overrides `--release-repo`'s path. */
export function treeInputs(flags: PlanFlags): TreeInputs {
  const layout = layoutOf(flags);
  return {
    supplementalSuffix: suffixOf(flags),
    releaseLayout: layout?.releaseLayout,
    jobConfigPath: flags.jobConfigPath ?? layout?.jobConfigPath,
    ciOperatorConfigDir: flags.ciOperatorConfigDir ?? layout?.ciOperatorConfigDir,
    stepRegistryDir: flags.stepRegistryDir ?? layout?.stepRegistryDir,
    boskosConfig: flags.boskosConfig ?? layout?.boskosConfig,
    clusterProfilesConfig: flags.clusterProfilesConfig ?? layout?.clusterProfilesConfig,
  };
}

export const hasTrees = (inputs: TreeInputs): boolean =>
  Boolean(
    inputs.jobConfigPath ??
    inputs.ciOperatorConfigDir ??
    inputs.stepRegistryDir ??
    inputs.boskosConfig ??
    inputs.clusterProfilesConfig,
  );

/** The inputs if Prow's config is on disk, else null. Beside `--config-map`, `--release-repo` gives only the trees. */
export function configInputs(flags: Flags): CheckInputs | null {
  const layout = flags.configMap ? undefined : layoutOf(flags);
  const configPath = flags.configPath ?? layout?.configPath;
  const supplementalDirs = flags.supplementalProwConfigDir ?? layout?.supplementalDirs ?? [];
  const trees = treeInputs(flags);
  if (configPath !== undefined) return { ...trees, configPath, supplementalDirs };
  const hasRemoteConfig = Boolean(flags.configMap ?? flags.fromDeck);
  if (hasRemoteConfig && supplementalDirs.length > 0) {
    throw new InputError(
      `--supplemental-prow-config-dir needs --config-path. ${flags.configMap ? '--config-map' : '--from-deck'} already includes the supplemental files.`,
    );
  }
  if (!hasRemoteConfig && (supplementalDirs.length > 0 || hasTrees(trees))) {
    throw new InputError('--config-path is missing. The other config files only add to the main one.');
  }
  return null;
}
