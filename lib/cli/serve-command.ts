import { join } from 'node:path';
import type { Logger } from 'pino';
import type { BoardStore, Health } from '@/lib/board/store';
import { startServer } from '@/lib/server/server';
import type { Flags } from './flags';
import { captureConsole, createLogger } from './logger';
import { openStore } from './open-store';
import { untilSignal } from './until-signal';

function logHealth(store: BoardStore, log: Logger): void {
  let before: Health = { ready: false, checked: false, stale: false, sourceError: null, configError: null };
  const compare = (): void => {
    const now = store.health();
    if (now.ready && !before.ready) log.info({ event: 'ready' }, 'Berth has a full view of the jobs');
    if (now.sourceError && now.sourceError !== before.sourceError)
      log.error({ event: 'source-failed' }, now.sourceError);
    if (now.stale && !before.stale) log.warn({ event: 'stale' }, 'The data is stale');
    if (!now.stale && before.stale) log.info({ event: 'fresh' }, 'The data is current again');
    if (now.configError && now.configError !== before.configError)
      log.error({ event: 'config-failed' }, now.configError);
    if (!now.configError && before.configError)
      log.info({ event: 'config-loaded' }, 'The config loads again');
    before = now;
  };
  store.subscribe(compare);
  compare();
}

export async function runServe(flags: Flags, version: string): Promise<void> {
  const log = createLogger();
  captureConsole(log);
  const onFault = (err: unknown): void => log.error({ event: 'fault', err }, 'Berth hit a fault of its own');
  const starting = (async () => {
    const store = await openStore(flags, onFault);
    const webDir = join(import.meta.dirname, 'web');
    const server = await startServer(store, { host: flags.host, port: flags.port, webDir, version, onFault });
    const { kind, label } = store.identity();
    const showing = kind === 'demo' ? 'the demo, a simulated Prow' : label;
    log.info(
      { event: 'listening', url: server.url, source: kind, version },
      `Berth is listening on ${server.url} and shows ${showing}`,
    );
    logHealth(store, log);
    return { store, server };
  })();

  const stopping = untilSignal();
  const running = await Promise.race([starting, stopping]);
  log.info({ event: 'stopping', signal: await stopping }, 'Berth is stopping');
  if (typeof running === 'string') return;
  running.store.stop();
  await running.server.close();
}
