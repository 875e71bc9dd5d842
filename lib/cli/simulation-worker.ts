import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { expose, transfer, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { InstanceCopy } from '@/lib/instance/instance-copy';
import { Answers } from '@/lib/server/answers';
import type { MainApi, SimulationApi, SimulationSetup } from './simulation-thread';
import { settingsOf } from './settings';
import { storeOnPort } from './store-thread';
import { lowerThreadPriority } from './threads';

// The simulation thread. Forecasts, rewinds and long lists are worked out here, so that they hold up no live page.

lowerThreadPriority();
const { setup, mainPort } = workerData as { setup: SimulationSetup; mainPort: MessagePort };
const main = wrap<MainApi>(nodeEndpoint(mainPort));
const onFault = (error: unknown): void => void main.onFault(error);
const copy = new InstanceCopy({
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

const api: SimulationApi = {
  apply: (update) => copy.apply(update),
  forecast: (group) => copy.forecast(group),
  async answer(ticket, question, unsaved) {
    const cancel = new AbortController();
    cancels.set(ticket, cancel);
    const instance = await copy.ready(unsaved);
    answers ??= new Answers(instance, { onFault });
    const reply = await answers.askHere(question, { signal: cancel.signal });
    cancels.delete(ticket);
    return transfer(reply, [reply.body.buffer]);
  },
  cancel: (ticket) => cancels.get(ticket)?.abort(),
};
expose(api, nodeEndpoint(parentPort as MessagePort));
