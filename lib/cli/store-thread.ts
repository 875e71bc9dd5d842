import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { InputError, messageOf } from '@/lib/domain/input-error';
import type { ProwConfig } from '@/lib/domain/prow-config';
import type { StoreOptions } from '@/lib/history/sql/sql-store';
import type { HistoryStore } from '@/lib/history/store';
import { HISTORY_WORKER } from './package-paths';

export type WorkerSetup = StoreOptions | { readonly demo: ProwConfig };

type Call = (...parameters: unknown[]) => Promise<unknown>;

function startWorker(workerData: WorkerSetup): Worker {
  // The thread makes much garbage and keeps little, and V8 collects it sooner in a heap that it knows to be small.
  const options = {
    workerData,
    resourceLimits: { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 768 },
  };
  if (!HISTORY_WORKER.endsWith('.ts')) return new Worker(HISTORY_WORKER, options);
  const url = JSON.stringify(pathToFileURL(HISTORY_WORKER).href);
  return new Worker(`import('tsx/esm/api').then((tsx) => (tsx.register(), import(${url})))`, {
    ...options,
    eval: true,
  });
}

/** A store on a thread of its own, which starts at the first call and again if it has died. */
export function storeOnThread(setup: WorkerSetup): HistoryStore {
  let thread: { worker: Worker; remote: Record<string, Call>; failures: Set<(error: Error) => void> } | null =
    null;

  function start(): NonNullable<typeof thread> {
    const worker = startWorker(setup);
    const failures = new Set<(error: Error) => void>();
    once(worker, 'exit')
      .then(() => 'it has stopped', messageOf)
      .then((cause) => {
        thread = null;
        for (const fail of failures) fail(new Error(`the store's thread failed: ${cause.split('\n')[0]}.`));
      });
    return { worker, remote: wrap(nodeEndpoint(worker)) as unknown as Record<string, Call>, failures };
  }

  async function call(method: string, parameters: unknown[]): Promise<unknown> {
    if (method === 'close' && !thread) return;
    const { worker, remote, failures } = (thread ??= start());
    let fail: (error: Error) => void = () => {};
    try {
      return await new Promise((resolve, reject) => {
        failures.add((fail = reject));
        remote[method]?.(...parameters).then(resolve, reject);
      });
    } catch (error) {
      // An error loses its class between threads.
      throw new InputError(messageOf(error));
    } finally {
      failures.delete(fail);
      if (method === 'close') await worker.terminate();
    }
  }

  return new Proxy({} as HistoryStore, {
    // Without this, returning the store from an async function would call its `then`.
    get: (_, method: string) =>
      method === 'then' ? undefined : (...parameters: unknown[]) => call(method, parameters),
  });
}
