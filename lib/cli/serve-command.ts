import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { startServer } from '@/lib/server/server';
import { prepareToExit } from './before-exit';
import type { Flags } from './flags';
import { logHealth } from './health-log';
import { captureConsole, createLogger } from './logger';
import { openInstance } from './open-instance';
import { PAGES } from './package-paths';
import { SimulationThread } from './simulation-thread';
import { untilSignal } from './until-signal';

const LAST_WRITE_WAIT_MS = 1500;
const EXIT_WAIT_MS = 400;
/** V8 would let each heap grow to four times what it keeps before collecting it. */
const HEAP_GROWTH = '--heap-growing-percent=30';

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
  await prepareToExit(EXIT_WAIT_MS);
}
