import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { JOBS, TESTS, generated, tests } from '@/lib/check/fixtures/release';
import { runCheck } from '@/lib/check/run';
import { DEFAULT_SUPPLEMENTAL_SUFFIX, loadConfig } from '@/lib/config/load';
import { MINUTE } from '@/lib/domain/time';
import { NOW, minutesAgo, prowConfig, runningJob, waitingJob } from '@/lib/testing/builders';
import { historyFile, planningInstance, ranAt, readingHistory } from '@/lib/testing/planning';
import { cronMatches, referenceHorologium } from '@/lib/testing/reference-horologium';
import { instanceOf } from '@/lib/testing/test-instance';

const queue = 'gpu';
const WEEK = 7 * 24 * 60;
const now = NOW / MINUTE;
const minuteOf = (time) => time && Date.parse(time) / MINUTE;
const periodic = (name, fields) => ({ name, job_queue_name: queue, ...fields });
const lastRun = (name, minutes, fields = {}) => ranAt(name, 600, minutes, { queue, ...fields });
const clockTimes = ({ items }) =>
  items.map(({ job, at, skipped }) => `${job} ${at.slice(11, 16)}${skipped ? ' skipped' : ''}`);
const firingsInCycle = (cron) =>
  Array.from({ length: 2 * WEEK }, (_, at) => now + at).filter((at) => cronMatches(cron, at)).length;

async function scheduleOf(periodics, { query = '', files = {}, ...setup } = {}) {
  const { get } = await planningInstance({ files: { [JOBS]: { periodics }, ...files }, ...setup });
  return get(`/queues/gpu/schedule?${query}`);
}

it.each([
  ['has been lowered', 'success', 62, true],
  ['is what its runs fail at', 'failure', 180, false],
])('a periodic whose timeout %s runs as long as that allows', async (_, state, minutes, warns) => {
  const nightly = periodic('nightly', { cron: '0 2 * * *', decoration_config: { timeout: '1h0m0s' } });
  const { periodics, caveats } = await scheduleOf([nightly], { jobs: [lastRun('nightly', 180, { state })] });
  expect(periodics).toMatchObject([{ runSeconds: minutes * 60 }]);
  expect(caveats.join(' ').includes('timeout that is shorter')).toBe(warns);
});

it('lists the same runs, waits and skips as a Horologium that ticks', async () => {
  const crons = [
    '0 * * * *',
    '0 2 * * *',
    '15 1/6 * * *',
    '0,30 9-17 * * 1-5',
    '0 2 */2 * *',
    '45 */3 * * *',
  ];
  const schedule = fc.oneof(
    fc.record({ cron: fc.constantFrom(...crons) }),
    fc.record({ interval: fc.integer({ min: 30, max: 600 }) }),
    fc.record({ minimumInterval: fc.integer({ min: 20, max: 600 }) }),
  );
  const job = fc.tuple(schedule, fc.integer({ min: 5, max: 200 }), fc.integer({ min: 1, max: 500 }));
  let [skips, waits] = [0, 0];
  const agree = async (drawn, capacity) => {
    const jobs = drawn.map(([when, runMinutes, ago], at) => ({
      name: `job-${at}`,
      ...when,
      runMinutes,
      ago,
      lastRunAt: now - ago,
    }));
    const definitions = jobs.map(({ name, cron, interval, minimumInterval }) =>
      periodic(
        name,
        cron
          ? { cron }
          : interval
            ? { interval: `${interval}m` }
            : { minimum_interval: `${minimumInterval}m` },
      ),
    );
    const runs = jobs.flatMap(({ name, ago, runMinutes }) => [
      ranAt(name, 2000, runMinutes, { queue }),
      ago < runMinutes
        ? runningJob(name, { name, queue, startedAt: minutesAgo(ago) })
        : ranAt(name, ago, runMinutes, { queue }),
    ]);
    const { items } = await scheduleOf(definitions, { jobs: runs, capacity, query: 'hours=72' });
    const expected = referenceHorologium(jobs, capacity, now, now + 72 * 60);
    expect(items.map(({ job, at, skipped, start }) => [job, minuteOf(at), skipped, minuteOf(start)])).toEqual(
      expected.map(({ job, at, skipped, start }) => [job, at, skipped, start]),
    );
    skips += expected.filter(({ skipped }) => skipped).length;
    waits += expected.filter(({ at, start }) => start > at).length;
  };
  await fc.assert(
    fc.asyncProperty(fc.array(job, { minLength: 1, maxLength: 6 }), fc.integer({ min: 1, max: 3 }), agree),
    {
      seed: 1,
      numRuns: 40,
    },
  );
  expect(Math.min(skips, waits)).toBeGreaterThan(100);
}, 120_000);

