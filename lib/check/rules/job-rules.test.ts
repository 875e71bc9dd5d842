import { describe, expect, it } from 'vitest';
import { deployedFromCheckout } from '../deployed';
import { releaseRepoInputs } from '../release-repo';
import { runCheck } from '../run';
import {
  BOSKOS,
  E2E_JOB,
  E2E_TEST,
  JOBS,
  MORE_JOBS,
  OTHER,
  OWNER,
  PROFILES,
  TESTS,
} from '../fixtures/release';
import { capacities, check, generated, presubmits, profile, releaseRepo, tests } from '../fixtures/release';

const found = async (changes) => (await check(changes)).findings;
const finding = (code, file, text) => ({ code, file, message: expect.stringContaining(text) });
const handcrafted = (fields) => ({ [MORE_JOBS]: presubmits({ name: 'by-hand', ...fields }) });

describe('undefined-queue', () => {
  it.each([
    ['GPU', 'invalid job queue name GPU on job by-hand; did you mean gpu?'],
    ['constructor', 'the nearest defined name is gpu'],
  ])('reports %s at its line', async (queue, text) => {
    const report = await check(handcrafted({ job_queue_name: queue }));
    expect(report.findings).toMatchObject([
      { ...finding('undefined-queue', MORE_JOBS, text), line: 4, queue },
    ]);
    expect(report.rejection).toBe(report.findings[0]);
    expect(report.queues).toContainEqual(expect.objectContaining({ name: queue, capacity: null }));
  });

  it.each([
    ['"4.20"', '4.20', 'job_queue_name: "4.20"'],
    ['"on"', 'on', 'job_queue_name: "on"'],
    ['4.20', '"4.20"', 'Quote the name under plank.job_queue_capacities: "4.20"'],
    ['"4.20"', '4.21', 'Correct job_queue_name, or define 4.21'],
  ])('queue %s, named as %s, is told: %s', async (key, name, fix) => {
    const changes = { [OTHER]: capacities(`${key}: 1`), [MORE_JOBS]: `periodics: [job_queue_name: ${name}]` };
    expect((await found(changes))[0]).toMatchObject({
      code: 'undefined-queue',
      fix: expect.stringContaining(fix),
    });
  });

  it('reports a test before any job is generated', async () => {
    const report = await check({ [TESTS]: tests([E2E_TEST, { as: 'new', job_queue_name: 'gpus' }]) });
    expect(report.findings).toContainEqual(
      expect.objectContaining(finding('undefined-queue', TESTS, 'test new')),
    );
    expect(report.rejection).toBeNull();
  });

  it.each([
    ['an empty name', handcrafted({ job_queue_name: '' })],
    [
      'a number on both sides',
      { [OTHER]: capacities('4.20: 1'), [MORE_JOBS]: 'periodics: [job_queue_name: 4.2]' },
    ],
  ])('%s stays quiet', async (_, changes) => expect(await found(changes)).toEqual([]));
});

