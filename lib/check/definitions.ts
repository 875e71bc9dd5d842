import type { CheckModel } from './model';
import type { Definition } from './report';

/** Every job definition, with what planning needs to know of it. */
export const definitionsOf = ({ jobs, pairing, subjects, claimsOf }: CheckModel): Definition[] =>
  jobs.map((job) => {
    const { name, type, repo, place, queue, maxConcurrency, agent, generated, timing, timeoutMs } = job;
    const test = pairing.get(job);
    const leases = new Map<string, number>();
    for (const { pool, count } of claimsOf(job)) leases.set(pool, (leases.get(pool) ?? 0) + count);
    return {
      ...subjects.ofJob(job),
      name,
      type,
      repo,
      place,
      queue,
      maxConcurrency,
      runByPlank: agent === 'kubernetes',
      generated,
      timing,
      timeoutMs,
      leases: [...leases].map(([pool, count]) => ({ pool, count })),
      test: test
        ? { ...subjects.ofTest(test), name: test.name, place: test.place, timing: test.timing }
        : null,
    };
  });
