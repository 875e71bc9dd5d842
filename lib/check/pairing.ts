import { type YieldToEventLoop, forEachYielding } from './yielding';
import type { JobDefinition } from './read/jobs';
import type { Test } from './read/tests';

/** The test from which prowgen made each job. Handcrafted jobs have none. */
export type Pairing = ReadonlyMap<JobDefinition, Test>;

export async function pairTests(
  tests: readonly Test[],
  jobs: readonly JobDefinition[],
  yieldToEventLoop: YieldToEventLoop,
): Promise<Pairing> {
  // A generated name starts with its type, so the name alone is a key.
  const byJobName = new Map<string, Test[]>();
  await forEachYielding(tests, yieldToEventLoop, (test) => {
    for (const { name } of test.jobs) byJobName.set(name, [...(byJobName.get(name) ?? []), test]);
  });
  const pairing = new Map<JobDefinition, Test>();
  await forEachYielding(jobs, yieldToEventLoop, (job) => {
    const candidates = job.generated ? byJobName.get(job.name) : undefined;
    // Hyphens make names ambiguous: org a-b with repo c, and org a with repo b-c, give the same.
    const test = candidates?.find(({ org, repo }) => job.repo === `${org}/${repo}`) ?? candidates?.[0];
    if (test) pairing.set(job, test);
  });
  return pairing;
}