it('starts an interval with no run at once, and a cron only when it fires', async () => {
  const answer = await scheduleOf(
    [periodic('a', { interval: '24h' }), periodic('b', { cron: '0 14 * * *' })],
    { query: 'hours=3' },
  );
  expect(clockTimes(answer)).toEqual(['a 12:00', 'b 14:00']);
  expect(answer).toMatchObject({
    waitSeconds: { p90: null },
    items: [{ end: null }, { waitSeconds: null }],
    basis: null,
  });
  expect(answer.caveats[0]).toContain('No run time is on record');
});

it('counts @every from the last run, and loses a firing while that runs', async () => {
  const answer = await scheduleOf([periodic('a', { cron: '@every 1h' })], {
    jobs: [ranAt('a', 100, 90, { queue })],
    query: 'hours=3',
  });
  expect(clockTimes(answer)).toEqual(['a 12:20', 'a 13:20 skipped', 'a 14:20']);
});

it('goes by a last run from before the job joined the queue, which holds no slot', async () => {
  const jobs = [ranAt('a', 600, 90), runningJob('r', { name: 'a' }), lastRun('b', 10)];
  const answer = await scheduleOf(
    [periodic('a', { cron: '0 * * * *' }), periodic('b', { cron: '0 13 * * *' })],
    { jobs, capacity: 1, query: 'hours=2' },
  );
  expect(clockTimes(answer)).toEqual(['a 13:00 skipped', 'b 13:00', 'a 14:00']);
  expect(answer.waitSeconds.max).toBe(0);
});

it('lets one run wait in a paused queue and skips the rest, unless a capacity is tried', async () => {
  const setup = { jobs: [lastRun('a', 10)], capacity: 0 };
  const hourly = [periodic('a', { cron: '@hourly' })];
  const paused = await scheduleOf(hourly, { ...setup, query: 'hours=3' });
  expect(clockTimes(paused)).toEqual(['a 13:00', 'a 14:00 skipped', 'a 15:00 skipped']);
  expect(paused).toMatchObject({ headline: expect.stringContaining('paused'), waitSeconds: { max: null } });
  expect((await scheduleOf(hourly, { ...setup, query: 'hours=3&capacity=1' })).skipped).toBe(0);
});

it("waits behind the jobs that are there now, and behind a job's own limit", async () => {
  const e2e = { name: 'e2e', queue, type: 'presubmit', maxConcurrency: 1 };
  const jobs = [lastRun('a', 10), lastRun('e2e', 60, e2e), runningJob('r', e2e), waitingJob('w', e2e)];
  const { items, active, caveats } = await scheduleOf([periodic('a', { cron: '5 12 * * *' })], { jobs });
  expect(items).toMatchObject([{ waitSeconds: 45 * 60 }]);
  expect(active.map(({ id }) => id)).toEqual(['r', 'w']);
  expect(caveats).toEqual([expect.stringContaining('came from no schedule')]);
});

it('takes run times from the history when the cluster has none', async () => {
  const history = readingHistory(await historyFile([lastRun('a', 45)]));
  const { periodics } = await scheduleOf([periodic('a', { cron: '@weekly' })], { history });
  expect(periodics).toMatchObject([{ runSeconds: 45 * 60, runBasis: 'own', samples: 2 }]);
});

it('does not expect a stuck run to end', async () => {
  const jobs = [
    ranAt('a', 3000, 10, { queue }),
    runningJob('r', { name: 'a', queue, startedAt: minutesAgo(900) }),
  ];
  expect((await scheduleOf([periodic('a', { cron: '@hourly' })], { jobs })).skipped).toBe(24);
});

it('says that it has no definitions, rather than no periodics', async () => {
  const { get } = instanceOf({ jobs: [], config: prowConfig({ gpu: 1 }) });
  expect(await get('/queues/gpu/schedule')).toMatchObject({
    jobTree: 'absent',
    headline: expect.stringContaining('--job-config-path'),
  });
  expect((await get('/queues/gpu/schedule?hours=169')).error.message).toBe(
    'hours must be a whole number from 1 to 168.',
  );
});

