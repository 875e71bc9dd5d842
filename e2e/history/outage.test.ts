import { expect, it } from 'vitest';
import { DAY, MINUTE } from '@/lib/domain/time';
import { NOW, runningJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { ALL_TIME, newFile, storeAt } from './support';

it('a job that outlasts an outage, and vanishes while Berth is away, ran until Berth last saw it', async () => {
  const file = newFile();
  const history = {
    openStore: () => ({ store: storeAt(file), label: file, keepMs: 90 * DAY, informsForecasts: false }),
  };
  const { instance, change } = instanceOf({ jobs: [runningJob('long')], history });
  await instance.openHistory(true);
  const reader = storeAt(file, false);
  await expect
    .poll(async () => (await reader.catalog()).spans.length, { timeout: 20_000 })
    .toBeGreaterThan(0);
  const observe = (minutes, stale = false) =>
    change({ now: NOW + minutes * MINUTE, source: { observedAt: NOW + minutes * MINUTE, stale } });
  await observe(1);
  await observe(2, true);
  await observe(3);
  await observe(5);
  await instance.close();

  const store = storeAt(file);
  await store.endMissing([], NOW + 60 * MINUTE);
  expect(await store.runsDuring(ALL_TIME, null)).toMatchObject([
    { state: 'end-unknown', completedAt: NOW + 5 * MINUTE },
  ]);
});
