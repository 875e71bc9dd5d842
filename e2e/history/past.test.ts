import { describe, expect, it } from 'vitest';
import { ENDPOINTS } from '@/lib/api/endpoints';
import { PLANK_RECHECK } from '@/lib/domain/run-interval';
import { DAY, HOUR, MINUTE, toTimestamp } from '@/lib/domain/time';
import {
  NOW,
  finishedJob,
  pastRuns,
  prowConfig,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { bothDatabases, seen, storeAt } from './support';

const LAST_WEEK = NOW - 7 * DAY;
const after = (minutes) => LAST_WEEK + minutes * MINUTE;
const configWith = (gpu, fields = {}) => prowConfig({ gpu }, { maxJobAgeMs: DAY, ...fields });
const COMMIT = 'c0ffee12'.repeat(5);

const waiter = waitingJob('waited-last-week', {
  queue: 'gpu',
  name: 'e2e',
  createdAt: after(3),
  refs: pullRefs('acme/api', 12),
});
const secret = waitingJob('secret-run', {
  queue: 'gpu',
  name: 'secret-job',
  cluster: 'secret-cluster',
  createdAt: after(3),
  maxConcurrency: 1,
  refs: pullRefs('secret-org/secret-repo', 77),
});

for (const database of bothDatabases()) {
  describe.skipIf(database.missing)(`the past, on ${database.name}`, () => {
    async function berthOn(address, setup) {
      const store = { store: storeAt(address), label: 'test', keepMs: 400 * DAY, informsForecasts: true };
      const berth = instanceOf({
        jobs: [],
        config: configWith(2),
        ...setup,
        history: { openStore: () => store, ...setup.history },
      });
      await berth.instance.openHistory(true);
      return berth;
    }

    /** Berth watches a queue being paused for three hours and resumed, and then stops. */
    async function lastWeek(message = 'Rewire the lab') {
      const address = await database.create();
      const pause = {
        queue: 'gpu',
        at: after(1),
        from: 2,
        to: 0,
        origin: 'git',
        commit: COMMIT,
        author: 'dev-1',
        message,
        file: 'config.yaml',
      };
      const findCommits = async () => [pause];
      const { change, instance, get } = await berthOn(address, { now: LAST_WEEK, history: { findCommits } });
      let clock = 0;
      // The recorder has to see the clock move in small steps, or it takes the jump for a sleep.
      async function reach(minutes, more = {}) {
        while (clock < minutes) {
          clock = Math.min(minutes, clock + 4);
          await change({
            now: after(clock),
            source: { observedAt: after(clock) },
            ...(clock === minutes && more),
          });
        }
      }
      const updated = (fields) => ({
        events: [waiter, secret].map((job) => ({ type: 'updated', job: { ...job, ...fields } })),
      });
      await reach(2, { config: { config: configWith(0) } });
      await reach(3, updated({}));
      await reach(182);
      const whilePaused = await get('/overview');
      await reach(183, {
        config: { config: configWith(2) },
        ...updated({ state: 'pending', startedAt: after(183) }),
      });
      await reach(213, updated({ state: 'success', startedAt: after(183), completedAt: after(213) }));
      await reach(216, {
        events: [{ type: 'added', job: runningJob('cut-short', { queue: 'gpu', startedAt: after(216) }) }],
      });
      await reach(240);
      await instance.close();
      return { address, whilePaused };
    }

    it("shows last week's pause, who made it, who waited and for how long, after the cluster dropped its jobs", async () => {
      const { address, whilePaused } = await lastWeek();
      const pause = {
        queue: 'gpu',
        at: toTimestamp(after(2)),
        from: 2,
        to: 0,
        author: 'dev-1',
        message: 'Rewire the lab',
        commit: COMMIT,
        exact: true,
      };
      expect(whilePaused.attention).toMatchObject([{ kind: 'queue-paused', change: pause, since: pause.at }]);

      const { get } = await berthOn(address, {});
      expect((await get('/changes?queue=gpu')).items).toMatchObject([
        { from: 0, to: 2, at: toTimestamp(after(183)), author: null },
        pause,
      ]);
      expect(await get(`/queues/gpu?at=${toTimestamp(after(123))}`)).toMatchObject({
        state: 'paused',
        lastChange: pause,
        source: { partial: false },
        config: { limitsInDoubt: false },
        warnings: [],
        items: [
          { job: 'secret-job', reason: 'queue-paused' },
          { id: waiter.id, reason: 'queue-paused' },
        ],
      });
      expect(await get(`/jobs/${waiter.id}`)).toMatchObject({
        state: 'success',
        waitedSeconds: 3 * 3600,
        ranSeconds: 1800,
      });
      expect(await get('/pr/acme/api/12')).toMatchObject({ items: [{ id: waiter.id }], passed: 1 });
      for (const ref of ['waited-l', 'e2e', 'acme/api%2312'])
        expect(await get(`/lookup?q=${ref}`), ref).toMatchObject({ found: true });
      expect(await get('/limits/secret-job')).toMatchObject({ maxConcurrency: 1, running: 0 });
      await expect
        .poll(async () => (await get('/jobs/cut-short')).message)
        .toMatch(/no record of how it ended. It had run for 24m/);

      const history = await get('/queues/gpu/history');
      expect(history).toMatchObject({
        started: 3,
        waitSeconds: { max: 3 * 3600 },
        runSeconds: { max: 1800 },
        gaps: [{ from: toTimestamp(after(240)), to: toTimestamp(NOW) }],
        capacities: [
          { capacity: 2, recorded: true },
          { capacity: 0, recorded: true, from: pause.at },
          { capacity: 2, recorded: true, from: toTimestamp(after(183)) },
          { capacity: 2, recorded: false, from: toTimestamp(after(240)) },
        ],
      });
      expect(history.series).toHaveLength(96);
      // Of two slots for 59 minutes, two runs held one for 30 minutes each, and one for 24.
      expect(history.utilisation).toBeCloseTo(84 / 118, 3);

      // A job's own limit could not have got it past the pause, and only the queue's replay as configured has it.
      expect(await get('/limits/secret-job/replay?capacity=5')).toMatchObject({
        waitSeconds: { max: 3 * 3600 + PLANK_RECHECK / 1000 },
      });
      expect(await get('/queues/gpu/replay?capacity=5')).toMatchObject({
        waitSeconds: { max: 0 },
        asConfigured: { waitSeconds: { max: 3 * 3600 + PLANK_RECHECK / 1000 } },
        notes: [expect.stringContaining('gaps of 6d20h'), expect.stringContaining('was paused for 3h01m')],
      });

      const inGap = await get('/overview?at=3d');
      expect(inGap).toMatchObject({
        source: { partial: true },
        config: { limitsInDoubt: true },
        global: { running: 0 },
      });
      expect(inGap.warnings).toEqual([
        expect.stringMatching(/^No record of that time: Berth was not watching from/),
      ]);
      expect(await get('/report?since=8d')).toMatchObject({
        items: [{ key: 'gpu', jobs: 3, waitedHours: 6, slotHours: 1.4 }],
        gaps: [{ to: toTimestamp(LAST_WEEK) }, { from: toTimestamp(after(240)) }],
      });
    });

    it('hides what the config hides today, on every route, though it was public when it was stored', async () => {
      const { address } = await lastWeek('Make room for secret-job');
      const { get } = await berthOn(address, { config: configWith(2, { hiddenRepos: ['secret-org'] }) });
      const during = `at=${toTimestamp(after(100))}`;
      const hidden = (await get(`/queues/gpu?${during}`)).items.find((job) => job.hidden);
      expect(await get(`/jobs/${hidden.id}`)).toMatchObject({ hidden: true, state: 'success' });
      const names = { name: 'gpu', id: hidden.id, org: 'acme', repo: 'api', number: 12 };
      for (const { path } of Object.values(ENDPOINTS)) {
        for (const query of ['by=job', 'by=repo', 'by=cluster', during]) {
          const route = `${path.replace(/\{(\w+)\}/g, (_, key) => names[key])}?capacity=5&q=e2e&maintenance=9h&${query}`;
          expect(JSON.stringify(await get(route)), route).not.toMatch(/secret|dev-77|c0ffee/);
        }
      }
      for (const route of [
        '/jobs/secret-run',
        '/lookup?q=secret-job',
        '/lookup?q=secret-r',
        '/limits/secret-job',
        '/pr/secret-org/secret-repo/77',
      ])
        expect(await get(route), route).toEqual(await get(route.replaceAll('secret', 'absent')));
    });

    it('finds a limit that was idle at an earlier time, however many runs it has had since', async () => {
      const address = await database.create();
      const runs = Array.from({ length: 40 }, (_, nth) => {
        const createdAt = after(nth * 120);
        const times = { createdAt, startedAt: createdAt, completedAt: createdAt + HOUR };
        return finishedJob(`soak-${nth}`, { name: 'soak', maxConcurrency: nth === 0 ? 1 : 5, ...times });
      });
      await storeAt(address).write(seen(runs, NOW));
      const { get } = await berthOn(address, {});
      expect(await get(`/limits/soak?at=${toTimestamp(after(90))}`)).toMatchObject({
        maxConcurrency: 1,
        running: 0,
      });
    });

    it('dates a change that it missed no more exactly than it can', async () => {
      const { address } = await lastWeek();
      const { get } = await berthOn(address, {
        config: configWith(0),
        modifiedAt: { main: NOW - DAY, byFile: new Map() },
      });
      expect(await get('/queues/gpu')).toMatchObject({
        lastChange: { from: 2, to: 0, exact: false, at: toTimestamp(NOW - DAY), commit: null },
      });
      expect(await get('/queues/gpu?at=2h')).toMatchObject({ state: 'paused' });
      expect((await get('/queues/gpu?at=2d')).config.limitsInDoubt).toBe(true);
    });

    it('forecasts from stored runs, and prefers the recent ones once a job has changed', async () => {
      const address = await database.create();
      const old = (name) =>
        pastRuns(name, 100).map((job) => ({
          ...job,
          createdAt: job.createdAt - 9 * DAY,
          startedAt: job.startedAt - 9 * DAY,
          completedAt: job.completedAt - 9 * DAY,
        }));
      await storeAt(address).write(seen([...old('weekly'), ...old('sped-up')], NOW));
      const quick = [1, 2, 3, 4, 5].map((at) =>
        finishedJob(`quick-${at}`, { name: 'sped-up', completedAt: NOW - at * HOUR }),
      );
      const running = ['weekly', 'sped-up'].map((name) => runningJob(name, { name, startedAt: NOW }));
      const { get } = await berthOn(address, { jobs: [...quick, ...running] });
      const minutesToEnd = async (id) => (Date.parse((await get(`/jobs/${id}`)).finish.p50) - NOW) / MINUTE;
      expect(await minutesToEnd('weekly')).toBeCloseTo(100, -1.3);
      expect(await minutesToEnd('sped-up')).toBeCloseTo(30, -1.3);
    });
  });
}
