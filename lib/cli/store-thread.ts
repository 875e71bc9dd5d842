import { once } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { transfer } from 'comlink';
import { InputError, messageOf } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
import type { StoreOptions } from '@/lib/history/sql/sql-store';
import type { HistoryStore } from '@/lib/history/store';
import { beforeExit } from './before-exit';
import { HISTORY_WORKER } from './package-paths';
import { ThreadCalls, startWorker } from './threads';

export type WorkerSetup = StoreOptions | { readonly demo: ProwConfig };

export interface StoreThreadData {
  readonly setup: WorkerSetup;
  /** Set to have the thread end at its next statement. In the middle of a long call, it would hear no message. */
  readonly stopFlag: Int32Array;
}

/** What the store's thread exposes. */
export interface StoreApi {
  call(method: keyof HistoryStore, parameters: unknown[]): Promise<unknown>;
  /** Exposes the same on another port. */
  serve(port: MessagePort): void;
  /** Ends the thread from within. If it is ended from outside in the middle of a call, the SQLite driver aborts the process. */
  exit(): void;
}

export interface ThreadedStore {
  readonly store: HistoryStore;
  /** Opens a way to the same store for a third thread, so that its answers need not pass through this one. */
  readonly openPort: () => Promise<MessagePort>;
}

/** The thread makes much garbage and keeps little, and V8 collects it sooner in a heap that it knows to be small. */
const resourceLimits = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 768 };

const failure = (cause: string): Error => new Error(`the store's thread failed: ${cause.split('\n')[0]}.`);

function storeThrough(call: StoreApi['call']): HistoryStore {
  const method =
    (name: keyof HistoryStore) =>
    (...parameters: unknown[]) =>
      call(name, parameters).catch((error: unknown) => {
        // An error loses its class between threads.
        throw new InputError(messageOf(error));
      });
  // Without the exception, returning the store from an async function would call its `then`.
  return new Proxy({} as HistoryStore, {
    get: (_, name: keyof HistoryStore | 'then') => (name === 'then' ? undefined : method(name)),
  });
}

/** A store on a thread of its own, which starts at the first call and again if it has died. */
export function threadedStore(setup: WorkerSetup): ThreadedStore {
  let thread: { calls: ThreadCalls<StoreApi>; stop: () => Promise<unknown> } | null = null;

  function running(): NonNullable<typeof thread> {
    if (thread?.calls.alive) return thread;
    const stopFlag = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    const workerData: StoreThreadData = { setup, stopFlag };
    const worker = startWorker(HISTORY_WORKER, { workerData, resourceLimits });
    const calls = new ThreadCalls<StoreApi>(worker);
    const stop = (): Promise<unknown> => {
      Atomics.store(stopFlag, 0, 1);
      // The call never returns, and fails once the thread has ended.
      return calls.call((remote) => remote.exit()).catch(() => {});
    };
    void once(worker, 'exit')
      .then(() => 'it has stopped', messageOf)
      .then((cause) => calls.fail(failure(cause)))
      .finally(beforeExit(stop));
    return (thread = { calls, stop });
  }

  return {
    store: storeThrough(async (method, parameters) => {
      if (method === 'close' && !thread?.calls.alive) return;
      const { calls, stop } = running();
      try {
        return await calls.call((remote) => remote.call(method, parameters));
      } finally {
        if (method === 'close') await stop();
      }
    }),
    async openPort() {
      const { port1, port2 } = new MessageChannel();
      await running().calls.call((remote) => remote.serve(transfer(port1, [port1])));
      return port2;
    },
  };
}

export const storeOnThread = (setup: WorkerSetup): HistoryStore => threadedStore(setup).store;

/** The store behind a port from `openPort`. A port that has closed is replaced at the next call. */
export function storeOnPort(openPort: ThreadedStore['openPort']): HistoryStore {
  let connection: Promise<ThreadCalls<StoreApi>> | null = null;

  async function connect(): Promise<ThreadCalls<StoreApi>> {
    const port = await openPort().catch((error: unknown) => {
      connection = null;
      throw error;
    });
    const calls = new ThreadCalls<StoreApi>(port);
    port.once('close', () => {
      connection = null;
      calls.fail(failure('it has stopped'));
    });
    return calls;
  }

  return storeThrough(async (method, parameters) =>
    (await (connection ??= connect())).call((remote) => remote.call(method, parameters)),
  );
}
