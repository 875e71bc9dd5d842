import { expect, it } from 'vitest';
import { runBerth } from '../support/berth';
import { prowJob } from '../support/deck-jobs';
import { at, configWith, savedProw, threeJobs } from '../support/saved-prow';

const publish = (id, created, status) =>
  prowJob(id, {
    metadata: { creationTimestamp: at(created) },
    spec: { job: 'publish', job_queue_name: undefined, max_concurrency: 1 },
    status,
  });
const { flags } = savedProw([
  ...threeJobs,
  ...['01', '02', '03', '04', '05', '06'].map((hour) =>
    publish(`done-${hour}`, `${hour}:00`, {
      state: 'success',
      pendingTime: at(`${hour}:00`),
      completionTime: at(`${hour}:30`),
    }),
  ),
  publish('running', '11:00', { state: 'pending', pendingTime: at('11:00') }),
  ...Array.from({ length: 12 }, (_, index) => publish(`waiting-${index}`, '11:05', {})),
]);
const berth = (...args) => runBerth([...args, ...flags]);

it("shows a job's own limit as it shows a queue, under the instance's name", async () => {
  const { stdout } = await berth('status', '--job', 'publish', '--name', 'Acme CI', '--maintenance', '20h');
  expect(stdout).toMatch(/waiting in Acme CI, at/);
  expect(stdout).toMatch(/JOB LIMIT.*\npublish +full +1 running of 1 +12/);
  expect(stdout).toMatch(/The backlog clears in .* it would be idle in /);
  expect(stdout).toMatch(/To be idle at 2026-12-02T07:10:00Z, stop new runs by 2026-12-01T22/);
  expect(stdout).toContain('and 9 more runs like that one');
});

it('does not promise that a limit is idle while its waiting runs still start', async () => {
  const { stdout } = await berth('status', '--job', 'publish', '--maintenance', '1h');
  const text = stdout.replaceAll('\n', ' ');
  expect(text).toMatch(/If no more runs were triggered, it would be idle in \dh.* unless you abort them\./);
  expect(text).toMatch(
    /too late to be sure of .* every waiting one taking its turn, it would be idle in \dh/,
  );
  expect(text).not.toContain('to load a change');
});

it("replays a job's runs at another limit", async () => {
  const { stdout } = await berth('replay', '--job', 'publish', '--capacity', '3');
  expect(stdout).toMatch(
    /^publish at max_concurrency 3 \(now 1\)\nIf all were retriggered, 2 of 12 waiting jobs would start at once/,
  );
  expect(stdout).toContain('  - run waiting-0\n');
  expect(stdout).toContain('Only new or retriggered runs get a new max_concurrency.');
  expect(stdout).toContain('max_concurrency: 3');
});

it('says when a running job will end', async () => {
  expect((await berth('why', 'running')).stdout).toMatch(/Expected to finish in .* min, from 6 runs/);
});

it.each([
  [['wait', 'holder'], 0, 'job-holder: Running'],
  [['wait', 'done-01', '--for', 'success'], 0, 'publish: Succeeded'],
  [['wait', 'first'], 1, 'A saved list never changes'],
  [['wait', 'nothing-like-it'], 1, 'No job, pull request or queue matches'],
  [['wait', 'nothing', '--for', 'idle'], 1, 'No queue is named'],
  [['wait', 'holder', '--for', 'idle'], 2, '--for idle takes a queue'],
  [['wait', 'holder', '--for', 'soon'], 2, 'start, finish, success, idle'],
  [['wait', 'holder['], 1, 'holder['],
  [['why', '[z-a]*'], 1, 'The only wildcard is *'],
  [['wait', ''], 2, 'The REF is empty'],
  [['status', 'publish'], 1, 'berth status --job'],
  [['wait', 'holder', '--timeout', '90'], 2, 'a duration with its unit'],
  [['wait', 'holder', '--timeout=-5m'], 2, 'a duration with its unit'],
  [['status', '--job', 'pub*'], 2, 'no spaces or wildcards'],
  [['status', '--job', 'publis'], 1, 'Did you mean publish?'],
  [['status', 'gpu', '--job', 'publish'], 2, 'not both'],
  [['status', '--maintenance', '3h'], 2, 'takes one queue'],
  [['status', 'gpu', '--maintenance', '2026-01-01T00:00:00Z'], 2, 'maintenance must be after'],
  [['replay', '--capacity', '2'], 2, 'Give a queue or --job'],
])('berth %j exits %i', async (args, expected, words) => {
  const { code, stdout, stderr } = await berth(...args);
  expect([code, stdout + stderr]).toEqual([expected, expect.stringContaining(words)]);
});

it('does not advise pausing a queue that is paused', async () => {
  const paused = savedProw(threeJobs.slice(1), configWith({ gpu: 0 }));
  const { stdout } = await runBerth(['status', 'gpu', '--maintenance', '3h', ...paused.flags]);
  expect(stdout).toContain('It starts no job as it is');
});
