import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { BASE_PATH } from '@/lib/api/paths';
import { InputError, messageOf } from '@/lib/domain/input-error';
import type { Instance } from '@/lib/instance/instance';
import { Answers, type RemoteAnswers } from './answers';
import { createApi } from './api';
import { createApp } from './app';
import { EventStreams } from './event-streams';
import { type PagesLocation, startPages } from './pages';
import { Watches } from './watches';

/** How long requests in flight may take to finish on shutdown. */
const DRAIN_MS = 500;
/** Longer than any usual load balancer keeps an idle connection, so that none reuses one as it closes. Google's keeps it 600 s. */
const KEEP_ALIVE_MS = 620_000;
/** A client that takes in nothing for this long is dropped, and its reply with it. */
const SLOW_CLIENT_MS = 30_000;

export interface ServerOptions {
  readonly host: string;
  readonly port: number;
  readonly pages: PagesLocation;
  /** Works out the costly answers. */
  readonly simulationThread?: RemoteAnswers;
  readonly version: string;
  readonly onFault: (error: unknown) => void;
}

export interface RunningServer {
  readonly url: string;
  readonly close: () => Promise<void>;
}

const LISTEN_FAILURES: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is in use. Choose another with --port.',
  EACCES: 'permission is denied. Choose a port above 1023 with --port.',
  EADDRNOTAVAIL: 'this machine has no such address. Check --host.',
  ENOTFOUND: 'no such host is known. Check --host.',
};

export async function startServer(instance: Instance, options: ServerOptions): Promise<RunningServer> {
  const { host, port, version, onFault } = options;
  const answers = new Answers(instance, {
    onFault,
    remote: options.simulationThread,
    viewers: () => streams.size,
  });
  const api = createApi(answers, onFault);
  const pages = await startPages(instance, api, options.pages);
  const streams: EventStreams = new EventStreams(() => {
    const { ready, stale } = instance.health();
    return { ready, stale };
  });
  const watches = new Watches(instance, answers, onFault);
  const unsubscribe = instance.subscribe((change) => {
    streams.changed();
    watches.changed(change);
    if (change.revised) streams.revised();
  });
  const app = createApp({
    instance,
    api,
    answers,
    streams,
    watches,
    pages,
    version,
    onFault,
    dev: options.pages.dev,
  });
  // Next.js runs in this process, and needs the standard Request and Response left as they are.
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  if (!options.pages.dev) server.timeout = SLOW_CLIENT_MS;
  // A client that is still waiting for a slow answer is not a slow client.
  server.on('request', (request, response) =>
    response.on('timeout', () => (response.headersSent || !request.complete) && request.socket.destroy()),
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const cause = LISTEN_FAILURES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InputError(`Cannot listen on ${host}:${port}: ${cause}`);
  }

  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}${BASE_PATH}`,
    close: async () => {
      unsubscribe();
      streams.close();
      const closed = once(server.close(), 'close');
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await closed;
      clearTimeout(deadline);
    },
  };
}
