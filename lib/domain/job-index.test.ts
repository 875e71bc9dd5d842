import fc from 'fast-check';
import { expect, it } from 'vitest';
import { waitingJob } from '@/lib/testing/builders';
import { JobIndex } from './job-index';

const QUEUES = ['large', 'large', 'large', 'small'];
const byQueue = ({ queue }) => [queue];

it('finds what a scan finds, in groups of any size, and never changes an array that it gave', () => {
  const step = fc.record({
    id: fc.noBias(fc.nat(150)),
    queue: fc.constantFrom(...QUEUES, null),
    read: fc.constantFrom(false, false, false, false, true),
  });
  const agree = (steps) => {
    const [index, jobs, given] = [new JobIndex(), new Map(), [] as any[]];
    const set = (id, queue) => {
      const job = queue && waitingJob(`job-${id}`, { queue });
      index.set(`job-${id}`, job);
      jobs.delete(id);
      if (job) jobs.set(id, job);
    };
    const compare = () => {
      for (const queue of ['large', 'small']) {
        const found = index.find(byQueue, queue);
        const scanned = [...jobs.values()].filter((job) => job.queue === queue);
        expect(found.length === scanned.length && found.every((job, at) => job === scanned[at])).toBe(true);
        expect(index.find(byQueue, queue)).toBe(found);
        given.push([found, found.length]);
      }
    };
    for (let id = 0; id <= 150; id++) set(id, QUEUES[id % QUEUES.length]);
    compare();
    for (const { id, queue, read } of steps) {
      set(id, queue);
      if (read) compare();
    }
    compare();
    for (const id of [...jobs.keys()]) set(id, null);
    expect([...index.keys(byQueue)]).toEqual([]);
    expect(given.every(([found, length]) => found.length === length)).toBe(true);
  };
  fc.assert(fc.property(fc.array(step, { minLength: 100, maxLength: 300 }), agree), { seed: 1, numRuns: 30 });
});
