import type { Job } from '@/lib/domain/job';
import type { JobSource, SourceEvent } from '@/lib/domain/job-source';
import { type ProwConfig, limitsOf } from '@/lib/domain/prow-config';
import { HOUR, SECOND } from '@/lib/domain/time';
import { indexReusing } from '../changes';
import { SimulatedProw } from './simulated-prow';
import { trafficBetween } from './traffic';

/** Longer than any wait and run, so that the kept history bears no trace of the simulation's empty start. */
export const WARM_UP = 4 * HOUR;
export const PAUSED_FOR_AT_LEAST = 3 * HOUR;
/** The simulation starts afresh this often, at fixed times of day. */
export const RESTART_EVERY = 6 * HOUR;
export const CAPACITY_BEFORE_PAUSE = 2;

/**
 * A Prow in which the config's paused queues stopped three hours before `periodStart`. Each restart moves the
 * pause on, as if they had been resumed for a while, so they never lose their history or pile up jobs.
 */
function startSimulation(config: ProwConfig, periodStart: number, now: number): SimulatedProw {
  const limits = limitsOf(config);
  const resumed = { value: CAPACITY_BEFORE_PAUSE, changedAt: null };
  const beforePause = {
    ...limits,
    queues: new Map([...limits.queues].map(([name, limit]) => [name, limit.value === 0 ? resumed : limit])),
  };
  const from = now - config.maxJobAgeMs - WARM_UP;
  return new SimulatedProw(
    {
      runs: trafficBetween(from, periodStart + RESTART_EVERY),
      limitsAt: (time) => (time < periodStart - PAUSED_FOR_AT_LEAST ? beforePause : limits),
      maxJobAgeMs: config.maxJobAgeMs,
    },
    from,
  );
}

/** A simulated Prow for the config in `demo/`. Its jobs depend on the time alone, so all processes agree. */
export function demoSource(config: ProwConfig, clock: () => number = Date.now): JobSource {
  let simulation: { start: number; prow: SimulatedProw } | undefined;
  let timer: NodeJS.Timeout | undefined;

  /** The objects that the listener holds, so that a new simulation can reuse them. */
  let emitted = new Map<string, Job>();

  function step(listener: (event: SourceEvent) => void): void {
    const now = clock();
    const start = Math.floor(now / RESTART_EVERY) * RESTART_EVERY;
    if (simulation?.start === start && !simulation.prow.isAheadOf(now)) {
      simulation.prow.advanceTo(now, (change) => {
        if (change.type === 'removed') emitted.delete(change.id);
        else if (change.type !== 'relisted') emitted.set(change.job.id, change.job);
        listener(change);
      });
    } else {
      simulation = { start, prow: startSimulation(config, start, now) };
      simulation.prow.advanceTo(now);
      emitted = indexReusing(emitted, simulation.prow.jobs());
      listener({ type: 'relisted', jobs: [...emitted.values()] });
    }
  }

  return {
    kind: 'demo',
    label: 'demo',
    start(listener) {
      timer = setInterval(step, SECOND, listener);
      step(listener);
    },
    stop: () => clearInterval(timer),
    status: () => ({ observedAt: clock(), stale: false, partial: false, error: null, warnings: [] }),
  };
}
