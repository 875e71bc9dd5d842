import { expect, it } from 'vitest';
import { whyNotComparable } from '@/lib/api/report-text';
import { bursts, historyFile, planningInstance, readingHistory } from '@/lib/testing/planning';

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
