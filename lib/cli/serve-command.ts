import type { Logger } from 'pino';
import type { Health, Instance } from '@/lib/instance/instance';
import { startServer } from '@/lib/server/server';
import type { Flags } from './flags';
import { captureConsole, createLogger } from './logger';
import { openInstance } from './open-instance';
import { PAGES } from './package-paths';
import { untilSignal } from './until-signal';

function logHealth(instance: Instance, log: Logger): void {
  let before: Health = { ready: false, checked: false, stale: false, sourceError: null, configError: null };
  const compare = (): void => {
    const now = instance.health();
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
  instance.subscribe(compare);
  compare();
}

export async function runServe(flags: Flags, version: string): Promise<void> {
  const log = createLogger();
  captureConsole(log);
  const onFault = (err: unknown): void => log.error({ event: 'fault', err }, 'Berth hit a fault of its own');
  const starting = (async () => {
    const instance = await openInstance(flags, onFault);
    const server = await startServer(instance, {
      host: flags.host,
      port: flags.port,
      pages: PAGES,
      version,
      onFault,
    });
    const { kind, label } = instance.identity();
    const showing = kind === 'demo' ? 'the demo, a simulated Prow' : label;
    log.info(
      { event: 'listening', url: server.url, source: kind, version },
      `Berth is listening on ${server.url} and shows ${showing}`,
    );
    logHealth(instance, log);
    return { instance, server };
  })();

  const stopping = untilSignal();
  const running = await Promise.race([starting, stopping]);
  log.info({ event: 'stopping', signal: await stopping }, 'Berth is stopping');
  if (typeof running === 'string') return;
  running.instance.stop();
  await running.server.close();
}
