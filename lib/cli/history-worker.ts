import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { SqlStore } from '@/lib/history/sql/sql-store';
import type { StoreApi, StoreThreadData } from './store-thread';
import { lowerThreadPriority } from './threads';

// The store's own thread. SQLite's calls are synchronous, and summing up a month is long on any database.

lowerThreadPriority();
const { setup, stopFlag } = workerData as StoreThreadData;
const beforeStatement = (): void => {
  if (Atomics.load(stopFlag, 0) !== 0) process.exit();
};
const store =
  'demo' in setup
    ? (await import('./demo-store')).demoStore(setup.demo, beforeStatement)
    : new SqlStore({ ...setup, beforeStatement });
const api: StoreApi = {
  call: (method, parameters) => Reflect.apply(store[method], store, parameters) as Promise<unknown>,
  serve: (port) => expose(api, nodeEndpoint(port)),
  exit: () => process.exit(),
};
api.serve(parentPort as MessagePort);
