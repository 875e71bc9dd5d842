import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import type { Definition } from './catalog';
import type { TrafficBlock } from './traffic-block';

// These jobs keep every state of a pod on show. `pods.ts` says what becomes of their pods.

/** Both of Plank's timeouts for a pod that does not start, as `demo/` sets them. */
const POD_TIMEOUT = 40 * MINUTE;

const handcrafted = (
  type: Definition['type'],
  name: string,
  cluster: string,
  queue?: string,
): Definition => ({
  name,
  type,
  repo: 'release',
  cluster,
  queue,
  minutes: 40,
  failureRate: 0.1,
});

export const WINDOWS_E2E = handcrafted('postsubmit', 'post-installer-windows-e2e', 'build03', 'windows');
export const WINDOWS_SMOKE = handcrafted('postsubmit', 'post-installer-windows-smoke', 'build03', 'windows');
export const SCAN_IMAGES = handcrafted('periodic', 'periodic-scan-images', 'build02');
export const COLLECT_LOGS = handcrafted('periodic', 'periodic-collect-logs', 'build01');
/** Plank is slow to hear from this cluster, so it neither reports the one pod's end nor replaces the other. */
export const PRUNE_CACHE = handcrafted('periodic', 'periodic-prune-cache', 'build04');
export const SYNC_MIRRORS = handcrafted('periodic', 'periodic-sync-mirrors', 'build04');
export const EDGE_SOAK = handcrafted('periodic', 'periodic-edge-soak', 'build-edge');

/** Each run is created just before the last one ends, so that one is always running. */
function backToBack(block: TrafficBlock, definition: Definition, period: number, error?: string): void {
  for (const time of block.every(period)) {
    block.create(definition, time - 5 * SECOND, { endsAt: () => time + period, error });
  }
}

/** A queue that is full but broken: of its four holders, two have no node and one has no lease. */
export function windows(block: TrafficBlock): void {
  block.every(POD_TIMEOUT / 4).forEach((turn, index) => {
    const [definition, error] = index % 2 === 0 ? [WINDOWS_E2E, 'Pod scheduling timeout.'] : [WINDOWS_SMOKE];
    block.create(definition, turn - 25 * MINUTE, { endsAt: () => turn + POD_TIMEOUT, error });
  });
}

/** Periodics outside any queue, each of which stays in one state. */
export function upkeep(block: TrafficBlock): void {
  backToBack(block, SCAN_IMAGES, POD_TIMEOUT, 'Pod pending timeout.');
  backToBack(block, COLLECT_LOGS, 12 * MINUTE);
  for (const definition of [PRUNE_CACHE, SYNC_MIRRORS, EDGE_SOAK]) backToBack(block, definition, HOUR);
}
