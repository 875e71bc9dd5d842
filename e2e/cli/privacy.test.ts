import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { createProgram } from '@/lib/cli/program';
import { ENDPOINTS } from '@/lib/api/endpoints';
import { REPORT_GROUPS } from '@/lib/api/reports';
import { ROOT, runBerth, serveBerth } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';

const hidden = (id, status) =>
  prowJob(`secret-${id}`, {
    metadata: { uid: `uid-${id}`, creationTimestamp: at('01:00') },
    spec: {
      job: 'secret-job',
      job_queue_name: 'gpu',
      max_concurrency: 1,
      cluster: 'secret-cluster',
      refs: { org: 'secret-org', repo: 'secret-repo', pulls: [{ number: 12, author: 'secret-author' }] },
    },
    status: { description: 'secret', url: 'https://deck.example.org/secret', ...status },
  });
const periodics = ['secret-job', 'nightly', 'hourly', 'daily'].map((name) => ({
  name,
  cron: '0 3 * * *',
  job_queue_name: 'gpu',
  hidden: name === 'secret-job',
}));
const { flags, dir } = savedProw(
  [
    ...threeJobs,
    prowJob('limited', { spec: { job: 'publish', max_concurrency: 1 }, status: { state: 'pending' } }),
    hidden('done', { state: 'success', pendingTime: at('01:00'), completionTime: at('01:20') }),
    hidden('running', { state: 'pending', pendingTime: at('01:20') }),
    hidden('waiting', { state: 'triggered' }),
  ],
  `${configWith({ gpu: 3 })}deck:\n  hidden_repos: [secret-org]\n`,
  {
    'jobs/all.yaml': JSON.stringify({ periodics }),
    'more/secret-org/_prowconfig.yaml':
      'plank:\n  job_queue_capacities:\n    # For secret-job.\n    lab: 0\n',
  },
);
const source = [
  ...flags,
  '--supplemental-prow-config-dir',
  `${dir}/more`,
  '--job-config-path',
  `${dir}/jobs`,
];

/** Ways to call each command that reads jobs. A new command fails the test below until it is listed. */
const CALLS = {
  status: [[], ['gpu', '--maintenance', '9h'], ['lab'], ['--job', 'publish']],
  wait: [['publish'], ['lab', '--for', 'idle']],
  changes: [[], ['lab']],
  report: REPORT_GROUPS.map((by) => ['--by', by]),
  why: [['gpu'], ['second'], ['acme/lab#12']],
  size: [
    ['gpu', '--p90', '1m'],
    ['--jobs', '*', '--p90', '1m'],
    ['--job', 'publish', '--p90', '1m'],
  ],
  schedule: [['gpu'], ['lab', '--hours', '168']],
  changes: [[]],
  replay: [
    ['gpu', '--capacity', '9'],
    ['lab', '--capacity', '9'],
  ],
};
/** `serve` has the test of its own below, and `check` and `import` report on the files that their user holds. */
const OTHER_COMMANDS = ['serve', 'check', 'import'];

it('has a way to call every command', () => {
  const names = createProgram().commands.map((command) => command.name());
  expect([...Object.keys(CALLS), ...OTHER_COMMANDS].sort()).toEqual(names.sort());
});

it.each(Object.entries(CALLS).flatMap(([command, calls]) => calls.map((call) => [[command, ...call]])))(
  'names no hidden job or repository in berth %j',
  async (call) => {
    for (const output of ['text', 'json', ...(call[0] === 'report' ? ['csv'] : [])]) {
      const { code, stdout, stderr } = await runBerth([...call, '-o', output, ...source]);
      expect([code, stdout.length > 0], stderr).toEqual([0, true]);
      expect(stdout + stderr).not.toContain('secret');
    }
  },
);

it('names none on any page, in any route of the API, or in the metrics', async () => {
  const berth = await serveBerth(source);
  try {
    const { running, waiting } = await berth.json('/api/v1/status');
    const fill = (path) =>
      [...running, ...waiting].flatMap(({ id }) =>
        (path.includes('/limits/') ? ['publish'] : ['gpu', 'lab']).map((name) => {
          const names = { name, id, org: 'acme', repo: 'lab', number: '12' };
          return `${path.replace(/\{(\w+)\}/g, (_, key) => names[key])}?capacity=9&q=e&maintenance=9h&p90=15m&jobs=*`;
        }),
      );
    const pages = pagePaths().flatMap(fill);
    const routes = Object.values(ENDPOINTS).flatMap(({ path }) => fill(`/api/v1${path}`));
    const reports = ['/reports', '/api/v1/report', '/api/v1/report.csv'].flatMap((path) =>
      REPORT_GROUPS.map((by) => `${path}?by=${by}`),
    );
    for (const target of new Set([...pages, ...routes, ...reports, '/metrics'])) {
      const response = await fetch(berth.url + target);
      expect(response.status, target).toBe(target.startsWith('/go') ? 404 : 200);
      expect(await response.text(), target).not.toContain('secret');
    }
  } finally {
    await berth.stop();
  }
});

/** The path of each page in app/, with its parameters written as in the API's table. */
function pagePaths() {
  return readdirSync(join(ROOT, 'app'), { recursive: true, encoding: 'utf8' })
    .filter((file) => basename(file) === 'page.tsx')
    .map((file) => `/${dirname(file)}`.replace(/\[\.*(\w+)\]/g, '{$1}').replace(/\.$/, ''));
}