it('stops early, and says so, when too many runs are due', async () => {
  const everyMinute = ['a', 'b', 'c'].map((name) => periodic(name, { cron: '* * * * *' }));
  const { window, caveats, items } = await scheduleOf(everyMinute, {
    jobs: [lastRun('a', 1)],
    query: 'hours=168&limit=5',
  });
  expect([items.length, minuteOf(window.to) < now + WEEK]).toEqual([5, true]);
  expect(caveats.at(-1)).toContain('Too many runs');
});

describe('staggering', () => {
  const colliding = (crons, minutes) => ({
    periodics: crons.map((cron, at) => periodic(`job-${at}`, { cron })),
    jobs: crons.map((_, at) => lastRun(`job-${at}`, minutes)),
  });

  it.each([
    [['0 2 * * *', '0 2 * * *', '0 2 * * *'], 120],
    [['0 */6 * * *', '0 0,12 * * *', '0 0/6 * * *'], 60],
    [['0 23 * * 1', '0 23 * * 1', '30 23 * * 1,3'], 180],
    [['0 * * * *', '0 * * * *', '0,30 * * * *'], 10],
    [['1 17 1-31/2 * *', '1 17 * * *'], 240],
  ])('parts %j at the same frequency, as a ticking Horologium confirms', async (crons, runMinutes) => {
    const { periodics, jobs } = colliding(crons, runMinutes);
    const { stagger } = await scheduleOf(periodics, { jobs, capacity: 1 });
    const staggered = periodics.map(
      ({ name, cron }) => stagger.moves.find(({ job }) => job === name)?.to ?? cron,
    );
    const longestWait = (texts) => {
      const played = texts.map((cron, at) => ({ name: `job-${at}`, cron, runMinutes, lastRunAt: now - 600 }));
      return (
        60 * Math.max(...referenceHorologium(played, 1, now, now + WEEK).map(({ at, start }) => start - at))
      );
    };
    expect(staggered.map(firingsInCycle)).toEqual(crons.map(firingsInCycle));
    expect(staggered.map((cron) => cron.split(' ').slice(2))).toEqual(
      crons.map((cron) => cron.split(' ').slice(2)),
    );
    expect(stagger.moves.length).toBeLessThan(crons.length);
    expect([stagger.before.waitSeconds.max, stagger.after.waitSeconds.max]).toEqual([longestWait(crons), 0]);
    expect(longestWait(staggered)).toBe(0);
  });

  it.each([
    ['there are slots for all', ['0 2 * * *', '0 2 * * *'], 60, 2],
    ['they fire on different days', ['1 17 1-31/2 * *', '1 17 2-31/2 * *'], 600, 1],
    ['the day has no room for them', ['0 * * * *', '0 * * * *', '0 * * * *'], 59, 1],
  ])('proposes nothing if %s', async (_, crons, minutes, capacity) => {
    const { periodics, jobs } = colliding(crons, minutes);
    expect(await scheduleOf(periodics, { jobs, capacity })).toMatchObject({ stagger: null, edits: [] });
  });

  it.each([
    [['0 2 20 * *', '0 2 20 * *'], 180, /^job-0 and job-1 are due together at 02:00 UTC.*by hand/],
    [['0 9 20 * *', '0 9 20 * *', '0 2 * * *', '0 2 * * *'], 60, /^job-0 and job-1 .* 09:00 UTC.*by hand/],
    [['0 * * * *', '0 * * * *', '0 * * * *'], 59, /no times that are clearly better/],
    [['0 2 * * *', '0 2 * * *'], 1, /wait under five minutes/],
    [['0 2 * * *', '0 2 * * *'], 60, null],
  ])('says why it leaves any of %j, of %i minutes, due together', async (crons, minutes, reason) => {
    const { periodics, jobs } = colliding(crons, minutes);
    const { caveats } = await scheduleOf(periodics, { jobs, capacity: 1 });
    expect(caveats.filter((caveat) => caveat.includes('due together'))).toEqual(
      reason ? [expect.stringMatching(reason)] : [],
    );
  });

  it('says so if the mean wait falls and the longest rises', async () => {
    const { periodics } = colliding(
      ['0,45 22 * * *', '30 15 1 * * *', '35 * * * *', '0 2,14 * * 0,6', '0 3 1 * 1', '0 0 */2 * *'],
      0,
    );
    const jobs = [39, 13, 20, 17, 33, 40].map((minutes, at) => lastRun(`job-${at}`, minutes));
    expect((await scheduleOf(periodics, { jobs, capacity: 1 })).stagger.summary).toMatch(
      /cuts the mean wait .*, but some runs wait longer: .*longest 14m → 15m/,
    );
  });

  it.each([{ interval: '24h' }, { minimum_interval: '22h' }])('moves a cron away from %j', async (when) => {
    const periodics = [periodic('nightly', { cron: '0 2 * * *' }), periodic('daily', when)];
    const jobs = [lastRun('nightly', 120), lastRun('daily', 120)];
    const { stagger } = await scheduleOf(periodics, { jobs, capacity: 1 });
    expect(stagger.moves).toMatchObject([{ job: 'nightly' }]);
    expect([stagger.before.waitSeconds.max, stagger.after.waitSeconds.max]).toEqual([7200, 0]);
  });

  it('parts crons of one minute even with no run on record, and claims no waits', async () => {
    const { periodics } = colliding(['@weekly', '@weekly', '10 0 * * 3'], 0);
    expect((await scheduleOf(periodics, { capacity: 1 })).stagger).toMatchObject({
      moves: [{ job: 'job-1', from: '@weekly', to: '0 1 * * 0' }],
      before: null,
    });
  });

  it('moves the shards of a test together, and edits the test', async () => {
    const cron = '0 2 * * *';
    const names = ['long', 'e2e-1of2', 'e2e-2of2'].map((name) => `periodic-ci-acme-app-main-${name}`);
    const files = {
      [TESTS]: tests([
        { as: 'long', cron },
        { as: 'e2e', cron, shard_count: 2 },
      ]),
    };
    const { stagger, edits } = await scheduleOf(
      names.map((name) => ({ ...generated(name, queue), cron })),
      { files, jobs: names.map((name, at) => lastRun(name, at === 0 ? 120 : 48)) },
    );
    expect(stagger.moves.map(({ to }) => to)).toEqual(['0 1 * * *', '0 1 * * *']);
    expect(edits).toMatchObject([
      { file: TESTS, definedAt: { line: 5 }, isTest: true, yaml: '- as: e2e\n  cron: "0 1 * * *"\n' },
    ]);
  });
});

