import { expect, it } from 'vitest';
import { queueLine } from '@/lib/domain/line';
import { NOW, minutesAgo, pastRuns, prowConfig, runningJob, waitingJob } from '@/lib/testing/builders';
import { instanceOf } from '@/lib/testing/test-instance';
import { UNTIL_DONE } from './forecast-cache';

const inQueue = (queue) => [
  ...pastRuns(queue, 12, { queue }),
  runningJob(`${queue}-holder`, { queue, name: queue }),
  ...[9, 8, 7].map((age) =>
    waitingJob(`${queue}-${age}`, { queue, name: queue, createdAt: minutesAgo(age) }),
  ),
];
const setup = { config: prowConfig({ gpu: 1, arm: 1 }), jobs: [...inQueue('gpu'), ...inQueue('arm')] };

it('drops the forecasts that nobody waits for any longer, and makes those that someone does', async () => {
  const snapshot = await instanceOf(setup).instance.snapshot();
  const [gpu, arm] = [queueLine('gpu'), queueLine('arm')];
  const gone = new AbortController();
  const asked = [
    snapshot.forecasts.refresh(snapshot, [gpu, arm], { ...UNTIL_DONE, signal: gone.signal }),
    snapshot.forecasts.refresh(snapshot, [arm], UNTIL_DONE),
  ];
  gone.abort();
  await Promise.all(asked);
  expect([gpu, arm].map((line) => Boolean(snapshot.forecasts.get(snapshot, line)))).toEqual([false, true]);
});

it('keeps the forecasts of those who still wait when a slot frees', async () => {
  const { instance, get, change } = instanceOf(setup);
  await get('/queues/gpu');
  const holder = setup.jobs.find(({ id }) => id === 'gpu-holder');
  await change({ events: [{ type: 'updated', job: { ...holder, state: 'success', completedAt: NOW } }] });
  const snapshot = await instance.snapshot();
  const kept = ['gpu-8', 'gpu-7'].map(
    (id) => snapshot.forecasts.get(snapshot, snapshot.jobs.get(id))?.starts.get(id).kind,
  );
  expect(kept).toEqual(['forecast', 'forecast']);
});