describe('stale-generated-job', () => {
  const VARIANT = TESTS.replace('main', 'main__arm');
  const periodic = 'periodic-ci-acme-app-main-arm-t';
  const presubmit = 'pull-ci-acme-app-main-arm-t';

  describe.each([
    ['a presubmit', {}, [presubmit]],
    ['a postsubmit', { postsubmit: true }, ['branch-ci-acme-app-main-arm-t']],
    ['a cron periodic', { cron: '@daily' }, [periodic]],
    ['an interval periodic', { minimum_interval: '2h' }, [periodic]],
    ['a periodic that is also a presubmit', { interval: '2h', presubmit: true }, [periodic, presubmit]],
    ["a release controller's periodic", { release_controller: true }, [periodic]],
    ['a presubmit with release_controller off', { release_controller: false }, [presubmit]],
    ['shards', { shard_count: 2 }, [`${presubmit}-1of2`, `${presubmit}-2of2`]],
  ])('%s of a variant', (_, fields, names) => {
    const repo = (testQueue, jobQueue) => {
      const jobs = (prefix) =>
        names.filter((name) => name.startsWith(prefix)).map((name) => generated(name, jobQueue));
      const refs = [{ org: 'acme', repo: 'app' }];
      return {
        [VARIANT]: tests([{ as: 't', job_queue_name: testQueue, ...fields }], { variant: 'arm' }),
        [MORE_JOBS]: {
          presubmits: { 'acme/app': jobs('pull') },
          postsubmits: { 'acme/app': jobs('branch') },
          periodics: jobs('periodic').map((job) => ({ ...job, extra_refs: refs })),
        },
      };
    };
    const stale = (text) => names.map(() => finding('stale-generated-job', MORE_JOBS, text));

    it('stays quiet when in step', async () => expect(await found(repo('gpu', 'gpu'))).toEqual([]));
    it('is behind its test', async () =>
      expect(await found(repo('gpu', ''))).toMatchObject(stale('has no queue, but')));
    it('was edited by hand', async () =>
      expect(await found(repo('', 'gpu'))).toMatchObject(stale('has queue gpu, but')));
    it('was never generated', async () => {
      expect(await found({ ...repo('gpu', 'gpu'), [MORE_JOBS]: null })).toMatchObject([
        finding('stale-generated-job', VARIANT, names[0]),
      ]);
    });
  });

  it('reports a queue on a generated job that has no test', async () => {
    expect(
      await found({ [MORE_JOBS]: presubmits(generated('pull-ci-acme-app-main-images', 'gpu')) }),
    ).toMatchObject([finding('stale-generated-job', MORE_JOBS, 'no ci-operator test')]);
  });

  it.each([
    ['acme/app/acme-app-main__fips', 'acme-app-main-fips'],
    ['acme/app/acme-app-release-4.10', 'acme-app-release-4.10'],
    ['acme/web/acme-web-main', 'acme-web-main'],
  ])('a config copied to %s lacks its jobs, whatever its metadata says', async (path, stem) => {
    const copy = `ci-operator/config/${path}.yaml`;
    expect(await found({ [copy]: tests([E2E_TEST]) })).toMatchObject([
      finding('stale-generated-job', copy, `lacks pull-ci-${stem}-e2e`),
    ]);
  });

  it('a stale job is not also said to bypass the pool', async () => {
    const jobs = presubmits(E2E_JOB, generated('pull-ci-acme-app-main-b', '', profile('lab')));
    const changes = { [JOBS]: jobs, [TESTS]: tests([E2E_TEST, { ...E2E_TEST, as: 'b' }]) };
    expect(await found(changes)).toMatchObject([{ code: 'stale-generated-job' }]);
  });

  it.each([
    ['a handcrafted job with a generated name', { [JOBS]: presubmits({ name: E2E_JOB.name }) }],
    ['a config with no metadata yet', { [TESTS]: { tests: [E2E_TEST] } }],
    [
      'a file name in no usual form',
      { [TESTS]: null, [TESTS.replace('acme-app-main', 'ci')]: tests([E2E_TEST]) },
    ],
    ['a flat folder of configs', { [TESTS]: null, [TESTS.replace('acme/app/', '')]: tests([E2E_TEST]) }],
    ['a copy outside any queue', { [TESTS.replace('main', 'a')]: tests([{ as: 'e2e' }]) }],
    ...[
      ['release/v1', 'release-v1'],
      ['a__b', 'a__b'],
    ].map(([branch, written]) => [
      `branch ${branch}`,
      {
        [TESTS.replace('main', written)]: tests([E2E_TEST], { branch }),
        [MORE_JOBS]: presubmits(generated(`pull-ci-acme-app-${written}-e2e`, 'gpu')),
      },
    ]),
    ['a checkout with no ci-operator configs', { [TESTS]: null }],
    ['a new test outside any queue', { [TESTS]: tests([E2E_TEST, { as: 'unit' }]) }],
  ])('%s stays quiet', async (_, changes) => expect(await found(changes)).toEqual([]));
});

