import type { CheckInputs, RemoteConfig } from '@/lib/check/inputs';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import type { CheckState } from '@/lib/check/report';
import { findingsOfConfig } from '@/lib/check/run';
import { watchCheck } from '@/lib/check/watch';
import { watchConfig } from '@/lib/config/watch';
import { lazy, oncePer } from '@/lib/domain/collections';
import type { ConfigFeed, Feed } from '@/lib/domain/feed';
import { InputError } from '@/lib/domain/input-error';
import type { JobSource } from '@/lib/domain/job-source';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { configInputs, hasTrees, suffixOf, treeInputs } from './config-inputs';
import { deferredSource } from './deferred-source';
import type { Flags } from './flags';
import { type LiveOrigins, openLiveFeeds } from './live-feeds';
import { DEMO_DIR } from './package-paths';
import { startEarly } from './start-early';

// Each source is imported only when chosen, so that a command loads no more than it needs.

/** A small job tree is read by the time the server listens. A large one is not waited for. */
const FIRST_REPORT_WAIT_MS = 500;

export interface OpenedFeeds {
  readonly source: JobSource;
  readonly config: ConfigFeed;
  readonly check: Feed<CheckState>;
  readonly live?: LiveFeeds;
  /** `--deck-url`, or else the Deck that the jobs come from. */
  readonly deckUrl: string | null;
  /** Null if the config does not come from files. */
  readonly inputs: CheckInputs | null;
}

/** Where the jobs and the config come from. */
interface Origins extends LiveOrigins {
  readonly source: JobSource;
  /** Null if the config does not come from files. */
  readonly inputs: CheckInputs | null;
  /** Gives the keys of `--config-map`. */
  readonly readKeys?: () => RemoteConfig | null;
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

/** The same feed, which also calls `react` at each change. */
function withReaction(feed: ConfigFeed, react: () => void): ConfigFeed {
  const start = (onChange: () => void): void =>
    feed.start(() => {
      react();
      onChange();
    });
  return { ...feed, start };
}

function fileOrigins(inputs: CheckInputs): Omit<Origins, 'source'> {
  return { config: watchConfig(inputs), inputs };
}

async function demoOrigins(): Promise<Origins> {
  const files = fileOrigins(releaseRepoInputs('.', DEMO_DIR));
  const { demoSource } = await import('@/lib/sources/demo');
  const { withLiveFeeds } = await import('@/lib/sources/demo/live-feeds');
  const source = demoSource(files.config.read().config as ProwConfig);
  return { ...files, ...withLiveFeeds(source, files.config) };
}

async function chooseOrigins(flags: Flags): Promise<Origins> {
  const inputs = configInputs(flags);
  refuseConflicts(flags, inputs);
  const cluster = lazy(async () => {
    const kubernetes = await import('@/lib/sources/cluster');
    return {
      ...kubernetes,
      connection: kubernetes.connect({ kubeconfig: flags.kubeconfig, context: flags.context }),
    };
  });

  async function followConfigMap(name: string): Promise<Omit<Origins, 'source'>> {
    const { configMapFeed, connection } = await cluster();
    const namespace = flags.namespace ?? connection.defaultNamespace;
    const config = configMapFeed(connection, { name, namespace, supplementalSuffix: suffixOf(flags) });
    return { config, inputs: null, readKeys: config.files };
  }

  const own = flags.configMap ? await followConfigMap(flags.configMap) : inputs && fileOrigins(inputs);
  if (flags.fromDeck) {
    const { deckFeeds } = await import('@/lib/sources/deck');
    const { deckAddress } = await import('@/lib/sources/deck/address');
    const deck = deckFeeds({ url: flags.fromDeck, tokenFile: flags.deckTokenFile });
    return { ...deck, inputs, ...own, deckUrl: deckAddress(flags.fromDeck).base };
  }
  if (!own) return demoOrigins();
  if (flags.prowjobs) {
    const { fileSource } = await import('@/lib/sources/file');
    return { ...own, source: await fileSource(flags.prowjobs) };
  }
  const { clusterSource, connection } = await cluster();
  // The namespace of the ProwJobs is in the config, which a ConfigMap may deliver late.
  const source = deferredSource({ kind: 'kubernetes', label: connection.host }, () => {
    const { config } = own.config.read();
    return config && clusterSource(connection, config.namespace);
  });
  return { ...own, source, cluster: connection, config: withReaction(own.config, source.retry) };
}

/** Deck's config alone takes no time to check, so its report is never behind. */
function checkOfMergedConfig(feed: ConfigFeed): Feed<CheckState> {
  const stateOf = oncePer((config: ProwConfig): CheckState => ({
    report: findingsOfConfig(config),
    error: null,
  }));
  const read = (): CheckState => {
    const { config } = feed.read();
    return config ? stateOf(config) : { report: null, error: null };
  };
  return { start: () => {}, stop: () => {}, read };
}

async function withCheck(
  { config, inputs, readKeys }: Origins,
  flags: Flags,
): Promise<Pick<OpenedFeeds, 'config' | 'check'>> {
  const trees = inputs ?? treeInputs(flags);
  if (!inputs && !readKeys && !hasTrees(trees)) return { config, check: checkOfMergedConfig(config) };
  const readMerged = (): RemoteConfig | null => {
    const merged = config.read().config;
    return merged && { merged };
  };
  const check = watchCheck(inputs ?? { ...trees, readRemote: readKeys ?? readMerged });
  const hasResult = ({ report, error }: CheckState): boolean => Boolean(report ?? error);
  return {
    config: withReaction(config, check.pollNow),
    check: inputs
      ? await startEarly(check, hasResult, hasTrees(trees) ? FIRST_REPORT_WAIT_MS : undefined)
      : check,
  };
}

/**
 * Opens what the flags name. The caller starts and stops all the feeds. Bad flags and bad config files throw an
 * InputError; a ConfigMap or a Deck that cannot be read shows in the config's state, and is tried again.
 */
export async function openFeeds(flags: Flags): Promise<OpenedFeeds> {
  const origins = await chooseOrigins(flags);
  return {
    source: origins.source,
    live: await openLiveFeeds(flags, origins),
    ...(await withCheck(origins, flags)),
    deckUrl: flags.deckUrl ?? origins.deckUrl ?? null,
    inputs: origins.inputs,
  };
}
