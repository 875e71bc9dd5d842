import { describe, expect, it } from 'vitest';
import {
  BOSKOS,
  JOBS,
  MAIN,
  OWNER,
  TESTS,
  generated,
  presubmits,
  profile,
  tests,
} from '@/lib/check/fixtures/release';
import { minutesAgo, runningJob, waitingJob } from '@/lib/testing/builders';
import { bursts, historyFile, planningInstance, ranAt, readingHistory } from '@/lib/testing/planning';

const queue = 'gpu';
const ask = async (target, setup) => (await planningInstance(setup)).get(target);
const member = (name, fields = {}) => ({ name, job_queue_name: queue, labels: profile('lab'), ...fields });

it.each([
  [4, '0s', 4],
  [4, '30m', 2],
  [4, '29m', 4],
  [4, '2h', 1],
  [70, '1m', 63],
  [70, '30m', 32],
])(
  'bursts of %i with a target of %s need %i slots, and the answer is that replay',
  async (size, p90, capacity) => {
    const { get } = await planningInstance({ jobs: bursts('e2e', size, { queue }) });
    const answer = await get(`/queues/gpu/size?p90=${p90}`);
    const replay = await get(`/queues/gpu/replay?capacity=${capacity}`);
    expect(answer).toMatchObject({
      ...replay,
      caveats: expect.any(Array),
      obstacle: null,
      currentCapacity: 2,
    });
    expect(answer.curve.map((point) => point.capacity)).toContain(capacity);
    expect(answer.basis).toMatch(new RegExp(`${12 * size} runs in the 24h00m.*understates periodics`));
    if (capacity > 1) {
      const smaller = await get(`/queues/gpu/replay?capacity=${capacity - 1}`);
      expect(smaller.waitSeconds.p90).toBeGreaterThan(answer.targetSeconds);
    }
    expect(answer.edits).toMatchObject(
      capacity === 2 ? [] : [{ file: OWNER, yaml: expect.stringContaining(`gpu: ${capacity}`) }],
    );
  },
);

it.each([
  ['periodic', true],
  ['presubmit', false],
])('says whether runs of a %s would really pile up at too small a capacity', async (type, doubted) => {
  const jobs = ['a', 'b', 'c'].flatMap((name) =>
    Array.from({ length: 24 }, (_, at) => ranAt(name, 60 * (at + 1), 50, { queue, type })),
  );
  const { get } = await planningInstance({ jobs, capacity: 3 });
  const overstates = async (path) => (await get(path)).caveats.join(' ').includes('overstates the waits');
  expect(await overstates('/queues/gpu/replay?capacity=1')).toBe(doubted);
  expect(await overstates('/queues/gpu/size?p90=15m')).toBe(doubted);
  expect(await overstates('/queues/gpu/replay?capacity=3')).toBe(false);
});

it('warns that a replay is all guesses where nothing has run', async () => {
  const jobs = [1, 2, 3].map((at) => waitingJob(`w${at}`, { queue }));
  const { caveats } = await ask('/queues/gpu/replay?capacity=1', { jobs, capacity: 0 });
  expect(caveats).toEqual([expect.stringContaining('Every run time is a guess')]);
});

it.each(['', '?p90=15', '?p90=-5m'])('refuses the target %j', async (query) =>
  expect((await ask(`/queues/gpu/size${query}`, {})).error).toMatchObject({
    code: 'bad-request',
    message: expect.stringMatching(/^p90 /),
  }),
);

it.each([
  [6, true],
  [0, false],
])('with %i jobs waiting now, warns against taking slots away: %s', async (waiting, warns) => {
  const fields = { name: 'e2e', queue, createdAt: minutesAgo(2) };
  const jobs = [
    ...bursts('e2e', 1, { queue }),
    ...['a', 'b'].map((id) => runningJob(id, { ...fields, startedAt: minutesAgo(2) })),
    ...Array.from({ length: waiting }, (_, nth) => waitingJob(`waiting-${nth}`, fields)),
  ];
  const { capacity, caveats } = await ask('/queues/gpu/size?p90=15m', { jobs });
  expect([capacity, caveats.join().includes('6 jobs wait now')]).toEqual([1, warns]);
});

