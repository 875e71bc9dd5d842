import fc from 'fast-check';
import { expect, it } from 'vitest';
import { byAge } from '@/lib/domain/job';
import { NOW, limits, waitingJob } from '@/lib/testing/builders';
import { admit, mayStart } from './admit';
import { IncrementalAdmission } from './incremental-admission';

const jobs = fc
  .array(
    fc.record({
      name: fc.constantFrom('a', 'b', 'c'),
      queue: fc.constantFrom(null, 'x', 'x', 'x', 'y', 'undefined'),
      maxConcurrency: fc.nat(3),
      createdAt: fc.nat(8).map((age) => NOW - age * 1000),
    }),
    { minLength: 1, maxLength: 20, size: 'max' },
  )
  .map((list) => list.map((fields, index) => waitingJob(`pj-${index}`, fields)).sort(byAge));
const capacity = fc.integer({ min: -1, max: 4 });
const change = fc.record({
  action: fc.constantFrom('wait', 'wait', 'wait', 'wait', 'block', 'run', 'leave', 'leave'),
  pick: fc.nat(),
  tieBreak: fc.nat(99).map((percent) => percent / 100),
});
const rounds = fc.array(fc.array(change, { maxLength: 6 }), { maxLength: 25, size: 'max' });
const AFTER = {
  wait: { state: 'triggered', completedAt: null },
  block: { state: 'triggered', completedAt: NOW },
  run: { state: 'pending', completedAt: null },
  leave: { state: 'success', completedAt: null },
};

it('starts the oldest job that admit would start, and stops when admit would start none', () => {
  let starts = 0;
  fc.assert(
    fc.property(jobs, capacity, capacity, rounds, (all, x, y, changes) => {
      const given = limits({ x, y });
      const gates = new IncrementalAdmission(all, (queue) => given.queues.get(queue)?.value ?? null);
      // Twice, to show that nothing outlives `clear`.
      for (const scenario of [changes, changes.toReversed()]) {
        gates.clear();
        const cluster = all.map((job) => ({ ...job, ...AFTER.leave }));
        const verdicts = () => admit(cluster, given, NOW).verdicts;
        const used = new Set();
        for (const round of scenario) {
          for (const { action, pick, tieBreak } of round) {
            const index = pick % all.length;
            if ((action === 'wait' || action === 'block') && used.has(index)) continue;
            used.add(index);
            gates[action](index, tieBreak);
            cluster[index] = { ...all[index], ...AFTER[action] };
          }
          for (let index = gates.next(); index !== null; index = gates.next()) {
            expect(
              verdicts()
                .filter(mayStart)
                .map(({ job }) => job),
            ).toContain(cluster[index]);
            expect(verdicts().find(mayStart).job.createdAt).toBe(cluster[index].createdAt);
            cluster[index] = { ...all[index], ...AFTER.run };
            starts++;
          }
          expect(verdicts().filter(mayStart)).toEqual([]);
          for (const { job, reason, blockers } of verdicts()) {
            if (reason === 'abandoned') continue;
            const failing = blockers.map((blocker) => (blocker.reason === 'job-limit' ? 'job' : 'queue'));
            expect(failing).toContain(gates.stoppedAt(cluster.indexOf(job)));
          }
        }
      }
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(starts).toBeGreaterThan(1000);
});

it('gives one slot to the luckier of two jobs created in the same second', () => {
  const gates = new IncrementalAdmission(
    [waitingJob('a', { queue: 'x' }), waitingJob('b', { queue: 'x' })],
    () => 1,
  );
  gates.wait(0, 0.9);
  gates.wait(1, 0.1);
  expect([gates.next(), gates.next()]).toEqual([1, null]);
});
