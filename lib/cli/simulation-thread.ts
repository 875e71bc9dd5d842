import { once } from 'node:events';
import { MessageChannel, type MessagePort, type Worker } from 'node:worker_threads';
import { expose, transfer } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { messageOf } from '@/lib/domain/input-error';
import type { RemoteForecasts } from '@/lib/instance/forecast-runner';
import type { UnsavedJobs } from '@/lib/instance/instance-history';
import type { CopyOptions } from '@/lib/instance/instance-copy';
import type { CopyEvents, CopyLink, CopyUpdate } from '@/lib/instance/copy-update';
import type { RemoteAnswers } from '@/lib/server/answers';
import type { Question } from '@/lib/server/question';
import type { Reply } from '@/lib/server/reply';
import { SIMULATION_WORKER } from './package-paths';
import type { SettingsInputs } from './settings';
import type { ThreadedStore } from './store-thread';
import { ThreadCalls, startWorker } from './threads';

export type SimulationSetup = SettingsInputs & Pick<CopyOptions, 'source' | 'liveFeeds'>;

/** What the simulation thread exposes. */
export interface SimulationApi extends Pick<RemoteForecasts, 'forecast'> {
  apply(update: CopyUpdate): void;
  answer(ticket: number, question: Question, unsaved: UnsavedJobs | undefined): Promise<Reply>;
  cancel(ticket: number): void;
}

/** What the main thread exposes to it. */
export interface MainApi extends CopyEvents {
  onFault(error: unknown): void;
  openStorePort(): Promise<MessagePort>;
}

/** A smaller young generation than Node's default saves tens of megabytes, at little cost in time. */
const resourceLimits = { maxYoungGenerationSizeMb: 24, maxOldGenerationSizeMb: 4096 };

/** The thread that makes forecasts and costly answers, from a copy of the instance. */
export class SimulationThread implements CopyLink, RemoteAnswers {
  private store: ThreadedStore | undefined;
  private readonly worker: Worker;
  private readonly calls: ThreadCalls<SimulationApi>;
  private events: CopyEvents | undefined;
  private tickets = 0;

  constructor(
    setup: SimulationSetup,
    private readonly onFault: (error: unknown) => void,
  ) {
    const { port1, port2: mainPort } = new MessageChannel();
    const main: MainApi = {
      onFault,
      onMoreRuns: (lines) => this.events?.onMoreRuns(lines),
      onStoreFailure: (cause) => this.events?.onStoreFailure(cause),
      openStorePort: async () => {
        const port = await (this.store as ThreadedStore).openPort();
        return transfer(port, [port]);
      },
    };
    expose(main, nodeEndpoint(port1));
    const workerData = { setup, mainPort };
    this.worker = startWorker(SIMULATION_WORKER, { workerData, transferList: [mainPort], resourceLimits });
    this.calls = new ThreadCalls(this.worker);
    void once(this.worker, 'exit')
      .then(() => 'it has stopped', messageOf)
      .then((cause) => this.giveUp(cause));
  }

  get alive(): boolean {
    return this.calls.alive;
  }

  /** Lets the copy read the store that the instance has opened. */
  useStore(store: ThreadedStore): void {
    this.store = store;
  }

  listen(events: CopyEvents): void {
    this.events = events;
  }

  send(update: CopyUpdate): void {
    // A copy that has missed an update would give wrong answers.
    this.calls
      .call((remote) => remote.apply(update))
      .catch((error: unknown) => this.giveUp(messageOf(error)));
  }

  readonly forecast: RemoteForecasts['forecast'] = (group) =>
    this.calls.call((remote) => remote.forecast(group));

  answer(question: Question, unsaved: UnsavedJobs | undefined, signal: AbortSignal): Promise<Reply> {
    signal.throwIfAborted();
    const ticket = this.tickets++;
    const cancel = (): void => void this.calls.call((remote) => remote.cancel(ticket)).catch(() => {});
    signal.addEventListener('abort', cancel);
    return this.calls.call((remote) => remote.answer(ticket, question, unsaved));
  }

  private giveUp(cause: string): void {
    if (!this.alive) return;
    const error = new Error(`The thread for simulations failed, so they now run on the main one: ${cause}`);
    this.calls.fail(error);
    void this.worker.terminate();
    this.onFault(error);
  }
}