describe('unenforced-queue', () => {
  it('reports another agent', async () => {
    expect(await found(handcrafted({ job_queue_name: 'gpu', agent: 'jenkins' }))).toMatchObject([
      finding('unenforced-queue', MORE_JOBS, 'its agent is jenkins'),
    ]);
  });

  it.each([{ job_queue_name: 'gpu', agent: '' }, { agent: 'jenkins' }])('%j stays quiet', async (fields) => {
    expect(await found(handcrafted(fields))).toEqual([]);
  });
});

describe('pools', () => {
  const sharing = (capacity) => ({
    [OTHER]: capacities(`arm: ${capacity}`),
    [OWNER]: capacities('gpu: 1'),
    ...handcrafted({ job_queue_name: 'arm', labels: profile('lab') }),
  });
  const leasing = (count) => ({
    [JOBS]: presubmits(generated(E2E_JOB.name, 'gpu')),
    [TESTS]: tests([{ ...E2E_TEST, steps: { leases: [{ resource_type: 'gpu-hosts', count }] } }]),
  });
  const noPool = { [BOSKOS]: 'resources: [{type: gpu-host, names: [a, b]}]' };
  const fallback = { [PROFILES]: null, [BOSKOS]: 'resources: [{type: lab-quota-slice, max-count: 1}]' };

  it.each([
    ['above the pool', { [OWNER]: capacities('gpu: 3') }, 'wait for a lease. This rests on the lease_type'],
    ['below the pool', { [OWNER]: capacities('gpu: 1') }, '1 lease cannot be used'],
    ['above a pool found by its usual name', fallback, 'the usual pool name for cluster profile lab'],
    ['for a lease_type that boskos lacks', noPool, 'no resource of that type'],
    ["for a test's lease that boskos lacks", { ...leasing(1), ...noPool }, 'no resource of that type'],
    ['above the pool at two leases a job', leasing(2), 'up to 4 leases'],
  ])('a capacity %s is a mismatch', async (_, changes, text) => {
    expect(await found(changes)).toMatchObject([finding('pool-mismatch', OWNER, text)]);
  });

  describe('with jobs that take different numbers of leases', () => {
    const mixed = (capacity, count, fields, size = 4) => ({
      [OWNER]: capacities(`gpu: ${capacity}`),
      [BOSKOS]: { resources: [{ type: 'gpu-hosts', 'max-count': size }] },
      [JOBS]: presubmits(E2E_JOB, { ...generated('pull-ci-acme-app-main-big', 'gpu'), ...fields }),
      [TESTS]: tests([
        E2E_TEST,
        { as: 'big', job_queue_name: 'gpu', steps: { leases: [{ resource_type: 'gpu-hosts', count }] } },
      ]),
    });

    it('a heavy job counts only as often as it can run at once', async () => {
      expect(await found(mixed(2, 3, { max_concurrency: 1 }))).toEqual([]);
      expect(await found(mixed(2, 3, {}))).toMatchObject([
        finding('pool-mismatch', OWNER, '(capacity 2, up to 3 leases a job) takes up to 6 leases'),
      ]);
    });

    it('a job that the pool can never serve is named, and does not count against the capacity', async () => {
      expect(await found(mixed(4, 5, {}))).toMatchObject([
        finding('pool-mismatch', JOBS, 'main-big takes 5 leases, but pool gpu-hosts has 4: it can never'),
      ]);
    });

    it('jobs that lease nothing are told apart', async () => {
      const changes = { [OWNER]: capacities('gpu: 3'), ...handcrafted({ job_queue_name: 'gpu' }) };
      expect(await found(changes)).toMatchObject([
        finding('pool-mismatch', OWNER, 'not every job leases it'),
      ]);
      const limited = { [JOBS]: presubmits({ ...E2E_JOB, max_concurrency: 1 }) };
      expect(await found({ ...changes, ...limited })).toEqual([]);
    });
  });

  it('queues that share a pool add up', async () => {
    expect(await found(sharing(2))).toMatchObject([
      finding('pool-mismatch', OWNER, 'together take up to 3 leases'),
      finding('pool-mismatch', OTHER, 'together take up to 3 leases'),
    ]);
  });

  it('a paused queue keeps its share of a pool', async () => {
    expect(await found(sharing(0))).toMatchObject([{ code: 'paused-queue' }]);
  });

  it('a pause does not excuse a capacity above the pool', async () => {
    expect(await found({ ...sharing(0), [OWNER]: capacities('gpu: 3') })).toMatchObject([
      { code: 'pool-mismatch' },
      { code: 'paused-queue' },
    ]);
  });

  it('an unlimited queue bypasses the one that shares its pool', async () => {
    expect(await found(sharing(-1))).toMatchObject([
      { ...finding('pool-bypassed', MORE_JOBS, 'in queue arm, which has no limit: by-hand'), queue: 'gpu' },
    ]);
  });

  it('a job outside the queue bypasses it', async () => {
    expect(await found(handcrafted({ labels: profile('lab') }))).toMatchObject([
      finding('pool-bypassed', MORE_JOBS, '1 job outside queue gpu: by-hand'),
    ]);
  });

  const resources =
    'resources: [{type: gpu-hosts, names: [a]}, {type: gpu-hosts, min-count: 0, max-count: 1}]';
  it.each([
    ['shares that fill the pool', sharing(1)],
    ['unlimited queues alone', { ...sharing(-1), [OWNER]: capacities('gpu: -1') }],
    ['a guessed pool that boskos lacks', { [PROFILES]: null }],
    [
      'a label on a handcrafted job, for a pool that boskos lacks',
      {
        ...noPool,
        [JOBS]: presubmits({ name: E2E_JOB.name, job_queue_name: 'gpu', labels: profile('lab') }),
      },
    ],
    ["a test's own lease", leasing(1)],
    ['a pool of several entries', { [BOSKOS]: resources }],
    ['a wrapped pool', { [BOSKOS]: { apiVersion: 'v1', kind: 'ConfigMap', data: { config: resources } } }],
    ['an outsider on another pool', handcrafted({ labels: profile('aws') })],
    ['no boskos config', { [BOSKOS]: null, [OWNER]: capacities('gpu: 9') }],
  ])('%s stays quiet', async (_, changes) => expect(await found(changes)).toEqual([]));

  it('the report gives the pool beside the queue', async () => {
    expect((await check()).queues).toMatchObject([
      { name: 'gpu', capacity: 2, members: [{ type: 'presubmit', repo: 'acme/app' }], pools: [{ size: 2 }] },
    ]);
  });
});

