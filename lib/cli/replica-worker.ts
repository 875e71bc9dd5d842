import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { expose, transfer, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { Replica } from '@/lib/instance/replica';
import { Answers } from '@/lib/server/answers';
import type { MainApi, ReplicaApi, ReplicaSetup } from './replica-thread';
import { settingsOf } from './settings';
import { storeOnPort } from './store-thread';

// The replica's own thread. Forecasts, rewinds and long lists are worked out here, so that they hold up no live page.

const { setup, mainPort } = workerData as { setup: ReplicaSetup; mainPort: MessagePort };
const main = wrap<MainApi>(nodeEndpoint(mainPort));
const onFault = (error: unknown): void => void main.onFault(error);
const replica = new Replica({
  source: setup.source,
  liveFeeds: setup.liveFeeds,
  settings: settingsOf(setup),
  at: setup.flags.at,
  store: storeOnPort(() => main.openStorePort() as Promise<MessagePort>),
  events: {
    onMoreRuns: (lines) => void main.onMoreRuns(lines),
    onStoreFailure: (cause) => void main.onStoreFailure(cause),
  },
  onFault,
});
const cancels = new Map<number, AbortController>();
let answers: Answers | undefined;

const api: ReplicaApi = {
  apply: (update) => replica.apply(update),
  forecast: (group) => replica.forecast(group),
  async answer(ticket, question, unsaved) {
    const cancel = new AbortController();
    cancels.set(ticket, cancel);
    const instance = await replica.ready(unsaved);
    answers ??= new Answers(instance, { onFault });
    const reply = await answers.askHere(question, { signal: cancel.signal });
    cancels.delete(ticket);
    return transfer(reply, [reply.body.buffer]);
  },
  cancel: (ticket) => cancels.get(ticket)?.abort(),
};
expose(api, nodeEndpoint(parentPort as MessagePort));
