import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isFinished } from '@/lib/domain/job';
import { isInLine, jobLine, queueLine } from '@/lib/domain/line';
import { rewindJob } from '@/lib/domain/rewind';
import { endOf } from '@/lib/domain/run-interval';
import { DAY, HOUR, MINUTE } from '@/lib/domain/time';
import { joinParts, linePart } from '@/lib/history/line-summary';
import { ownerOf } from '@/lib/history/owner';
import { ReportBuilder } from '@/lib/history/report';
import { splitAtEvery } from '@/lib/history/spans';
import { startedRuns } from '@/lib/history/started-runs';
import {
  NOW,
  finishedJob,
  limits,
  minutesAgo,
  pullRefs,
  runningJob,
  waitingJob,
} from '@/lib/testing/builders';
import { ALL_TIME, bothDatabases, byUid, seen, storeAt } from './support';

const minutes = fc.oneof(fc.nat(120), fc.nat(5 * 1440));
/** Twelve days of runs, from a moment long to several days. */
const someRuns = (seed, count) =>
  fc
    .sample(
      fc.record({
        age: fc.noBias(fc.nat(12 * 1440)),
        wait: minutes,
        run: minutes,
        queue: fc.constantFrom('gpu', 'arm', null),
        name: fc.constantFrom('e2e', 'unit', 'nightly'),
        state: fc.constantFrom('success', 'failure', 'aborted'),
        started: fc.constantFrom(true, true, true, false),
        hidden: fc.constantFrom(false, false, true),
        repo: fc.constantFrom('acme/api', 'acme/embargo'),
        agent: fc.constantFrom('kubernetes', 'kubernetes', 'kubernetes', 'jenkins'),
      }),
      { seed, numRuns: count },
    )
    .map(({ age, wait, run, started, repo, ...fields }, at) =>
      rewindJob(
        waitingJob(`run-${seed}-${at}`, {
          ...fields,
          maxConcurrency: fields.name === 'e2e' ? 2 + Number(age > 5000) : 0,
          refs: pullRefs(repo, at),
          createdAt: minutesAgo(age),
          startedAt: started ? minutesAgo(age - wait) : null,
          completedAt: minutesAgo(age - wait - run),
        }),
        NOW,
      ),
    );

const maintain = async (store, keepMs = null, now = NOW) => {
  while (await store.maintain(now, keepMs));
};

const observation = (at, capacities, witnessed = true) => ({
  at,
  limits: limits(capacities),
  witnessed,
  commit: null,
  files: new Map(),
});

