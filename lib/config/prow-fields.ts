import type { ConfigError } from './config-error';
import { type YamlNode, isField } from './yaml-node';

/**
 * How Go tells that a field is set. A `value` is set unless it is 0, false or empty. A `reference` is a pointer, a
 * list or a map, and is set unless it is null. Supplemental files may set a `mergeable` field.
 */
type FieldKind = 'value' | 'reference' | 'mergeable';

interface Struct {
  readonly [field: string]: FieldKind | Struct;
}

const all = (kind: FieldKind, fields: string): Struct =>
  Object.fromEntries(fields.split(/\s+/).map((field) => [field, kind]));

/** Prow's `ProwConfig` struct. Prow ignores any other key, at any depth. */
const PROW_CONFIG: Struct = {
  ...all('mergeable', 'branch-protection slack_reporter_configs'),
  ...all('value', 'config_version_sha log_level pod_namespace prowjob_namespace status_error_link'),
  ...all(
    'reference',
    `default_job_timeout disabled_clusters jenkins_operators owners_dir_denylist prowjob_default_entries
    pubsub_subscriptions pubsub_triggers`,
  ),
  deck: {
    google_analytics: 'value',
    ...all(
      'reference',
      `additional_allowed_buckets branding default_rerun_auth_configs external_agent_logs hidden_repos
      rerun_auth_configs skip_storage_path_validation tide_update_period`,
    ),
    spyglass: {
      ...all(
        'value',
        `announcement gcs_browser_prefix hide_pr_history_link pr_history_link_template size_limit testgrid_config
        testgrid_root`,
      ),
      ...all(
        'reference',
        'bucket_aliases gcs_browser_prefixes gcs_browser_prefixes_by_bucket lenses viewers',
      ),
    },
  },
  gangway: { allowed_api_clients: 'reference' },
  gerrit: {
    ...all('value', 'allowed_presubmit_trigger_re deck_url ratelimit'),
    ...all('reference', 'org_repos_config tick_interval'),
  },
  github: { link_url: 'value' },
  github_reporter: all('reference', 'job_types_to_report no_comment_repos summary_comment_repos'),
  horologium: { tick_interval: 'reference' },
  in_repo_config: all('reference', 'allowed_clusters enabled'),
  managed_webhooks: {
    ...all('value', 'auto_accept_invitation respect_legacy_global_token'),
    org_repo_config: 'reference',
  },
  moonraker: { client_timeout: 'reference' },
  pipeline: { allow_concurrent_postsubmit_jobs: 'value' },
  plank: {
    job_queue_capacities: 'mergeable',
    ...all(
      'value',
      `build_cluster_status_file job_url_template jobURLPrefixDisableAppendStorageProvider max_concurrency
      max_goroutines report_template`,
    ),
    ...all(
      'reference',
      `default_decoration_config_entries default_decoration_configs job_url_prefix_config max_revivals
      pod_pending_timeout pod_running_timeout pod_unscheduled_timeout report_templates`,
    ),
  },
  push_gateway: { ...all('value', 'endpoint serve_metrics'), interval: 'reference' },
  scheduler: { enabled: 'value', ...all('reference', 'external failover') },
  sinker: all('reference', 'exclude_clusters max_pod_age max_prowjob_age resync_period terminated_pod_ttl'),
  tide: {
    ...all('mergeable', 'context_options merge_method queries'),
    ...all(
      'value',
      `blocker_label display_all_tide_queries_in_status max_goroutines merge_label pr_status_base_url rebase_label
      squash_label target_url`,
    ),
    ...all(
      'reference',
      `batch_size_limit gerrit github_merge_blocks_policy merge_commit_template pr_status_base_urls
      prioritize_existing_batches priority status_update_period sync_period target_urls`,
    ),
  },
};

/** What Prow's `JobConfig` struct adds to the main config. */
const JOB_CONFIG_FIELDS = [
  'decorate_all_jobs',
  'periodics',
  'postsubmits',
  'presets',
  'presubmits',
  'prow_ignored',
];

export const hasProwField = (root: YamlNode): boolean =>
  root
    .allEntries()
    .some(
      ({ name }) =>
        Object.hasOwn(PROW_CONFIG, name.toLowerCase()) || JOB_CONFIG_FIELDS.includes(name.toLowerCase()),
    );

/** The fields of a supplemental file that make Prow refuse it. */
export function mainOnlyFields(node: YamlNode, struct = PROW_CONFIG, prefix = ''): ConfigError[] {
  if (node.kind !== 'mapping') return [];
  return Object.entries(struct).flatMap(([name, kind]) => {
    const key = node.allEntries().findLast((entry) => isField(entry, name.toLowerCase()))?.key;
    if (!key || kind === 'mergeable') return [];
    const value = node.field(name.toLowerCase());
    if (typeof kind === 'object' && value.kind === 'mapping')
      return mainOnlyFields(value, kind, `${prefix}${name}.`);
    if (value.isNull || (kind === 'value' && value.kind === 'scalar' && !value.scalar())) return [];
    // Reading the capacities reports a `plank` of the wrong type.
    if (prefix + name === 'plank') return [];
    const fault =
      typeof kind === 'object'
        ? 'must be a map'
        : 'may be set only in the main config, not in a supplemental file';
    return [key.error(`${prefix}${name} ${fault}`)];
  });
}
