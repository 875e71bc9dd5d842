import { join } from 'node:path';
import type { CheckInputs } from '@/lib/check/inputs';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import { watchConfig } from '@/lib/config/watch';
import { lazy } from '@/lib/domain/collections';
import type { ConfigFeed } from '@/lib/domain/feed';
import { InputError } from '@/lib/domain/input-error';
import type { JobSource } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { configInputs, suffixOf } from './config-inputs';
import type { Flags } from './flags';
import { withHeadStart } from './head-start';

// Each source is imported only when chosen: the Kubernetes client alone costs 75 MB and half a second.

export interface Chosen {
  readonly source: JobSource;
  readonly config: ConfigFeed;
  /** Null if the config does not come from files. */
  readonly inputs: CheckInputs | null;
  /** The Deck that the jobs come from. */
  readonly deckUrl?: string;
}

function refuseConflicts(flags: Flags, inputs: CheckInputs | null): void {
  const clusterFlag = flags.kubeconfig ? '--kubeconfig' : flags.context && '--context';
  const sources = [
    flags.demo && '--demo',
    flags.prowjobs && '--prowjobs',
    flags.fromDeck && '--from-deck',
    // With --config-map, the cluster may be there for the config alone.
    !flags.configMap && clusterFlag,
  ].filter(Boolean);
  const problems = [
    sources.length > 1 && `${sources.join(' and ')} each say where ProwJobs come from. Give one.`,
    flags.demo &&
      (inputs || flags.configMap) &&
      '--demo has a config of its own. Leave out the config flags.',
    inputs && flags.configMap && '--config-map replaces the config files. Give one or the other.',
    flags.namespace &&
      !flags.configMap &&
      "--namespace says where --config-map lives. ProwJobs are read from the config's prowjob_namespace.",
    flags.deckTokenFile && !flags.fromDeck && '--deck-token-file needs --from-deck.',
    (flags.prowjobs || clusterFlag) &&
      !(inputs || flags.configMap) &&
      `${flags.prowjobs ? '--prowjobs' : clusterFlag} needs Prow's config, which holds the capacities. ` +
        'Add --config-path, --release-repo or --config-map.',
  ];
  const problem = problems.find(Boolean);
  if (problem) throw new InputError(problem);
}

/** Starts a config feed and waits for its first config, as bad config stops start-up. */
async function loaded(feed: ConfigFeed): Promise<ConfigFeed> {
  const started = await withHeadStart(feed, ({ config, error }) => Boolean(config ?? error));
  const { config, error } = started.read();
  if (!config) throw new InputError(String(error));
  return started;
}

const firstConfig = (feed: ConfigFeed): ProwConfig => feed.read().config as ProwConfig;

async function demoFeeds(): Promise<Chosen> {
  const inputs = releaseRepoInputs('.', join(import.meta.dirname, 'demo'));
  const config = watchConfig(inputs);
  const { demoSource } = await import('@/lib/sources/demo');
  return { source: demoSource(firstConfig(config)), config, inputs };
}

export async function chooseFeeds(flags: Flags): Promise<Chosen> {
  const inputs = configInputs(flags);
  refuseConflicts(flags, inputs);
  const cluster = lazy(async () => {
    const kubernetes = await import('@/lib/sources/cluster');
    return {
      ...kubernetes,
      connection: kubernetes.connect({ kubeconfig: flags.kubeconfig, context: flags.context }),
    };
  });

  let config = inputs && watchConfig(inputs);
  if (flags.configMap) {
    const { configMapFeed, connection } = await cluster();
    const namespace = flags.namespace ?? connection.defaultNamespace;
    config = await loaded(
      configMapFeed(connection, { name: flags.configMap, namespace, supplementalSuffix: suffixOf(flags) }),
    );
  }
  if (flags.fromDeck) {
    const { deckFeeds } = await import('@/lib/sources/deck');
    const { deckAddress } = await import('@/lib/sources/deck/address');
    const deck = deckFeeds({ url: flags.fromDeck, tokenFile: flags.deckTokenFile });
    return {
      source: deck.source,
      config: config ?? deck.config,
      inputs,
      deckUrl: deckAddress(flags.fromDeck).base,
    };
  }
  if (!config) return demoFeeds();
  if (flags.prowjobs) {
    const { fileSource } = await import('@/lib/sources/file');
    return { source: await fileSource(flags.prowjobs), config, inputs };
  }
  const { clusterSource, connection } = await cluster();
  return { source: clusterSource(connection, firstConfig(config).namespace), config, inputs };
}
