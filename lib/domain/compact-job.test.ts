import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pullRefs, waitingJob } from '@/lib/testing/builders';
import { compactJob } from './compact-job';

// So few values make refs that differ in one field only.
const word = fc.constantFrom('a', 'b');
const maybeWord = fc.constantFrom('a', null);
const plain = { noNullPrototype: true };
const pull = fc.record(
  { number: fc.nat(1), author: maybeWord, title: maybeWord, link: maybeWord, sha: maybeWord },
  plain,
);
const refs = fc.record(
  { org: word, repo: word, link: maybeWord, baseRef: maybeWord, pulls: fc.array(pull, { maxLength: 2 }) },
  plain,
);

describe('compactJob', () => {
  it('gives an equal job, whichever jobs came before', () => {
    fc.assert(
      fc.property(
        fc.array(refs, { maxLength: 3 }),
        fc.string({ maxLength: 300, size: 'max' }),
        (all, name) => {
          const job = waitingJob('one', { name, refs: all });
          expect(compactJob(job)).toStrictEqual(job);
        },
      ),
      { numRuns: 5000 },
    );
  });

  it('keeps the timeouts of a pod', () => {
    const job = waitingJob('one', { podTimeouts: { unscheduled: 1000, pending: null } });
    expect(compactJob(job)).toStrictEqual(job);
  });

  it('shares the refs of one push, also beside extra refs', () => {
    const first = compactJob(waitingJob('one', { refs: pullRefs('acme/api', 7) }));
    const second = compactJob(structuredClone({ ...first, id: 'two' }));
    const third = compactJob(
      waitingJob('three', { refs: [...pullRefs('acme/api', 7), ...pullRefs('acme/tools')] }),
    );
    expect(second.refs).toBe(first.refs);
    expect(third.refs[0]).toBe(first.refs[0]);
  });

  it('forgets refs once many others have come', () => {
    const refsOf = (number: number) =>
      compactJob(waitingJob('one', { refs: pullRefs('acme/web', number) })).refs;
    const first = refsOf(0);
    for (let number = 1; number <= 20_000; number++) refsOf(number);
    expect(refsOf(0)).not.toBe(first);
  });
});
