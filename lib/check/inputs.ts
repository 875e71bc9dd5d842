import type { ConfigMapFiles, ConfigPaths } from '@/lib/config/load';
import type { ProwConfig } from '@/lib/domain/prow-config';

/** What is live now, to compare a change with. */
export interface Deployed {
  readonly queues: ProwConfig['queues'];
  /** The names of each queue's jobs. Null if the deployed jobs are unknown. */
  readonly members: ReadonlyMap<string, ReadonlySet<string>> | null;
}

/** What the check reads besides Prow's config. */
export interface TreeInputs extends Pick<ConfigPaths, 'baseDir' | 'supplementalSuffix'> {
  readonly jobConfigPath?: string;
  readonly ciOperatorConfigDir?: string;
  readonly boskosConfig?: string;
  readonly clusterProfilesConfig?: string;
  /** True for the openshift/release layout, where a queue belongs in its owner's file. */
  readonly releaseLayout?: boolean;
  readonly deployed?: Deployed;
}

/** The inputs when Prow's config is on disk too. */
export interface CheckInputs extends TreeInputs, ConfigPaths {}

/** A config that is not on disk: the keys of a ConfigMap, or what Deck has merged. */
export type RemoteConfig = ConfigMapFiles | { readonly merged: ProwConfig };

export interface RemoteInputs extends TreeInputs {
  readonly remote: RemoteConfig;
}
