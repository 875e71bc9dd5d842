import type { Logger } from 'pino';
import { IN_MEMORY } from '@/lib/history/location';
import type { Health } from '@/lib/instance/health';
import type { Instance } from '@/lib/instance/instance';

/** Logs each change in the instance's health, once. */
export function logHealth(instance: Instance, log: Logger): void {
  let before: Health = {
    ready: false,
    checked: false,
    stale: false,
    sourceError: null,
    configError: null,
    store: null,
    warnings: [],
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
    for (const warning of now.warnings)
      if (!before.warnings.includes(warning)) log.warn({ event: 'warning' }, warning);
    before = now;
  };
  instance.subscribe(compare);
  compare();
}
