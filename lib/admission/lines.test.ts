import fc from 'fast-check';
import { expect, it } from 'vitest';
import { NOW, limits, waitingJob } from '@/lib/testing/builders';
import { Admission, admit, mayStart } from './admit';
import { noLines, recountLines } from './lines';

const anyJob = fc.record({
  name: fc.constantFrom('a', 'b', 'c'),
  namespace: fc.constantFrom('ci', 'ci', 'ci', 'ci', 'other'),
  agent: fc.constantFrom('kubernetes', 'kubernetes', 'kubernetes', 'jenkins'),
  queue: fc.constantFrom(null, 'x', 'x', 'y', 'undefined'),
  maxConcurrency: fc.nat(2),
  state: fc.constantFrom('triggered', 'triggered', 'pending', 'scheduling', 'success', 'new'),
  createdAt: fc.nat(6).map((age) => NOW - age * 60_000),
});
const anyChange = fc.tuple(fc.nat(14), fc.option(anyJob));
const batches = fc.array(fc.array(anyChange, { maxLength: 4 }), { maxLength: 20, size: 'max' });
const capacity = fc.integer({ min: -1, max: 4 });
const anyLimits = fc.tuple(capacity, capacity, fc.nat(4)).map(([x, y, global]) => limits({ x, y }, global));

it('equals admission from scratch after any changes, and recounts only the lines that they touch', () => {
  fc.assert(
    fc.property(batches, anyLimits, (all, given) => {
      const jobs = new Map();
      let lines = noLines('ci');
      for (const batch of all) {
        const transitions = batch.map(([id, fields]) => {
          const transition = {
            before: jobs.get(id) ?? null,
            after: fields && waitingJob(`pj-${id}`, fields),
          };
          if (fields) jobs.set(id, transition.after);
          else jobs.delete(id);
          return transition;
        });
        const [earlier, copy] = [lines, structuredClone(lines)];
        lines = recountLines(lines, transitions);

        const scratch = admit([...jobs.values()], given, NOW);
        const admission = new Admission(lines, given, NOW, { complete: true, ended: [] });
        expect(lines).toEqual(scratch.admission.lines);
        expect(lines.all.waiting.map((job) => admission.verdictOf(job))).toEqual(scratch.verdicts);
        expect(new Set(admission.frontVerdicts().filter(mayStart))).toEqual(
          new Set(scratch.verdicts.filter(mayStart)),
        );
        expect(earlier).toEqual(copy);
        const changed = transitions.flatMap(({ before, after }) => [before, after]);
        for (const [kind, field] of [
          ['queue', 'queue'],
          ['job', 'name'],
        ]) {
          for (const [name, members] of earlier[kind]) {
            if (!changed.some((job) => job?.[field] === name)) expect(lines[kind].get(name)).toBe(members);
          }
        }
      }
    }),
    { seed: 1, numRuns: 150 },
  );
});
