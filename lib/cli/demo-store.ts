import { lazy } from '@/lib/domain/collections';
import type { ProwConfig } from '@/lib/domain/prow-config';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { LimitEntry } from '@/lib/history/limit-entries';
import { IN_MEMORY } from '@/lib/history/location';
import { SqlStore } from '@/lib/history/sql/sql-store';
import type { HistoryStore } from '@/lib/history/store';
import { ENDS_BEFORE_PERIOD, demoPast, periodOf } from '@/lib/sources/demo/past';

/** These are asked at every start, and have their answer without the month's runs. */
const NEED_NO_RUNS: readonly (keyof HistoryStore)[] = ['checkOwner', 'catalog', 'openRuns', 'close'];

interface Filled {
  readonly period: number;
  readonly store: HistoryStore;
  readonly withCatalog: Promise<unknown>;
  readonly withRuns: () => Promise<unknown>;
}

function fill(config: ProwConfig, period: number, beforeStatement?: () => void): Filled {
  const { changes, watched, window, jobs } = demoPast(config, period);
  const store = new SqlStore({ location: IN_MEMORY, writable: true, lockWaitMs: 0, beforeStatement });
  const unknown = { commit: null, author: null, message: null };
  const fileOf = (queue: string): string | null => config.queues.get(queue)?.definedAt?.file ?? null;
  const first = [...config.queues.values()]
    .map(({ name, capacity }) => {
      const change = changes.find(({ queue }) => queue === name);
      return { queue: name, to: change ? change.from : capacity };
    })
    .filter(({ to }) => to !== null);
  const entries = [
    ...[...first, { queue: null, to: config.maxConcurrency }].map((limit): LimitEntry => ({
      ...limit,
      ...unknown,
      at: window.from,
      from: null,
      origin: 'first',
      file: null,
    })),
    ...changes.map((change): LimitEntry => ({
      ...unknown,
      ...change,
      origin: 'git',
      file: fileOf(change.queue),
    })),
  ];
  const spans = [
    ...watched.map((span) => ({ ...span, kind: 'watched' as const, partial: false })),
    { ...window, kind: 'git' as const, partial: false },
  ];
  const withRuns = lazy(async () => {
    await store.write({ sightings: jobs().map((job) => ({ job, seenAt: period, last: true })) });
    while (await store.maintain(period, null));
  });
  return { period, store, withCatalog: store.write({ entries, spans }), withRuns };
}

/** A real store in memory, which holds the demo's month. It is filled again when the simulation starts afresh. */
export function demoStore(config: ProwConfig, beforeStatement?: () => void): HistoryStore {
  let filled: Filled | undefined;
  async function call(method: keyof HistoryStore, parameters: unknown[]): Promise<unknown> {
    const period = periodOf(Date.now());
    if (filled?.period !== period) {
      void filled?.store.close();
      filled = fill(config, period, beforeStatement);
    }
    const { store, withCatalog, withRuns } = filled;
    await withCatalog;
    const isRecent =
      method === 'runsDuring' && (parameters[0] as TimeWindow).from > period - ENDS_BEFORE_PERIOD;
    if (!NEED_NO_RUNS.includes(method) && !isRecent) await withRuns();
    return Reflect.apply(store[method], store, parameters);
  }
  return new Proxy({} as HistoryStore, {
    get:
      (_, method: keyof HistoryStore) =>
      (...parameters: unknown[]) =>
        call(method, parameters),
  });
}
