import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { LineRef } from '@/lib/domain/line';
import { type ForecastInput, type GroupForecast, forecastTask } from '@/lib/forecast/forecast';
import type { Group } from '@/lib/forecast/groups';

/** The longest that forecasting keeps its thread from other work. */
const SLICE_MS = 5;

/** A forecast that has yet to be made. */
export interface PlannedForecast {
  /** Equal fingerprints give equal forecasts. Null if that is not known. */
  readonly fingerprint: string | null;
  /** Gives null if nobody wants it any longer, or its jobs are gone. */
  run(isWanted: () => boolean): Promise<GroupForecast | null>;
}

/** Where forecasts are made. */
export interface ForecastRunner {
  /** How many may be under way at once. */
  readonly atOnce: number;
  plan(input: ForecastInput, group: Group): PlannedForecast;
}

/** Names a group to another thread: by one of its lines, or by its only job. */
export type GroupAddress = LineRef | { readonly id: string };

/** Simulates on this thread, in slices. */
export function localRunner(): ForecastRunner {
  let sliceEnd = -Infinity;
  return {
    atOnce: 1,
    plan(input, group) {
      const task = forecastTask(input, group);
      return {
        fingerprint: task.fingerprint,
        async run(isWanted) {
          for (const steps = task.run(); ;) {
            if (performance.now() >= sliceEnd) {
              await yieldToEventLoop();
              sliceEnd = performance.now() + SLICE_MS;
            }
            if (!isWanted()) return null;
            const step = steps.next();
            if (step.done) return step.value;
          }
        },
      };
    },
  };
}

/** The other thread. */
export interface RemoteForecasts {
  /** False once it has failed. */
  readonly alive: boolean;
  forecast(group: GroupAddress): Promise<GroupForecast | null>;
}

/** Has the instance's copy simulate. Should that fail, forecasts are made on this thread from then on. */
export function remoteRunner(remote: RemoteForecasts): ForecastRunner {
  const local = localRunner();
  return {
    // One more is always on its way, so that the other thread never waits for this one.
    atOnce: 3,
    plan(input, group) {
      if (!remote.alive) return local.plan(input, group);
      const [line] = group.lines;
      const address = line
        ? { kind: line.kind, name: line.name }
        : { id: (group.holders[0] ?? group.verdicts()[0]?.job)?.id ?? '' };
      return {
        fingerprint: null,
        run: (isWanted) =>
          remote.forecast(address).catch((error: unknown) => {
            if (remote.alive) throw error;
            return local.plan(input, group).run(isWanted);
          }),
      };
    },
  };
}
