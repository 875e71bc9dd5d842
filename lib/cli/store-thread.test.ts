import { expect, it } from 'vitest';
import { IN_MEMORY } from '@/lib/history/location';
import { NOW, finishedJob } from '@/lib/testing/builders';
import { prepareToExit } from './before-exit';
import { storeOnThread } from './store-thread';

it('has its thread end by itself before the process exits', async () => {
  const store = storeOnThread({ location: IN_MEMORY, writable: true, lockWaitMs: 0 });
  await store.claim({ namespace: 'ci', hosts: [], uids: [] });
  expect(await store.catalog()).toMatchObject({ namespace: 'ci' });
  await prepareToExit(60_000);
  // A store in memory is lost with its thread, so this one is new.
  expect(await store.catalog()).toMatchObject({ namespace: null });
  await store.close();
}, 90_000);

it('stops between two statements of a call, without waiting for its end', async () => {
  const store = storeOnThread({ location: IN_MEMORY, writable: true, lockWaitMs: 0 });
  await store.catalog();
  const sightings = Array.from({ length: 20_000 }, (_, at) => ({
    job: finishedJob(`run-${at}`),
    seenAt: NOW,
    last: true,
  }));
  const outcome = store.write({ sightings }).catch(({ message }) => message);
  await prepareToExit(60_000);
  expect(await outcome).toBe("the store's thread failed: it has stopped.");
}, 90_000);
