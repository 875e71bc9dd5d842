import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DEFAULT_SUPPLEMENTAL_SUFFIX } from '@/lib/config/load';
import type { CheckInputs } from './inputs';

const PROW_CONFIG = 'core-services/prow/02_config';
export const RELEASE_CONFIG = join(PROW_CONFIG, '_config.yaml');

/** The inputs of a checkout in the openshift/release layout, less the optional ones that it lacks. */
export function releaseRepoInputs(dir: string, baseDir?: string): CheckInputs {
  const optional = (path: string): string | undefined =>
    existsSync(resolve(baseDir ?? '.', dir, path)) ? join(dir, path) : undefined;
  return {
    baseDir,
    configPath: join(dir, RELEASE_CONFIG),
    supplementalDirs: [join(dir, PROW_CONFIG)],
    supplementalSuffix: DEFAULT_SUPPLEMENTAL_SUFFIX,
    jobConfigPath: optional('ci-operator/jobs'),
    ciOperatorConfigDir: optional('ci-operator/config'),
    stepRegistryDir: optional('ci-operator/step-registry'),
    boskosConfig: optional(`${PROW_CONFIG}/_boskos.yaml`),
    clusterProfilesConfig: optional(
      'ci-operator/step-registry/cluster-profiles/cluster-profiles-config.yaml',
    ),
    releaseLayout: true,
  };
}
