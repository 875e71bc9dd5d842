import { expect, it } from 'vitest';
import { E2E_JOB, E2E_TEST, JOBS, TESTS, check, generated, presubmits, tests } from './fixtures/release';

const DIR = 'ci-operator/step-registry/lab';
const lease = (env, count = 1) => ({ resource_type: 'gpu-hosts', env, count });
const REGISTRY = {
  [`${DIR}/acquire-ref.yaml`]: { ref: { as: 'acquire', leases: [lease('A', 2)] } },
  [`${DIR}/inner-chain.yaml`]: { chain: { as: 'inner', steps: [{ ref: 'acquire' }, { chain: 'outer' }] } },
  [`${DIR}/outer-chain.yaml`]: {
    chain: { as: 'outer', steps: [{ chain: 'inner' }, { as: 'x', leases: [lease('B')] }] },
  },
  [`${DIR}/e2e-workflow.yaml`]: {
    workflow: { as: 'e2e', steps: { leases: [lease('C', 4)], pre: [{ chain: 'outer' }] } },
  },
  [`${DIR}/lab-workflow.yaml`]: { workflow: { as: 'lab', steps: { cluster_profile: 'lab' } } },
  [`${DIR}/acquire-commands.sh`]: 'a: b: c',
  [JOBS]: presubmits(generated(E2E_JOB.name, 'gpu')),
};
const checkSteps = (steps, files = {}) =>
  check({ ...REGISTRY, [TESTS]: tests([{ ...E2E_TEST, steps }]), ...files });

it.each([
  ['a step', { test: [{ ref: 'acquire' }] }, 2],
  ['chains that hold each other', { post: [{ chain: 'outer' }] }, 3],
  ['a workflow', { workflow: 'e2e' }, 7],
  ['a workflow whose phase the test empties', { workflow: 'e2e', pre: [] }, 4],
  ['a workflow and the test', { workflow: 'e2e', leases: [lease('C', 4), lease('D')] }, 8],
  ["a workflow's cluster profile", { workflow: 'lab' }, 1],
])('counts the leases of %s', async (_, steps, count) =>
  expect((await checkSteps(steps)).definitions()).toMatchObject([{ leases: [{ pool: 'gpu-hosts', count }] }]),
);

it('measures the pool by them, and says which step that rests on', async () =>
  expect((await checkSteps({ test: [{ ref: 'acquire' }] })).findings).toMatchObject([
    {
      code: 'pool-mismatch',
      message: expect.stringMatching(/2 leases a job.*rests on the leases of registry step acquire/),
    },
  ]));

it('reports a broken file of the registry, for which Plank refuses nothing', async () =>
  expect(await checkSteps({ workflow: 'none' }, { [`${DIR}/acquire-ref.yaml`]: 'ref: [' })).toMatchObject({
    findings: [{ code: 'invalid-config', file: `${DIR}/acquire-ref.yaml` }],
    rejection: null,
  }));
