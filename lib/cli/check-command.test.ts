import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startDeck } from '@/e2e/support/deck';
import { releaseRepoInputs } from '@/lib/check/release-repo';
import { E2E_JOB, MORE_JOBS, OWNER, capacities, presubmits, releaseRepo } from '@/lib/check/fixtures/release';
import { InputError } from '@/lib/domain/input-error';
import { runCheckCommand } from './check-command';

afterEach(() => void vi.restoreAllMocks());

async function run(changes, options = {}, inputs = {}) {
  let stdout = '';
  vi.spyOn(process.stdout, 'write').mockImplementation((text, done) => ((stdout += text), done?.(), true));
  const given = { ...releaseRepoInputs('.', releaseRepo(changes)), ...inputs };
  return { code: await runCheckCommand(given, { output: 'text', strict: false, ...options }), stdout };
}

const joining = (queue) => ({ [MORE_JOBS]: presubmits({ name: 'new', job_queue_name: queue }) });
const WARNING = { [OWNER]: capacities('gpu:') };

it.each([
  ['a clean tree', {}, true, 0],
  ['a note under --strict', { [OWNER]: capacities('gpu: 0') }, true, 0],
  ['a warning', WARNING, false, 0],
  ['a warning under --strict', WARNING, true, 1],
  ['an error', joining('gp'), false, 1],
])('%s gives its exit code, and JUnit agrees', async (_, changes, strict, code) => {
  expect(await run(changes, { strict, output: 'junit' })).toEqual({
    code,
    stdout: expect.stringContaining(`tests="1" failures="${code}"`),
  });
});

it.each(['configPath', 'jobConfigPath', 'ciOperatorConfigDir', 'boskosConfig', 'clusterProfilesConfig'])(
  'a missing %s is bad input',
  (input) => expect(run({}, {}, { [input]: 'none' })).rejects.toBeInstanceOf(InputError),
);

it('text gives the place, the cause, the fix and a summary', async () => {
  expect((await run(joining('gp'))).stdout).toBe(`${MORE_JOBS}:4: error [undefined-queue]
  invalid job queue name gp on job new; did you mean gpu?
  Fix: Correct job_queue_name, or define gp under plank.job_queue_capacities.

Checked 1 queue and 2 member jobs: 1 error.
`);
});

it('JSON counts the members', async () => {
  expect(JSON.parse((await run(WARNING, { output: 'json' })).stdout)).toMatchObject({
    queues: [{ name: 'gpu', capacity: 0, members: 1 }],
    findings: [{ code: 'implicit-pause', severity: 'warning', file: OWNER, line: 3 }],
  });
});

it.each([
  ['text', 'name <a>&[2J on'],
  ['junit', 'name &#60;a&#62;&#38;[2J on'],
])('in %s, a name stays text', async (output, expected) => {
  expect((await run(joining('<a>&\x1b[2J'), { output })).stdout).toContain(expected);
});

describe('--deployed with a Deck', () => {
  const config = `periodics:
- job_queue_name: gpu
  name: nightly
plank:
  job_queue_capacities:
    gpu: 2
    old: 1
presubmits:
  acme/app:
  - agent: kubernetes
    job_queue_name: "gpu"
    name: ${E2E_JOB.name}
    spec:
      containers:
      - name: new
  - agent: kubernetes
    name: new
`;

  async function against(text, changes) {
    const deck = await startDeck({ jobs: [], config: text });
    onTestFinished(() => deck.stop());
    const { stdout } = await run(changes, { output: 'json', deployed: deck.url });
    const report = JSON.parse(stdout);
    // The list of jobs is large, so it is fetched only to estimate a change.
    expect(deck.requests.map(({ path }) => path.split('?')[0])).toEqual(
      report.changes.length > 0 ? ['/config', '/prowjobs.js'] : ['/config'],
    );
    return report.findings;
  }

  it('finds the queue that goes and the job that joins, and no job that is already a member', async () => {
    expect(await against(config, joining('gpu'))).toMatchObject([
      { code: 'not-deployed', queue: 'old' },
      { code: 'rehearsal-takes-slot', file: MORE_JOBS },
    ]);
  });

  it.each([
    ['lists the same jobs', config.replace('    old: 1\n', '')],
    ['lists no jobs', capacities('gpu: 2')],
    ['has empty job sections', `periodics: []\n${capacities('gpu: 2')}presubmits: {}\n`],
  ])('finds nothing in an unchanged tree if Deck %s', async (_, text) =>
    expect(await against(text, {})).toEqual([]),
  );
});
