import { constants, getPriority, setPriority } from 'node:os';
import { pathToFileURL } from 'node:url';
import { type MessagePort, Worker, type WorkerOptions } from 'node:worker_threads';
import { type Remote, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';

/** `file` is TypeScript under `npm run dev`. */
export function startWorker(file: string, options: WorkerOptions): Worker {
  if (!file.endsWith('.ts')) return new Worker(file, options);
  const url = JSON.stringify(pathToFileURL(file).href);
  return new Worker(`import('tsx/esm/api').then((tsx) => (tsx.register(), import(${url})))`, {
    ...options,
    eval: true,
  });
}

/** Calls the methods that another thread exposes. Comlink alone would wait for ever on one that has died. */
export class ThreadCalls<Api> {
  private readonly remote: Remote<Api>;
  private readonly failures = new Set<(error: Error) => void>();
  private death: Error | null = null;

  constructor(port: Worker | MessagePort) {
    this.remote = wrap<Api>(nodeEndpoint(port));
  }

  get alive(): boolean {
    return this.death === null;
  }

  /** Fails the calls that are under way, and all later ones. */
  fail(error: Error): void {
    this.death = error;
    for (const fail of this.failures) fail(error);
  }

  async call<Result>(ask: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    if (this.death) throw this.death;
    let fail: (error: Error) => void = () => {};
    try {
      return await new Promise((resolve, reject) => {
        this.failures.add((fail = reject));
        ask(this.remote).then(resolve, reject);
      });
    } finally {
      this.failures.delete(fail);
    }
  }
}

/** Where the cores are too few for all threads, the one that answers live pages and probes should go first. */
export function lowerThreadPriority(): void {
  // Only on Linux does a priority belong to one thread, and not to the whole process.
  if (process.platform === 'linux')
    setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
}
