import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { IN_MEMORY } from '@/lib/history/location';
import type { Health } from '@/lib/instance/health';
import type { Instance } from '@/lib/instance/instance';
import { startServer } from '@/lib/server/server';
import type { Flags } from './flags';
import { captureConsole, createLogger } from './logger';
import { openInstance } from './open-instance';
import { PAGES } from './package-paths';
import { SimulationThread } from './simulation-thread';
import { untilSignal } from './until-signal';

const LAST_WRITE_WAIT_MS = 1500;
/** V8 would let each heap grow to four times what it keeps before collecting it. */
const HEAP_GROWTH = '--heap-growing-percent=30';

function logHealth(instance: Instance, log: Logger): void {
  let before: Health = {
    ready: false,
    checked: false,
    stale: false,
    sourceError: null,
    configError: null,
    store: null,
  };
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
    if (now.store?.cause && now.store.cause !== before.store?.cause)
      log.error(
        { event: 'history-failed' },
        `History is behind, as ${now.store.label} fails: ${now.store.cause}`,
      );
    if (
      now.store?.state === 'current' &&
      before.store?.state !== 'current' &&
      now.store.label !== IN_MEMORY.label
    )
      log.info({ event: 'history' }, `Berth keeps its history in ${now.store.label}`);
    before = now;
  };
  instance.subscribe(compare);
  compare();
}

export async function runServe(flags: Flags, version: string): Promise<void> {
  setFlagsFromString(HEAP_GROWTH);
  const log = createLogger();
  captureConsole(log);
  const onFault = (err: unknown): void => log.error({ event: 'fault', err }, 'Berth hit a fault of its own');
  const starting = (async () => {
    let simulationThread: SimulationThread | undefined;
    const instance = await openInstance(flags, {
      onFault,
      startCopy: (setup) => (simulationThread = new SimulationThread(setup, onFault)),
      onNoHistory: (reason) => log.warn({ event: 'history-off' }, reason),
    });
    const server = await startServer(instance, {
      host: flags.host,
      port: flags.port,
      pages: PAGES,
      simulationThread,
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
  // What a slow store misses now, it gets from the source at the next start.
  await Promise.all([
    Promise.race([running.instance.close(), sleep(LAST_WRITE_WAIT_MS)]),
    running.server.close(),
  ]);
}
