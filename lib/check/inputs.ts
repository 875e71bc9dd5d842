import type { ConfigMapFiles, ConfigPaths } from '@/lib/config/load';
import type { Place, ProwConfig } from '@/lib/domain/prow-config';
import type { Schedule } from '@/lib/domain/schedule';
import type { JobSettings } from './read/files';

/** What a job's definition says about the traffic that it brings to a queue. */
export interface MemberSettings {
  readonly name: string;
  readonly schedule: Schedule | null;
  readonly maxConcurrency: number;
}

/** What is live now, to compare a change with. */
export interface Deployed {
  readonly queues: ProwConfig['queues'];
  /** Each queue's job definitions. Null if the deployed jobs are unknown. */
  readonly members: ReadonlyMap<string, readonly MemberSettings[]> | null;
  /** The schedule of every periodic, in a queue or not. */
  readonly schedules: ReadonlyMap<string, Schedule | null>;
  readonly jobSettings: JobSettings;
  /** For a checkout: how many of its files do not load. */
  readonly brokenFiles?: number;
  /** For a checkout: whether a queue or job may be deployed already, in a file that does not load. */
  readonly mayHave?: (kind: 'config' | 'jobs', name: string, place?: Place | null) => boolean;
}

/** What the check reads besides Prow's config. */
export interface TreeInputs extends Pick<ConfigPaths, 'baseDir' | 'supplementalSuffix'> {
  readonly jobConfigPath?: string;
  readonly ciOperatorConfigDir?: string;
  readonly stepRegistryDir?: string;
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
