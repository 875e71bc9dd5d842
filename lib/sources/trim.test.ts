import { expect, it } from 'vitest';
import { prowJob } from '@/e2e/support/deck-jobs';
import { trimProwJob } from './trim';

it.each([
  [
    'ages a job in whole seconds, as Plank does',
    { metadata: { creationTimestamp: '2026-12-01T12:00:05.9+01:00' } },
    { createdAt: Date.parse('2026-12-01T11:00:05Z') },
  ],
  [
    'takes the start time and name for a job that never reached a cluster',
    { metadata: { creationTimestamp: null, uid: undefined }, status: { startTime: '2020-01-01T00:00:00Z' } },
    { createdAt: Date.parse('2020-01-01T00:00:00Z'), uid: 'a' },
  ],
  [
    'reads a time with a space in it',
    { status: { pendingTime: '2026-12-01 12:00:05+01:00' } },
    { startedAt: Date.parse('2026-12-01T11:00:05Z') },
  ],
  ['reads an empty queue name as no queue', { spec: { job_queue_name: '' } }, { queue: null }],
  ['hides a job on anything but a plain no', { spec: { hidden: 'false' } }, { hidden: true }],
  [
    'has no tenant for the default one',
    { spec: { prowjob_defaults: { tenant_id: 'GlobalDefaultID' } } },
    { tenant: null },
  ],
  [
    'knows a rehearsal by its label',
    { metadata: { labels: { 'ci.openshift.io/rehearse': '1' } } },
    { rehearsal: true },
  ],
  ['knows a rehearsal by its name', { spec: { job: 'rehearse-12-unit' } }, { rehearsal: true }],
  [
    'has no report, context, Tide mark or timeout unless it says so',
    {},
    { report: false, context: null, createdByTide: false, timeoutMs: null, podRunningTimeoutMs: null },
  ],
  [
    'keeps how it reports',
    { spec: { report: true, context: 'ci/prow/unit' } },
    { report: true, context: 'ci/prow/unit' },
  ],
  ["knows Tide's retest", { metadata: { labels: { 'created-by-tide': 'true' } } }, { createdByTide: true }],
  ["knows Tide's batch without labels", { spec: { type: 'batch' } }, { createdByTide: true }],
  [
    "takes Prow's default timeouts",
    { spec: { decoration_config: { timeout: '0s' } } },
    { timeoutMs: 7_215_000, podRunningTimeoutMs: null },
  ],
  [
    'reads timeouts as text and as nanoseconds',
    { spec: { decoration_config: { timeout: '1h30m0s', grace_period: 60e9, pod_running_timeout: '3h' } } },
    { timeoutMs: 5_460_000, podRunningTimeoutMs: 10_800_000 },
  ],
  [
    'keeps the branch and the commit',
    { spec: { refs: { base_ref: 'main', pulls: [{ number: 1, sha: 'abc' }] } } },
    { refs: [{ baseRef: 'main', pulls: [{ sha: 'abc' }] }] },
  ],
  [
    'reads numbers and flags that are written as text',
    {
      spec: { max_concurrency: '2', report: 'true', refs: { pulls: [{ number: '12' }, { number: ' #13' }] } },
    },
    { maxConcurrency: 2, report: true, refs: [{ pulls: [{ number: 12 }, { number: 13 }] }] },
  ],
  [
    'reads text that is written as a number',
    {
      spec: {
        prowjob_defaults: { tenant_id: 7 },
        refs: { org: 99, repo: 2048, pulls: [{ number: 1, author: 42 }] },
      },
      status: { build_id: 123 },
    },
    { tenant: '7', buildId: '123', refs: [{ org: '99', repo: '2048', pulls: [{ author: '42' }] }] },
  ],
  [
    'lists refs before extra_refs',
    { spec: { extra_refs: [{ org: 'other', repo: 'tools' }] } },
    {
      refs: [
        { org: 'acme', pulls: [{ number: 12 }] },
        { org: 'other', pulls: [] },
      ],
    },
  ],
])('%s', (_, parts, expected) => {
  expect(trimProwJob(prowJob('a', parts))).toMatchObject(expected);
});

it.each([
  ['metadata', 'name', ''],
  ['metadata', 'creationTimestamp', 'secret 1'],
  ['spec', 'job', ['secret']],
  ['spec', 'job_queue_name', 7],
  ['spec', 'max_concurrency', -1],
  ['spec', 'max_concurrency', 'two'],
  ['status', 'pendingTime', 0],
  ['status', 'pendingTime', '2026-12-01 12:00:05'],
  ['status', 'completionTime', '2026-13-01T00:00:00Z'],
])('names %s.%s, and not its value %j', (part, field, value) => {
  const { problem } = trimProwJob(prowJob('a', { [part]: { [field]: value } }));
  expect(problem).toContain(`${part}.${field} is`);
  expect(problem).not.toContain('secret');
});