it('counts jobs that still wait as late, though they have no wait on record', async () => {
  const fields = { name: 'e2e', queue };
  const steady = Array.from({ length: 40 }, (_, at) => ranAt('e2e', 120 + 35 * at, 30, { queue }));
  const backlog = Array.from({ length: 20 }, (_, at) =>
    waitingJob(`w${at}`, { ...fields, createdAt: minutesAgo(20) }),
  );
  const { get } = await planningInstance({ jobs: [...steady, ...backlog] });
  expect((await get('/queues/gpu/replay?capacity=1')).waitSeconds.p90).toBe(0);
  expect(await get('/queues/gpu/size?p90=10m')).toMatchObject({
    capacity: 14,
    caveats: expect.arrayContaining([expect.stringContaining('count as late')]),
  });
});

describe('what no capacity can do', () => {
  it("names the job's own limit, or says that it is a hidden job's", async () => {
    for (const hidden of [false, true]) {
      const jobs = bursts('publish', 3, { queue, maxConcurrency: 1, hidden });
      const answer = await ask('/queues/gpu/size?p90=15m', { jobs });
      expect(answer).toMatchObject({
        capacity: null,
        obstacle: 'job-limit',
        edits: [],
        waitSeconds: { p90: 3600 },
      });
      expect(answer.explanation).toContain(hidden ? 'a hidden job (1)' : 'publish (1)');
    }
  });

  it('blames the pool, and offers only the capacity that it can serve', async () => {
    const setup = {
      jobs: bursts('e2e', 4, { queue }),
      capacity: 1,
      files: { [JOBS]: presubmits(member('e2e')) },
    };
    expect(await ask('/queues/gpu/size?p90=15m', setup)).toMatchObject({
      capacity: 4,
      obstacle: 'pool',
      pools: [{ name: 'gpu-hosts', size: 2, needed: 4 }],
      edits: [{ yaml: expect.stringContaining('gpu: 2') }],
      caveats: [
        expect.stringContaining('does not match the record'),
        expect.stringContaining('run times include waiting'),
      ],
    });
  });

  it.each([
    ['counts a heavy job as often as it can run at once', 3, { needed: 6, serves: 4 }, false],
    ['says that a job can never get more leases than the pool has', 7, { needed: 4, serves: 6 }, true],
  ])('%s', async (_, count, pool, never) => {
    const files = {
      [BOSKOS]: { resources: [{ type: 'gpu-hosts', 'max-count': 6 }] },
      [JOBS]: presubmits(member('e2e'), {
        ...generated('pull-ci-acme-app-main-big', queue),
        max_concurrency: 1,
      }),
      [TESTS]: tests([{ as: 'big', steps: { leases: [{ resource_type: 'gpu-hosts', count }] } }]),
    };
    const answer = await ask('/queues/gpu/size?p90=15m', { jobs: bursts('e2e', 4, { queue }), files });
    expect(answer).toMatchObject({ capacity: 4, obstacle: null, pools: [pool] });
    expect(answer.caveats.join(' ').includes('can never get them')).toBe(never);
  });

  it('only warns of a pool that some of the jobs do not lease', async () => {
    const files = { [JOBS]: presubmits(member('rare'), member('e2e', { labels: {} })) };
    expect(await ask('/queues/gpu/size?p90=15m', { jobs: bursts('e2e', 4, { queue }), files })).toMatchObject(
      {
        obstacle: null,
        caveats: [
          expect.stringContaining('does not match the record'),
          expect.stringContaining('Only some of the jobs'),
        ],
      },
    );
  });

  it("blames the queue for a job's limit", async () => {
    const jobs = bursts('e2e', 4, { queue, maxConcurrency: 1 });
    expect(await ask('/limits/e2e/size?p90=15m', { jobs })).toMatchObject({
      capacity: null,
      obstacle: 'queue',
    });
  });

  it.each([
    ['no runs', []],
    ['only jobs that have never run', [1, 2, 3].map((at) => waitingJob(`w${at}`, { queue }))],
  ])('gives no size for %s', async (_, jobs) =>
    expect(await ask('/queues/gpu/size?p90=15m', { jobs })).toMatchObject({
      capacity: null,
      obstacle: 'no-traffic',
      curve: [],
      edits: [],
    }),
  );
});

