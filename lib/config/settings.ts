import { DEFAULT_POD_SETTINGS, type PodSettings } from '@/lib/domain/pod';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { DAY } from '@/lib/domain/time';
import { type ConfigError, collectError } from './config-error';
import { parseDuration } from './go-scalars';
import { tenantRulesOf } from './tenants';
import type { YamlNode } from './yaml-node';

/** What only the main file can set. */
export type Settings = Omit<ProwConfig, 'queues'>;

export const DEFAULT_SETTINGS: Settings = {
  namespace: 'default',
  maxConcurrency: 0,
  hiddenRepos: [],
  tenantRules: [],
  deckUrl: null,
  branding: { headerColor: null, backgroundColor: null },
  maxJobAgeMs: 7 * DAY,
  podRunningTimeoutMs: 2 * DAY,
  pods: DEFAULT_POD_SETTINGS,
};

function globalLimit(node: YamlNode): number {
  const limit = node.integer('plank.max_concurrency');
  if (limit < 0) throw node.error('plank.max_concurrency must not be negative; 0 means no limit');
  return limit;
}

function deckUrl(prefixes: YamlNode): string | null {
  const prefix = prefixes.field('*').string('plank.job_url_prefix_config');
  return /^(https?:\/\/[^\s?#@]+?)\/view(\/[^?#]*)?$/.exec(prefix)?.[1] ?? null;
}

export const hiddenReposOf = (deck: YamlNode): string[] =>
  deck
    .field('hidden_repos')
    .items('deck.hidden_repos')
    .map((repo) => repo.string('each of deck.hidden_repos'));

function duration(node: YamlNode, field: string): number | null {
  if (node.isNull) return null;
  const ms = parseDuration(node.string(field));
  if (ms === null) throw node.error(`${field} must be a duration such as 48h or 90m`);
  return ms;
}

function podSettingsOf(root: YamlNode): PodSettings {
  const timeout = (name: string, fallback: number): number => {
    const ms = duration(root.field('plank').field(name), `plank.${name}`) ?? 0;
    return ms > 0 ? ms : fallback;
  };
  const { namespace, timeouts } = DEFAULT_POD_SETTINGS;
  return {
    namespace: root.field('pod_namespace').string('pod_namespace') || namespace,
    timeouts: {
      unscheduled: timeout('pod_unscheduled_timeout', timeouts.unscheduled),
      pending: timeout('pod_pending_timeout', timeouts.pending),
    },
  };
}

export function settingsOf(root: YamlNode, errors: ConfigError[]): Settings {
  const section = (name: string): YamlNode =>
    collectError(errors, root.field(name), () => root.field(name).mapping(name));
  const [plank, deck, sinker] = [root.field('plank'), section('deck'), section('sinker')];
  const read = <Key extends keyof Settings>(key: Key, value: () => Settings[Key]): Settings[Key] =>
    collectError(errors, DEFAULT_SETTINGS[key], value);
  const color = (name: string): string | null =>
    deck.field('branding').field(name).string(`deck.branding.${name}`) || null;
  return {
    namespace: read(
      'namespace',
      () => root.field('prowjob_namespace').string('prowjob_namespace') || DEFAULT_SETTINGS.namespace,
    ),
    maxConcurrency: read('maxConcurrency', () => globalLimit(plank.field('max_concurrency'))),
    hiddenRepos: read('hiddenRepos', () => hiddenReposOf(deck)),
    tenantRules: read('tenantRules', () => tenantRulesOf(root)),
    deckUrl: read('deckUrl', () => deckUrl(plank.field('job_url_prefix_config'))),
    branding: read('branding', () => ({
      headerColor: color('header_color'),
      backgroundColor: color('background_color'),
    })),
    maxJobAgeMs: read(
      'maxJobAgeMs',
      () =>
        duration(sinker.field('max_prowjob_age'), 'sinker.max_prowjob_age') ?? DEFAULT_SETTINGS.maxJobAgeMs,
    ),
    podRunningTimeoutMs: read(
      'podRunningTimeoutMs',
      () =>
        duration(plank.field('pod_running_timeout'), 'plank.pod_running_timeout') ??
        DEFAULT_SETTINGS.podRunningTimeoutMs,
    ),
    pods: read('pods', () => podSettingsOf(root)),
  };
}
