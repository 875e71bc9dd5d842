import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { eventually, scratchDir, serveBerth } from '../support/berth';
import { MONITORING, PROMTOOL, panelQueries, promtool, readText, rules, variableQueries } from './support';

/** Prometheus adds these as it scrapes. */
const TARGET_LABELS = ['job', 'instance'];
/** Nothing stalls in the demo, so it need not have a sample of this one. */
const STALLED_SAMPLE = 'berth_stalled_jobs{cluster="build01"} 0';

const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]!);
const metricsIn = (text: string) => captures(text, /\b(berth_\w+)/g);

/** The labels that a query selects or groups by, or that a legend or summary prints. */
const labelsIn = (text: string) => [
  ...captures(text, /[{,] ?(\w+)(?:=~|!=|=)"/g),
  ...captures(text, /\b(?:by|on) \(([^)]*)\)/g).flatMap((list) => list.split(', ')),
  ...captures(text, /\{\{(?: \$labels\.)?(\w+) ?\}\}/g),
];

const usages = [
  ...rules.map(({ expr, annotations }) => `${expr} ${annotations.summary}`),
  ...panelQueries.map(({ expr, legendFormat = '' }) => `${expr} ${legendFormat}`),
  ...variableQueries,
];

describe("the built demo's /metrics", () => {
  let lines: string[];
  let exported: string[];
  let samples: string[];

  beforeAll(async () => {
    const berth = await serveBerth(['--demo']);
    try {
      // Pools are known only once the job tree is read, and a run that has just started does not wait for a lease yet.
      const text = await eventually(async () => {
        const scraped = await (await fetch(`${berth.url}/metrics`)).text();
        return /^berth_queue_lease_waiting_jobs\{queue="windows".* 1$/m.test(scraped) ? scraped : null;
      }, 150_000);
      lines = text.split('\n').filter((line) => /^(# \w+ )?berth_/.test(line));
      exported = captures(text, /^# TYPE (berth_\w+)/gm);
      samples = lines.filter((line) => !line.startsWith('#'));
    } finally {
      await berth.stop();
    }
  });

  it('has each metric that the alerts and the dashboard use', () => {
    expect(exported).toEqual(expect.arrayContaining([...new Set(usages.flatMap(metricsIn))]));
  });

  it('has each label that they use, on a metric of the same query', () => {
    const unknown = usages.flatMap((usage) => {
      const metrics = metricsIn(usage);
      const used = [...samples, STALLED_SAMPLE].filter((sample) => metrics.includes(metricsIn(sample)[0]!));
      const known = new Set([...TARGET_LABELS, ...used.flatMap(labelsIn)]);
      return labelsIn(usage).flatMap((label) => (known.has(label) ? [] : [`${label} in ${usage}`]));
    });
    expect(unknown).toEqual([]);
  });

  it('has exactly the metrics that the manual lists', () => {
    const documented = captures(readText('docs/monitoring.md'), /^\| `(berth_\w+)`/gm);
    expect(documented.sort()).toEqual([...exported].sort());
  });

  it.skipIf(!PROMTOOL)('passes promtool check metrics', () => {
    expect(promtool(['check', 'metrics'], `${lines.join('\n')}\n`)).toEqual({ status: 0, output: '' });
  });

  it.skipIf(!PROMTOOL)('raises the alerts for what is wrong in it, and no other', () => {
    const input_series = samples.map((sample) => {
      const [, name, labels = '', value] = /^(\w+)(?:\{(.*)\})? (\S+)$/.exec(sample)!;
      return { series: `${name}{job="berth",instance="a",${labels}}`, values: `${value}x60` };
    });
    const exp_samples = [
      { labels: '{alertname="BerthQueuePaused",queue="lab-metal"}', value: 1 },
      { labels: '{alertname="BerthQueueUndefined",queue="arm-pool"}', value: 1 },
      { labels: '{alertname="BerthSlotsStuck",queue="windows"}', value: 1 },
      { labels: '{alertname="BerthPoolExhausted",queue="windows"}', value: 1 },
      { labels: '{alertname="BerthPodsCannotStart"}', value: 2 },
      { labels: '{alertname="BerthClusterUnreadable"}', value: 1 },
    ];
    const check = { expr: 'count by (alertname, queue) (ALERTS)', eval_time: '45m', exp_samples };
    const tests = [{ interval: '1m', input_series, promql_expr_test: [check] }];
    const dir = scratchDir({
      'test.yaml': stringify({ rule_files: [join(MONITORING, 'alerts.yaml')], tests }),
    });
    const { status, output } = promtool(['test', 'rules', join(dir, 'test.yaml')]);
    expect(status, output).toBe(0);
  });
});
