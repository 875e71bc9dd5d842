import type { ConfigError } from './config-error';
import type { YamlNode } from './yaml-node';

const within = (section: string, fields: string): string[] =>
  fields.split(/\s+/).map((field) => section + field);

/** Prow drops fields that it does not know, so only those that it knows can fail a supplemental file. */
const MAIN_ONLY = new Set([
  ...within(
    '',
    `config_version_sha deck default_job_timeout disabled_clusters gangway gerrit github github_reporter
    horologium in_repo_config jenkins_operators log_level managed_webhooks moonraker owners_dir_denylist
    pod_namespace prowjob_default_entries prowjob_namespace pubsub_subscriptions pubsub_triggers push_gateway
    scheduler sinker status_error_link`,
  ),
  ...within(
    'plank.',
    `build_cluster_status_file default_decoration_config_entries default_decoration_configs job_url_prefix_config
    job_url_prefix_disable_append_storage_provider job_url_template max_concurrency max_goroutines max_revivals
    pod_pending_timeout pod_running_timeout pod_unscheduled_timeout report_template report_templates`,
  ),
  ...within(
    'tide.',
    `batch_size_limit blocker_label display_all_tide_queries_in_status gerrit max_goroutines
    merge_commit_template merge_label pr_status_base_url pr_status_base_urls prioritize_existing_batches priority
    rebase_label squash_label status_update_period sync_period target_url target_urls`,
  ),
]);

function isZero(node: YamlNode): boolean {
  if (node.kind === 'scalar') return !node.scalar();
  if (node.kind === 'sequence') return node.children.length === 0;
  return node.allEntries().every(({ value }) => isZero(value));
}

/** The fields of a supplemental file that make Prow refuse it. */
export function mainOnlyFields(node: YamlNode, prefix = ''): ConfigError[] {
  return node.allEntries().flatMap(({ name, key, value }) => {
    const path = prefix + name.toLowerCase();
    if (path === 'plank' || path === 'tide') return mainOnlyFields(value, `${path}.`);
    if (!MAIN_ONLY.has(path) || isZero(value)) return [];
    return [key.error(`${path} may be set only in the main config, not in a supplemental file`)];
  });
}
