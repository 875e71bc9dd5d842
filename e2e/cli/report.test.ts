import { beforeAll, expect, it } from 'vitest';
import { REPORT_GROUPS } from '@/lib/api/reports';
import { runBerth, scratchDir, serveBerth } from '../support/berth';
import { pastJobs } from '../support/past-jobs';
import { configWith } from '../support/saved-prow';

const jobs: any[] = pastJobs(2000);
const cwd = scratchDir({
  'past.json': JSON.stringify({ items: jobs }),
  'now.json': JSON.stringify({ items: jobs.slice(-5) }),
  'config.yaml': `${configWith({ gpu: 2, lab: 1 })}deck:\n  hidden_repos: [secret-org]\n`,
});
const HISTORY = ['--history', 'berth.db'];
const [since, until] = ['2026-11-15T06:30:00Z', '2026-11-25'];
const report = (...args) =>
  runBerth(['report', '--since', since, '--until', until, ...HISTORY, ...args], { cwd });

beforeAll(async () => {
  const { code, stderr } = await runBerth(
    ['import', 'past.json', '--config-path', 'config.yaml', ...HISTORY],
    { cwd },
  );
  expect(code, stderr).toBe(0);
});

const secondsBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / 1000;
const inHours = (amounts) => expect.closeTo(amounts.reduce((sum, one) => sum + one, 0) / 3600, 2);

function countByHand(some) {
  const waits = some.map(({ metadata, status }) =>
    secondsBetween(metadata.creationTimestamp, status.pendingTime),
  );
  const rank = (percent) => waits.toSorted((a, b) => a - b)[Math.ceil((percent * waits.length) / 100) - 1];
  const held = ({ status }) => secondsBetween(status.pendingTime, status.completionTime);
  return {
    jobs: some.length,
    waitSeconds: { p50: rank(50), p90: rank(90), max: rank(100) },
    waitedHours: inHours(waits),
    slotHours: inHours(some.map(held)),
    abortedSlotHours: inHours(some.filter(({ status }) => status.state === 'aborted').map(held)),
  };
}

function keyOf({ spec: { refs, job, cluster, job_queue_name }, status }, by) {
  if (by === 'queue') return job_queue_name;
  if (by === 'day') return status.pendingTime.slice(0, 10);
  return refs?.org === 'secret-org'
    ? null
    : { job, cluster, repo: refs ? `${refs.org}/${refs.repo}` : '' }[by];
}

const startedIn = (from, to) =>
  jobs.filter(
    ({ status }) =>
      Date.parse(status.pendingTime) >= Date.parse(from) && Date.parse(status.pendingTime) < Date.parse(to),
  );

it.each(REPORT_GROUPS)('gives every row by %s as a plain count does', async (by) => {
  const { stdout, stderr } = await report('--by', by, '-o', 'json');
  const { items, totals, before, gaps, mostSlotHours } = JSON.parse(stdout);
  const started = startedIn(since, until);
  const keys = new Set(started.map((job) => keyOf(job, by)));
  expect([new Set(items.map(({ key }) => key)), gaps, stderr]).toEqual([keys, [], '']);
  for (const item of items)
    expect(item).toMatchObject(countByHand(started.filter((job) => keyOf(job, by) === item.key)));
  expect([totals, before.totals]).toEqual([countByHand(started), countByHand(startedIn(before.from, since))]);
  expect(mostSlotHours[0].slotHours).toBe(Math.max(...items.map(({ slotHours }) => slotHours)));
});

it('compares two whole periods as text, and pages the rows', async () => {
  const { stdout } = await report('--by', 'job');
  expect(stdout).toMatch(
    /^\d+ jobs started from 2026-11-15 06:30 to 2026-11-25 UTC.*\n.*Waiting changed by .\d+%/,
  );
  expect(stdout).toMatch(/\(hidden jobs\)[^]*\n28 more rows: add --offset 100.\n$/);
});

it('gives no change in percent across a gap, and names the gap on standard error', async () => {
  const { stdout, stderr } = await runBerth(
    ['report', '--since', '2026-11-20', '--until', '2026-12-05', ...HISTORY],
    { cwd },
  );
  expect(stderr).toMatch(/^note: The record has gaps in 5d22h of these 15d00h.* to 2026-12-05 UTC.\n$/);
  expect(stdout).toContain('cannot be compared');
  expect(stdout).not.toMatch(/CHANGE|[+−±]\d+%/);
});

it('gives the same CSV from the command and from the API, with every row', async () => {
  const { stdout } = await report('--by', 'job', '--queue', 'gpu', '-o', 'csv');
  const names = new Set(
    startedIn(since, until).flatMap((job) => (keyOf(job, 'queue') === 'gpu' ? [keyOf(job, 'job')] : [])),
  );
  expect([names.size > 100, stdout.trimEnd().split('\n').length]).toEqual([true, names.size + 1]);
  const berth = await serveBerth(
    ['--prowjobs', 'now.json', '--config-path', 'config.yaml', '--keep', '9999d', ...HISTORY],
    { cwd },
  );
  try {
    await expect
      .poll(async () => (await berth.json('/api/v1/report')).history.state, { timeout: 60_000 })
      .toBe('current');
    const reply = await fetch(
      `${berth.url}/api/v1/report.csv?since=${since}&until=${until}&by=job&queue=gpu`,
    );
    expect([
      reply.headers.get('content-type'),
      reply.headers.get('content-disposition'),
      await reply.text(),
    ]).toEqual([
      'text/csv; charset=utf-8',
      'attachment; filename="berth-by-job-2026-11-15-to-2026-11-24.csv"',
      stdout,
    ]);
    expect((await berth.json('/api/v1/report.csv?by=team')).error.code).toBe('bad-request');
    expect((await berth.json('/api/v1/openapi.json')).paths).toHaveProperty(['/api/v1/report.csv']);
  } finally {
    await berth.stop();
  }
});

it.each([
  [['--since', 'yesterday'], 'Expected a day in UTC'],
  [['--since', '1d', '--until', '2d'], 'since must be earlier than until'],
  [['--by', 'team'], 'Allowed choices are queue, job, repo, cluster, day'],
])('refuses %j', async (args, message) => {
  const { code, stderr } = await runBerth(['report', ...args, ...HISTORY], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
