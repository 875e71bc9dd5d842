import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../support/berth';
import { findTool } from '../support/tools';

export const PROMTOOL = findTool('promtool');
export const MONITORING = join(ROOT, 'deploy/monitoring');

export function promtool(args: string[], input?: string) {
  const { status, stdout, stderr } = spawnSync(PROMTOOL!, args, { input, encoding: 'utf8' });
  return { status, output: stdout + stderr };
}

export const readText = (path: string) => readFileSync(join(ROOT, path), 'utf8');

export const rules: { alert: string; expr: string; annotations: Record<string, string> }[] = parse(
  readText('deploy/monitoring/alerts.yaml'),
).groups.flatMap((group: any) => group.rules);

const dashboard = JSON.parse(readText('deploy/monitoring/grafana-dashboard.json'));

export const panelQueries: { expr: string; legendFormat?: string }[] = dashboard.panels.flatMap(
  (panel: any) => panel.targets ?? [],
);

/** Each `label_values(selector, label)` variable, as the PromQL that it amounts to. */
export const variableQueries: string[] = dashboard.templating.list
  .filter((variable: any) => variable.type === 'query')
  .map((variable: any) => variable.query.replace(/^label_values\((.+), (\w+)\)$/, 'count by ($2) ($1)'));