describe('against what is deployed', () => {
  async function compared(base, changes) {
    const inputs = releaseRepoInputs(releaseRepo(changes));
    const deployed = await deployedFromCheckout(inputs, releaseRepo(base));
    const { findings } = await runCheck({ ...inputs, deployed });
    return findings
      .filter(({ code }) => code !== 'unused-queue')
      .map(({ code, queue }) => `${code} ${queue}`);
  }
  const arm = (capacity = 1) => ({ [OTHER]: capacities(`arm: ${capacity}`) });
  const member = handcrafted({ job_queue_name: 'arm' });

  it.each([
    ['nothing changes', {}, {}, []],
    ['a queue lands with its job', {}, { ...arm(), ...member }, ['not-deployed arm']],
    ['a queue lands alone', {}, arm(), []],
    ['a queue is removed', arm(), {}, ['not-deployed arm']],
    ['a capacity changes', { ...arm(), ...member }, { ...arm(5), ...member }, []],
    ['a job joins a live queue', arm(), { ...arm(), ...member }, ['rehearsal-takes-slot arm']],
    ['a job joins an unlimited queue', arm(-1), { ...arm(-1), ...member }, []],
    [
      "the change mends the file of a queue's job",
      { ...arm(), [MORE_JOBS]: `${JSON.stringify(member[MORE_JOBS])}: [` },
      { ...arm(), ...member },
      [],
    ],
    ['the change mends a broken base', { [MORE_JOBS]: '[' }, {}, []],
  ])('%s', async (_, base, changes, expected) => expect(await compared(base, changes)).toEqual(expected));

  it('refuses a folder that is no checkout', async () => {
    const inputs = releaseRepoInputs(releaseRepo());
    await expect(deployedFromCheckout(inputs, `${releaseRepo()}/ci-operator`)).rejects.toThrow(
      'nor a checkout',
    );
  });
});
