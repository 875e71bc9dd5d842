import type { Limit, Limits } from './limits';
import type { PodSettings } from './pod';

export interface Place {
  /** The path as reached from its flag, or a ConfigMap's key. */
  readonly file: string;
  readonly line: number;
}

export interface QueueDefinition {
  readonly name: string;
  readonly capacity: number;
  /** Null when the config came merged, as from Deck. */
  readonly definedAt: Place | null;
  /** The YAML comment written above or beside it. */
  readonly comment: string | null;
}

/** One of `prowjob_default_entries` that sets a tenant. An empty filter matches every job. */
export interface TenantRule {
  readonly repo: string;
  readonly cluster: string;
  readonly tenant: string;
}

/** The part of Prow's merged config that Berth uses. */
export interface ProwConfig {
  readonly namespace: string;
  readonly maxConcurrency: number;
  readonly queues: ReadonlyMap<string, QueueDefinition>;
  /** `deck.hidden_repos`: each is `org` or `org/repo`. */
  readonly hiddenRepos: readonly string[];
  readonly tenantRules: readonly TenantRule[];
  /** Deck's base URL without a trailing slash, if `plank.job_url_prefix_config` reveals it. */
  readonly deckUrl: string | null;
  /** `deck.branding`, unchecked. */
  readonly branding: { readonly headerColor: string | null; readonly backgroundColor: string | null };
  /** `sinker.max_prowjob_age`, or Prow's default: how far back finished jobs are complete. */
  readonly maxJobAgeMs: number;
  /** `plank.pod_running_timeout`, or Prow's default. */
  readonly podRunningTimeoutMs: number;
  readonly pods: PodSettings;
}

/** The config's limits, each dated `now` if it differs from the `previous` one. */
export function limitsOf(config: ProwConfig, since?: { previous: Limits; now: number }): Limits {
  const dated = (value: number, previous: Limit | undefined): Limit =>
    previous?.value === value ? previous : { value, changedAt: since?.now ?? null };
  const queues = new Map<string, Limit>();
  for (const { name, capacity } of config.queues.values()) {
    queues.set(name, dated(capacity, since?.previous.queues.get(name)));
  }
  return {
    namespace: config.namespace,
    global: dated(config.maxConcurrency, since?.previous.global),
    queues,
  };
}