for (const database of bothDatabases()) {
  describe.skipIf(database.missing)(`a store on ${database.name}`, () => {
    const newStore = async () => storeAt(await database.create());

    it('gives back every field of a job, whatever its text', async () => {
      const odd = `'); drop table berth_runs; -- \0 \ud800 ☕ "$1" ? ${Array.from({ length: 900 }, (_, at) => at * 7919).join('')}`;
      const jobs = [
        waitingJob('plain'),
        finishedJob('full', {
          queue: 'gpu',
          maxConcurrency: 2 ** 40,
          url: 'https://deck.example.org/view/1',
          buildId: '1',
          refs: [...pullRefs('acme/api', 1, 2), ...pullRefs('acme/web')],
          hidden: true,
          tenant: 'red',
          rehearsal: true,
          report: false,
          context: 'ci/prow/e2e',
          createdByTide: true,
          timeoutMs: HOUR,
          podRunningTimeoutMs: DAY,
          description: 'Job succeeded.',
        }),
        runningJob(odd, {
          name: odd,
          queue: odd,
          cluster: odd,
          tenant: odd,
          buildId: odd,
          refs: pullRefs(`${odd}/${odd}`, 2 ** 52),
        }),
        waitingJob('no-tenant', { tenant: '' }),
      ];
      const store = await newStore();
      await store.write(seen(jobs, NOW));
      expect(byUid(await store.runsDuring(ALL_TIME, null))).toEqual(byUid(jobs));
      expect(await store.runsDuring(ALL_TIME, queueLine(odd))).toEqual([jobs[2]]);
    });

    it('keeps the latest state of a job, once, in whatever order its states come', async () => {
      const done = finishedJob('a', {
        createdAt: minutesAgo(200),
        startedAt: minutesAgo(150),
        completedAt: minutesAgo(60),
      });
      const states = [190, 140, 100, 10].map((age) => ({
        job: rewindJob(done, minutesAgo(age)),
        seenAt: minutesAgo(age),
        last: true,
      }));
      const store = await newStore();
      const orders = fc.sample(fc.shuffledSubarray(states, { minLength: 1 }), { seed: 1, numRuns: 25 });
      for (const [at, order] of orders.entries()) {
        const id = `job-${at}`;
        const sightings = order.map((state) => ({ ...state, job: { ...state.job, id, uid: id } }));
        for (const batch of at % 2 ? [sightings] : sightings.map((one) => [one]))
          await store.write({ sightings: batch });
        expect(await store.write({ sightings })).toBe(0);
        const latest = Math.max(...order.map(({ seenAt }) => seenAt));
        const found = (await store.find({ by: 'idPrefix', value: id })).filter((job) => job.id === id);
        expect(found).toMatchObject([
          latest === minutesAgo(10)
            ? { state: 'success', completedAt: done.completedAt }
            : {
                state: 'end-unknown',
                completedAt: latest,
                startedAt: latest > done.startedAt ? done.startedAt : null,
              },
        ]);
      }
    });

    it('finds the runs of a window as a scan would', async () => {
      const [store, jobs] = [await newStore(), someRuns(1, 300)];
      await store.write(seen(jobs, NOW));
      const windows = fc.sample(fc.tuple(fc.noBias(fc.nat(13 * 1440)), minutes), { seed: 2, numRuns: 20 });
      for (const [age, length] of windows) {
        const window = { from: minutesAgo(age), to: minutesAgo(age - length) };
        const active = jobs.filter(
          (job) => job.createdAt <= window.to && (!isFinished(job) || endOf(job) >= window.from),
        );
        expect(byUid(await store.runsDuring(window, null))).toEqual(byUid(active));
        for (const line of [queueLine('gpu'), jobLine('e2e')]) {
          const own = active.filter((job) => job.agent === 'kubernetes' && isInLine(job, line));
          expect(byUid(await store.runsDuring(window, line))).toEqual(byUid(own));
        }
      }
    });

    it('sums up the same from its daily summaries as from the runs, as more runs come', async () => {
      const address = await database.create();
      const store = storeAt(address);
      const window = { from: NOW - 10 * DAY - 17 * MINUTE, to: NOW };
      const question = {
        window: { from: NOW - 5 * DAY, to: NOW },
        by: 'repo',
        queue: null,
        now: NOW,
        audience: { kind: 'public' },
        hiddenRepos: ['acme/embargo'],
      };
      const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort();
      async function expectSums(jobs, unsaved = []) {
        for (const line of [queueLine('gpu'), jobLine('e2e'), jobLine('unit')]) {
          const ofLine = (some) => some.filter((job) => job.agent === 'kubernetes' && isInLine(job, line));
          const hours = splitAtEvery(HOUR, window).map(({ from }) => from);
          const { usage, jobLimits, ...expected } = joinParts([linePart(ofLine(jobs), window, hours, true)]);
          const summary = await store.summarise(line, window, 96, ofLine(unsaved));
          expect(summary).toMatchObject(expected);
          expect(sorted(summary.usage)).toEqual(sorted(usage));
          if (line.kind === 'job') expect(summary.jobLimits).toEqual(jobLimits);
        }
        const builder = new ReportBuilder(question);
        builder.add(startedRuns(jobs, ALL_TIME));
        const { groups, ...expected } = builder.finish();
        const report = await store.report(question, unsaved);
        expect(report).toMatchObject(expected);
        expect(sorted(report.groups)).toEqual(sorted(groups));
        expect(report.groups.map(({ key }) => key).sort()).toEqual(['acme/api', null]);
      }

      const all = someRuns(3, 300);
      const earlier = all.flatMap((job) => rewindJob(job, NOW - 3 * DAY) ?? []);
      await store.write(seen(earlier, NOW - 3 * DAY));
      await maintain(store);
      expect((await database.rows(address, 'select day from berth_day_summaries')).length).toBeGreaterThan(
        30,
      );
      await expectSums(earlier);
      await expectSums(
        all,
        all.filter((job) => endOf(job) >= NOW - 3 * DAY),
      );
      await store.write(seen(all, NOW));
      await expectSums(all);
      await maintain(store);
      await expectSums(all);
    });

    it('ends a job that vanished where Berth stopped watching, and takes its real end if that turns up', async () => {
      const [lost, kept] = [runningJob('lost', { startedAt: minutesAgo(300) }), runningJob('kept')];
      const store = await newStore();
      const watched = { kind: 'watched', partial: false, from: minutesAgo(400), to: minutesAgo(200) };
      await store.write({ ...seen([lost, kept], minutesAgo(300)), spans: [watched] });
      await store.endMissing([kept.uid], NOW);
      expect(await store.openRuns()).toEqual([kept]);
      const found = () => store.find({ by: 'idPrefix', value: 'lost' });
      expect(await found()).toMatchObject([{ state: 'end-unknown', completedAt: minutesAgo(200) }]);
      await store.write(
        seen([{ ...lost, state: 'failure', completedAt: minutesAgo(100) }], minutesAgo(100), true),
      );
      expect(await found()).toMatchObject([{ state: 'failure', completedAt: minutesAgo(100) }]);
    });

    it('deletes what is older than it is to keep, but no change of a limit', async () => {
      const [store, jobs] = [await newStore(), someRuns(4, 200)];
      const spans = [{ kind: 'watched', partial: false, from: NOW - 12 * DAY, to: NOW }];
      const observations = [observation(NOW - 12 * DAY, { gpu: 1 }), observation(NOW - 11 * DAY, { gpu: 0 })];
      await store.write({ ...seen(jobs, NOW), spans, observations });
      await maintain(store, 4 * DAY);
      expect(byUid(await store.runsDuring(ALL_TIME, null))).toEqual(
        byUid(jobs.filter((job) => endOf(job) >= NOW - 4 * DAY)),
      );
      expect(await store.catalog()).toMatchObject({
        spans: [{ from: NOW - 4 * DAY, to: NOW }],
        entries: [{ queue: null }, { queue: 'gpu', to: 1 }, { queue: 'gpu', to: 0 }],
      });
    });

    it('joins the spans that touch, and no others', async () => {
      const span = (from, to, kind = 'watched') => ({ kind, partial: false, from, to });
      const store = await newStore();
      await store.write({
        spans: [span(10, 20), span(30, 40), span(60, 70), span(20, 30), span(35, 65, 'files')],
      });
      expect((await store.catalog()).spans).toEqual([span(10, 40), span(35, 65, 'files'), span(60, 70)]);
    });

    it('lets replicas migrate and write at once, and has each job and each change once', async () => {
      const address = await database.create();
      // SQLite's calls block, so its replicas need processes of their own, and the tests of faults give them those.
      const stores = Array.from({ length: database.name === 'SQLite' ? 1 : 4 }, () => storeAt(address));
      const jobs = someRuns(5, 200);
      await Promise.all(
        [0, 1, 2, 3].map(async (replica) => {
          const store = stores[replica % stores.length];
          await store.claim(ownerOf('ci', jobs));
          await store.write({
            observations: [observation(minutesAgo(60) + replica * 1000, { gpu: 2 }, false)],
          });
          await store.write(seen(replica % 2 ? jobs : jobs.toReversed(), NOW));
          await store.write({ observations: [observation(minutesAgo(9) - replica * 1000, { gpu: 0 })] });
          await maintain(store);
        }),
      );
      expect(byUid(await stores[0].runsDuring(ALL_TIME, null))).toEqual(byUid(jobs));
      const { entries } = await stores[0].catalog();
      expect(entries.filter(({ queue }) => queue === 'gpu')).toMatchObject([
        { to: 2, origin: 'first' },
        { from: 2, to: 0 },
      ]);
    });

    it("refuses another Prow's jobs, and knows its own after its Deck has moved", async () => {
      const at = (host, id) => finishedJob(id, { url: `https://${host}/view/${id}` });
      const store = await newStore();
      await store.claim(ownerOf('ci', [at('one.example.org', 'a')]));
      await store.write(seen([at('one.example.org', 'a')], NOW));
      await expect(store.claim(ownerOf('prow', []))).rejects.toThrow(
        'belongs to another Prow: its jobs are in the namespace "ci"',
      );
      await expect(store.claim(ownerOf('ci', [at('two.example.org', 'b')]))).rejects.toThrow(
        'belongs to another Prow',
      );
      await store.claim(ownerOf('ci', []));
      await store.claim(ownerOf('ci', [at('new.example.org', 'a')]));
      await store.claim(ownerOf('ci', [at('new.example.org', 'c')]));
    });

    it('is refused untouched if a newer Berth wrote it, even while this one runs', async () => {
      const address = await database.create();
      const running = storeAt(address);
      await running.write(seen([waitingJob('a')], NOW));
      await database.rows(address, "update berth_meta set value = '99' where key = 'version'");
      for (const store of [running, storeAt(address), storeAt(address, false)]) {
        await expect(store.write(seen([waitingJob('b')], NOW))).rejects.toThrow(
          'written by a newer Berth, in format 99',
        );
        await expect(store.catalog()).rejects.toThrow('Upgrade Berth');
      }
      expect(await database.rows(address, 'select id from berth_runs')).toMatchObject([{ id: 'a' }]);
    });

    it('finds a run by its id, its build and each of its pull requests', async () => {
      const batch = finishedJob('0a1b2c3d-batch', {
        buildId: '77',
        refs: [...pullRefs('acme/API', 1, 2), ...pullRefs('acme/web', 3)],
      });
      const store = await newStore();
      await store.write(seen([batch, finishedJob('0a1b2c3e', { refs: pullRefs('acme/web', 1) })], NOW));
      for (const lookup of [
        { by: 'idPrefix', value: '0a1b2c3d' },
        { by: 'buildId', value: '77' },
        { by: 'name', value: batch.name },
        { by: 'pull', repo: 'api', number: 1 },
        { by: 'pull', repo: 'Api', number: 2 },
        { by: 'pull', repo: 'web', number: 3 },
      ])
        expect(await store.find(lookup), lookup.by).toEqual([batch]);
      expect(await store.find({ by: 'idPrefix', value: '%' })).toEqual([]);
    });
  });
}
