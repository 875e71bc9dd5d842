import type { CheckInputs } from '@/lib/check/inputs';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import type { CheckState } from '@/lib/check/report';
import { findingsOfConfig, watchCheck } from '@/lib/check/watch';
import { watchConfig } from '@/lib/config/watch';
import { lazy, oncePer } from '@/lib/domain/collections';
import type { ConfigFeed, Feed } from '@/lib/domain/feed';
import { InputError } from '@/lib/domain/input-error';
import type { JobSource } from '@/lib/domain/job-source';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { configInputs, suffixOf } from './config-inputs';
import { type ConfigLinker, configLinker } from './config-links';
import type { Flags } from './flags';
import { DEMO_DIR } from './package-paths';
import { startEarly } from './start-early';

// Each source is imported only when chosen: the Kubernetes client alone costs 75 MB and half a second.

/** A small job tree is read by the time the server listens. A large one is not waited for. */
const FIRST_REPORT_WAIT_MS = 500;

export interface OpenedFeeds {
  readonly source: JobSource;
  readonly config: ConfigFeed;
  readonly check: Feed<CheckState>;
  /** `--deck-url`, or else the Deck that the jobs come from. */
  readonly deckUrl: string | null;
  readonly linkToConfig: ConfigLinker;
}

interface Chosen {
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
  const started = await startEarly(feed, ({ config, error }) => Boolean(config ?? error));
  const { config, error } = started.read();
  if (!config) throw new InputError(String(error?.message));
  return started;
}

const firstConfig = (feed: ConfigFeed): ProwConfig => feed.read().config as ProwConfig;

async function demoFeeds(): Promise<Chosen> {
  const inputs = releaseRepoInputs('.', DEMO_DIR);
  const config = watchConfig(inputs);
  const { demoSource } = await import('@/lib/sources/demo');
  return { source: demoSource(firstConfig(config)), config, inputs };
}

async function chooseFeeds(flags: Flags): Promise<Chosen> {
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

async function openCheck({ inputs, config }: Chosen): Promise<Feed<CheckState>> {
  if (inputs) {
    const hasTrees = Boolean(inputs.jobConfigPath ?? inputs.ciOperatorConfigDir);
    const hasResult = ({ report, error }: CheckState): boolean => Boolean(report ?? error);
    return startEarly(watchCheck(inputs), hasResult, hasTrees ? FIRST_REPORT_WAIT_MS : undefined);
  }
  const stateOf = oncePer((loaded: ProwConfig): CheckState => ({
    report: findingsOfConfig(loaded),
    error: null,
  }));
  const read = (): CheckState => {
    const loaded = config.read().config;
    return loaded ? stateOf(loaded) : { report: null, error: null };
  };
  return { start: () => {}, stop: () => {}, read };
}

/** Opens what the flags name. The caller starts and stops all three feeds. Throws an InputError. */
export async function openFeeds(flags: Flags): Promise<OpenedFeeds> {
  const chosen = await chooseFeeds(flags);
  return {
    source: chosen.source,
    config: chosen.config,
    check: await openCheck(chosen),
    deckUrl: flags.deckUrl ?? chosen.deckUrl ?? null,
    linkToConfig: configLinker(flags, chosen.inputs),
  };
}
