import { expect, it } from 'vitest';
import { IN_MEMORY } from '@/lib/history/location';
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