it('says when the traffic is thin, short or partial', async () => {
  const { caveats } = await ask('/queues/gpu/size?p90=15m', {
    kind: 'deck',
    jobs: [ranAt('e2e', 90, 30, { queue })],
  });
  expect(caveats.join(' ')).toMatch(/only 1 run.*less than half a day.*leaves out some jobs/);
});

it.each(['/queues/gpu/size?', '/size?jobs=e2*&', '/limits/e2e/size?'])(
  'goes by the stored history at %s, less its gaps',
  async (route) => {
    const history = readingHistory(await historyFile(bursts('e2e', 2, { queue })));
    expect(await ask(`${route}p90=1m`, { history })).toMatchObject({
      capacity: 2,
      jobs: 48,
      utilisation: 0.25,
      caveats: expect.arrayContaining([expect.stringContaining('gaps of 9d00h')]),
    });
  },
);

it('counts the runs that members had before they joined', async () => {
  const setup = { jobs: bursts('e2e', 2), files: { [JOBS]: presubmits(member('e2e')) } };
  expect(await ask('/queues/gpu/size?p90=1m', setup)).toMatchObject({
    capacity: 2,
    caveats: [expect.stringContaining('24 runs from before')],
  });
});

it('gives the replay and the what-if the runs that members had before they joined, as it does the size', async () => {
  const { get } = await planningInstance({
    jobs: bursts('e2e', 2),
    files: { [JOBS]: presubmits(member('e2e')) },
  });
  const { jobs, waitSeconds, notes, curve } = await get('/queues/gpu/size?p90=1h');
  expect([jobs, waitSeconds.p90, notes]).toEqual([
    24,
    1800,
    [expect.stringContaining('24 runs from before')],
  ]);
  expect(await get('/queues/gpu/replay?capacity=1')).toMatchObject({ jobs, waitSeconds, notes });
  expect(await get('/queues/gpu/what-if?capacity=1')).toMatchObject({ jobs, waitSeconds, notes, curve });
});

it('says that a capacity resumes a paused queue', async () =>
  expect(
    (await ask('/queues/gpu/size?p90=1m', { jobs: bursts('e2e', 2, { queue }), capacity: 0 })).caveats,
  ).toEqual([expect.stringContaining('resumes it')]));

it('finds the first max_concurrency of a job that has none', async () => {
  const setup = { jobs: bursts('e2e', 4), files: { [JOBS]: presubmits({ name: 'e2e' }) } };
  expect(await ask('/limits/e2e/size?p90=30m', setup)).toMatchObject({
    job: 'e2e',
    capacity: 2,
    edits: [{ file: JOBS, yaml: '- name: e2e\n  max_concurrency: 2\n' }],
  });
});