it('counts a hidden periodic, and neither names, describes nor moves it', async () => {
  const periodics = [
    periodic('a-secret', { cron: '0 2 * * 0-6', hidden: true }),
    periodic('open', { cron: '0 2 * * *' }),
  ];
  const jobs = [
    lastRun('a-secret', 30, { hidden: true }),
    lastRun('open', 90),
    runningJob('secret', { queue, hidden: true }),
  ];
  const answer = await scheduleOf(periodics, { jobs, capacity: 1 });
  expect(JSON.stringify(answer)).not.toMatch(/secret|0-6/);
  expect(answer).toMatchObject({
    items: [{ job: 'open' }, { job: null }],
    hiddenPeriodics: 1,
    stagger: { moves: [{ job: 'open' }] },
  });
  const shown = await scheduleOf(periodics, { jobs, settings: { audience: { kind: 'show-hidden' } } });
  expect(shown.items[0].job).toBe('a-secret');
});

describe.skipIf(!process.env.BERTH_REAL_DATA)("Kubernetes' config, from BERTH_REAL_DATA", () => {
  it('has the crons of its scale queues fire as a plain matcher says, and can part those that collide', async () => {
    const inputs = {
      baseDir: join(process.env.BERTH_REAL_DATA, 'kubernetes/config'),
      configPath: 'prow/config.yaml',
      jobConfigPath: 'jobs',
      supplementalDirs: [],
      supplementalSuffix: DEFAULT_SUPPLEMENTAL_SUFFIX,
    };
    const { get } = instanceOf({
      jobs: [],
      config: loadConfig(inputs),
      check: { report: await runCheck(inputs), error: null },
    });
    const week = Array.from({ length: WEEK }, (_, at) => now + at + 1);
    for (const name of ['5k-gce-scale-test', '5k-aws-scale-test']) {
      const { items, periodics } = await get(`/queues/${name}/schedule?hours=168`);
      const crons = periodics.filter(({ field }) => field === 'cron');
      expect(crons.length).toBeGreaterThan(0);
      for (const { job, schedule } of crons) {
        const due = items.filter((item) => item.job === job).map(({ at }) => minuteOf(at));
        expect(due, job).toEqual(week.filter((minute) => cronMatches(schedule, minute)));
      }
    }
    const { stagger } = await get('/queues/test-infra-staging-image-push/schedule');
    expect(stagger.moves.map(({ to }) => to).sort()).toEqual(['0 10 * * MON', '0 8 * * MON']);
  });
});
