import { expect, it } from 'vitest';
import { DAY } from '@/lib/domain/time';
import { finishedJob, minutesAgo, prowConfig, runningJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';

/** One slot that is always in use, with waits of two hours. Sinker has removed the jobs created over a day ago. */
const spared = (fields) => [
  ...Array.from({ length: 43 }, (_, index) => 1435 - 30 * index).map((age) =>
    finishedJob(`run-${age}`, {
      ...fields,
      createdAt: minutesAgo(age),
      startedAt: minutesAgo(age - 120),
      completedAt: minutesAgo(age - 150),
    }),
  ),
  runningJob('last', { ...fields, createdAt: minutesAgo(145), startedAt: minutesAgo(25) }),
];

it.each([
  ['queue', { queue: 'gpu' }, { gpu: 1 }],
  ['job', { name: 'e2e', maxConcurrency: 1 }, {}],
])("a %s's trend starts after the runs that sinker has removed", async (kind, fields, capacities) => {
  const { get } = instanceOf({
    jobs: spared(fields),
    config: { ...prowConfig(capacities), maxJobAgeMs: DAY },
  });
  for (const path of ['/lines', '/lines?at=10m']) {
    const { items, trendSeconds } = await get(path);
    expect(items).toMatchObject([{ kind, trend: { running: Array(24).fill(1) } }]);
    expect(trendSeconds).toBeGreaterThan(20 * 3600);
  }
});