describe('a queue that does not exist yet', () => {
  const METAL = 'pull-ci-acme-app-main-metal';
  const setup = {
    jobs: [
      ...bursts(METAL, 1),
      ...bursts(`rehearse-7-${METAL}`, 1, { rehearsal: true }),
      ...bursts('by-hand', 1),
      ...bursts('unit', 5),
      ...bursts('e2e', 3, { queue }),
    ],
    files: {
      [BOSKOS]: { resources: [{ type: 'gpu-hosts', 'max-count': 9 }] },
      [TESTS]: tests([{ as: 'metal' }]),
      [JOBS]: presubmits(
        generated(METAL, undefined, profile('lab')),
        { name: 'by-hand', labels: profile('lab') },
        { name: 'unit' },
      ),
    },
  };

  it.each([`jobs=${METAL}&jobs=by-*`, `jobs=*-metal,+by-hand`, 'pool=gpu-hosts'])(
    'is sized from the runs and rehearsals of %s, with the capacity first and then the tests',
    async (query) =>
      expect(await ask(`/size?p90=1m&as=4.20&${query}`, setup)).toMatchObject({
        queue: '4.20',
        capacity: 3,
        jobs: 36,
        joining: 2,
        currentCapacity: null,
        edits: [
          { step: 'capacity', file: OWNER, yaml: 'plank:\n  job_queue_capacities:\n    "4.20": 3\n' },
          { step: 'jobs', file: TESTS, isTest: true, yaml: '- as: metal\n  job_queue_name: "4.20"\n' },
          { step: 'jobs', file: JOBS, isTest: false, yaml: '- name: by-hand\n  job_queue_name: "4.20"\n' },
        ],
      }),
  );

  it.each(['/queues/gpu/size?', '/size?as=gpu&'])(
    'adds them to the traffic of a queue that exists, at %s',
    async (route) =>
      expect(await ask(`${route}p90=1m&pool=gpu-hosts`, setup)).toMatchObject({ capacity: 6, jobs: 72 }),
  );

  it('says which queue the jobs would leave, and who else leases the pool', async () => {
    const { caveats, edits } = await ask('/size?p90=1m&jobs=e2e,by-hand', setup);
    expect(caveats.join(' ')).toMatch(/^This takes 1 job out of gpu.*1 other job also leases pool gpu-hosts/);
    expect(edits.at(-1)).toMatchObject({ file: null, yaml: expect.stringContaining('- name: e2e') });
  });

  it.each([
    ['has not yet run there', queue, bursts('e2e', 1), true],
    ['has left it since it ran', undefined, bursts('e2e', 1, { queue }), false],
  ])('goes by the definition of a job that %s', async (_, job_queue_name, jobs, leaves) => {
    const files = { [JOBS]: presubmits({ name: 'e2e', job_queue_name }) };
    const { caveats } = await ask('/size?p90=1m&jobs=e2e', { jobs, files });
    expect(caveats.join(' ').includes('1 job out of gpu')).toBe(leaves);
  });

  it('belongs in the main config when it has no owner', async () =>
    expect((await ask('/size?p90=1m&jobs=e2e', setup)).edits[0]).toMatchObject({ file: MAIN }));

  it('is not found if nothing matches', async () => {
    expect((await ask('/size?p90=1m&jobs=metal', setup)).error).toMatchObject({ code: 'not-found' });
    expect((await ask('/size?p90=1m&pool=gpu', setup)).error.message).toContain('Jobs lease gpu-hosts');
    expect((await ask('/size?p90=1m', setup)).error).toMatchObject({ code: 'bad-request' });
  });
});

describe('hidden jobs', () => {
  const hidden = { hidden: true };
  const setup = {
    jobs: [
      ...bursts('open', 1),
      ...bursts('secret', 3, hidden),
      runningJob('twin', { name: 'open', ...hidden }),
    ],
    files: {
      [JOBS]: presubmits(
        { name: 'open', labels: profile('lab') },
        { name: 'secret', labels: profile('lab'), ...hidden },
        { name: 'secret-too', labels: profile('secret'), ...hidden },
      ),
    },
  };

  it.each([
    ['/size?jobs=secret', '/size?jobs=wrong'],
    ['/size?jobs=open,sec*', '/size?jobs=open,wro*'],
    ['/size?jobs=*', '/size?jobs=open'],
    ['/size?jobs=sec*&pool=gpu-hosts', '/size?jobs=wro*&pool=gpu-hosts'],
    ['/size?pool=secret-quota-slice', '/size?pool=wrong'],
    ['/queues/gpu/size?jobs=secret', '/queues/gpu/size?jobs=wrong'],
    ['/limits/secret/size?', '/limits/wrong/size?'],
  ])('are not confirmed by the guess %s', async (right, wrong) => {
    const { get } = await planningInstance(setup);
    expect(await get(`${right}&p90=1m`)).toEqual(await get(`${wrong}&p90=1m`));
  });

  it('are counted when they lease the pool, and left out of the YAML', async () => {
    const { get } = await planningInstance(setup);
    const answer = await get('/size?p90=1m&pool=gpu-hosts');
    expect(answer).toMatchObject({ capacity: 4, joining: 2 });
    expect(answer.caveats.join(' ')).toContain('can overbook the pool');
    expect(JSON.stringify([answer, await get('/pools')])).not.toContain('secret');
  });
});
