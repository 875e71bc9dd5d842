import { expect, it } from 'vitest';
import { whyNotComparable } from '@/lib/api/report-text';
import {
  MORNINGS_ONLY,
  bursts,
  historyFile,
  historyOfFiles,
  planningInstance,
  readingHistory,
} from '@/lib/testing/planning';

const reading = async (kind) =>
  planningInstance({ kind, history: readingHistory(await historyFile(bursts('e2e', 2, { queue: 'gpu' }))) });

it.each([
  ['demo', 'since=7d', true],
  ['demo', 'since=12h', false],
  ['demo', 'since=7d&queue=gpu', false],
  ['cluster', 'since=7d', false],
])("says what the demo's past lacks only where it matters: %s, %s", async (kind, query, says) => {
  const { caveats } = await (await reading(kind)).get(`/report?${query}`);
  expect(caveats.join(' ').includes('only the jobs that wait in a line')).toBe(says);
});

it('says how little of the period before is on record', async () =>
  expect(whyNotComparable(await (await reading('cluster')).get('/report?since=7d'))).toBe(
    'Both have gaps, so the two cannot be compared. Only 24h00m of the period before is on record.',
  ));

it('shows the nights between imported files as gaps, and still counts them in the utilisation', async () => {
  const history = readingHistory(await historyOfFiles(MORNINGS_ONLY));
  const { get } = await planningInstance({ capacity: 3, history });
  const [past, replay, size] = await Promise.all(
    ['history?hours=336', 'replay?capacity=3', 'size?p90=5m'].map((part) => get(`/queues/gpu/${part}`)),
  );
  expect(past.gaps).toHaveLength(13);
  for (const { utilisation } of [past, replay, size]) expect(utilisation).toBeCloseTo(0.09, 1);
});

it.each([
  ['file', 'since=7d&until=2026-12-05', true],
  ['file', 'since=7d', false],
  ['cluster', 'since=2026-11-20&until=2026-11-30&at=1h', false],
  ['cluster', 'since=2026-11-20&until=2026-12-01T11:30:00Z&at=1h', true],
])('says where a clock that stands still cuts the period short: %s, %s', async (kind, query, says) => {
  const { caveats } = await (await reading(kind)).get(`/report?${query}`);
  expect(caveats.join(' ').includes('nothing later is counted')).toBe(says);
});

it("refuses to list a queue's changes of the global limit", async () =>
  expect((await (await reading('cluster')).get('/changes?queue=gpu&of=global')).error.code).toBe(
    'bad-request',
  ));
