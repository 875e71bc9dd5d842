import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { runBerth } from '../support/berth';
import { LAB_CAPACITIES, LAB_TESTS, labJobs, labRepo } from '../support/lab-repo';

const traffic = ['--prowjobs', labJobs()];
const berth = (args, repo) => runBerth([...args, '--release-repo', repo, ...traffic]);
const json = async (args, repo) => JSON.parse((await berth([...args, '-o', 'json'], repo)).stdout);

it('leads from jobs that fight over two machines to a sized, staggered and checked change', async () => {
  // 1. Size the queue. The nightly jobs all start together, so two machines are too few.
  const base = labRepo();
  const sizing = ['size', '--pool', 'lab-host', '--as', 'acme-lab', '--p90', '15m'];
  expect((await berth(sizing, base)).stdout).toMatch(
    /the pool is too small.*1\. Set the capacity.*acme-lab: 2.*2\. Put the jobs/s,
  );
  const [capacity, joining] = (await json(sizing, base)).edits;
  expect([capacity.file, joining.file]).toEqual([join(base, LAB_CAPACITIES), join(base, LAB_TESTS)]);

  // 2. The capacity lands on its own.
  const deployed = labRepo({ capacities: capacity.yaml });
  expect((await berth(['check', '--strict', '--deployed', base], deployed)).code).toBe(0);

  // 3. As they are, the jobs would wait.
  const joined = labRepo({ capacities: capacity.yaml, tests: load(joining.yaml) });
  const warned = await berth(['check', '--strict', '--deployed', deployed, '-o', 'markdown'], joined);
  expect([warned.code, warned.stdout]).toEqual([
    1,
    expect.stringMatching(/5 jobs join.*waits-grow.*schedules-collide/s),
  ]);
  expect((await berth(['schedule', 'acme-lab'], joined)).stdout).toMatch(
    /2 will wait.*STAGGERED.*make update/s,
  );

  // 4. With the proposed crons, they do not.
  const [crons] = (await json(['schedule', 'acme-lab'], joined)).edits;
  const staggered = labRepo({
    capacities: capacity.yaml,
    tests: [...load(joining.yaml), ...load(crons.yaml)],
  });
  const { changes, findings } = await json(['check', '--deployed', deployed], staggered);
  expect(changes).toMatchObject([{ joined: 5, rescheduled: 2, after: { waitSeconds: { max: 0 } } }]);
  expect(new Set(findings.map(({ code }) => code))).toEqual(new Set(['rehearsal-takes-slot']));
}, 240_000);

it.each([
  [['size', '--p90', '1m'], 2, 'Give a queue'],
  [['size', 'gpu'], 2, '--p90 is required'],
  [['size', 'gpu', '--p90', '15'], 2, 'a duration with its unit'],
  [['size', 'gpu', '--jobs', '*', '--p90', '1m'], 2, '--as'],
  [['size', '--jobs', 'metal', '--jobs', 'lab', '--p90', '1m'], 1, 'whole name'],
  [['schedule', 'gpu'], 1, 'No queue is named'],
  [['schedule', 'gpu', '--hours', '169'], 2, 'from 1 to 168'],
])('berth %j exits with %i', async (args, code, text) =>
  expect(await berth(args, labRepo())).toMatchObject({ code, stderr: expect.stringContaining(text) }),
);
