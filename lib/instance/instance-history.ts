import { isDeepStrictEqual } from 'node:util';
import type { ConfigState } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import { type Limits, mapLimits } from '@/lib/domain/limits';
import { type LineRef, linesOf } from '@/lib/domain/line';
import { DAY, SECOND } from '@/lib/domain/time';
import { finishedRunsIn } from '@/lib/history/finished-runs';
import type { History } from '@/lib/history/history';
import type { LimitEntry } from '@/lib/history/limit-entries';
import { LimitLog } from '@/lib/history/limit-log';
import { MemoryHistory } from '@/lib/history/memory-history';
import { OlderRuns } from '@/lib/history/older-runs';
import { type Present, Recorder } from '@/lib/history/recorder';
import type { HistoryStore } from '@/lib/history/store';
import { StoreConnection, type StoreStatus } from '@/lib/history/store-connection';
import { StoredHistory } from '@/lib/history/stored-history';
import type { Enforced } from './enforced-config';
import type { JobStore } from './job-store';
import type { Snapshot } from './snapshot';

/** A server is ready after this long, even if its store has not opened yet. */
const OPENING_WAIT = 2 * SECOND;

export interface OpenedStore {
  readonly store: HistoryStore;
  readonly label: string;
  /** How long runs are kept. Null if this process only reads the store. */
  readonly keepMs: number | null;
  /** False where forecasts must not have the store's runs loaded. */
  readonly informsForecasts: boolean;
}

export interface HistoryOptions {
  /** The default store depends on the namespace, which comes with the config. Null is for no store. */
  readonly openStore: (namespace: string) => OpenedStore | null;
  /** Gives the commits that set these queues' capacities, if the config is in a checkout. */
  readonly findCommits?: (queues: readonly string[]) => Promise<LimitEntry[]>;
}

interface Hooks {
  readonly clock: () => number;
  /** Has a new snapshot made if the last one is old, as it is when nothing changes and nobody looks. */
  readonly refresh: () => void;
  /** Hears of a change in the store's health or in the record of limits. */
  readonly onChange: () => void;
  /** Hears that forecasts have more runs to go by. */
  readonly onMoreRuns: () => void;
}

/** What a snapshot has of the past. */
type Past = Pick<Snapshot, 'history' | 'recentHistory' | 'finishedRuns' | 'store'>;

const asAssumed = (limits: Limits): Limits => mapLimits(limits, (limit) => ({ ...limit, doubt: 'assumed' }));

/** An instance's past: the jobs in memory, the limits that it has seen, and the store if there is one. */
export class InstanceHistory {
  readonly limitLog = new LimitLog();
  private readonly memory: MemoryHistory;
  private readonly olderRuns: OlderRuns;
  private present: (Present & { now: number; maxJobAgeMs: number }) | null = null;
  private opened: { store: OpenedStore; connection: StoreConnection; recorder: Recorder } | null = null;
  private stored: StoredHistory | null = null;
  private limits: Limits | null = null;
  private configWasCurrent = false;
  private opening: Promise<unknown> = Promise.resolve();
  private findingCommits: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly jobs: JobStore,
    private readonly options: HistoryOptions | undefined,
    private readonly hooks: Hooks,
  ) {
    this.memory = new MemoryHistory(
      jobs.jobs,
      this.limitLog,
      () => this.present ?? { now: hooks.clock(), maxJobAgeMs: DAY },
    );
    const forForecasts = (): History | null =>
      this.opened?.store.informsForecasts ? this.storedHistory() : null;
    this.olderRuns = new OlderRuns(forForecasts, hooks.onMoreRuns);
  }

  get status(): StoreStatus | null {
    return this.opened?.connection.status ?? null;
  }

  observeJob(before: Job | null, after: Job | null, now: number): void {
    this.opened?.recorder.observe(before, after, now);
  }

  /** Hears of the config at each snapshot. */
  observeLimits({ limits, config, unconfirmed }: Enforced, state: ConfigState, at: number): void {
    // A change that is found after the config could not be read may be as old as that outage.
    const witnessed = this.configWasCurrent;
    this.configWasCurrent = !state.unreachable && !unconfirmed;
    if (limits === this.limits) return;
    this.limits = limits;
    this.limitLog.record(unconfirmed ? asAssumed(limits) : limits, at);
    if (unconfirmed) return;
    const files = new Map(
      [...config.queues.values()].flatMap(({ name, definedAt }) =>
        definedAt ? [[name, definedAt.file]] : [],
      ),
    );
    const before = this.limitLog.observations.at(-1)?.limits.queues;
    if (isDeepStrictEqual(this.limitLog.observations.at(-1)?.limits, limits)) return;
    this.limitLog.observations.push({ at, limits, witnessed, commit: state.commit ?? null, files });
    // At first only the pauses are looked up, since a large repository takes a while.
    const wanted = [...new Set([...limits.queues.keys(), ...(before?.keys() ?? [])])].filter((queue) => {
      const value = limits.queues.get(queue)?.value;
      return before ? value !== before.get(queue)?.value : value === 0;
    });
    const findCommits = this.options?.findCommits;
    if (wanted.length === 0 || !findCommits) return;
    this.findingCommits = this.findingCommits.then(async () => {
      // A capacity that is not committed yet is nobody's.
      const commits = (await findCommits(wanted)).filter(
        ({ queue, to }) => queue !== null && to === (limits.queues.get(queue)?.value ?? null),
      );
      this.limitLog.commits.push(...commits);
      if (commits.length > 0) this.hooks.onChange();
    });
  }

  /** Moves on to the next snapshot, and opens the store at the first. */
  advance(present: Present & { now: number; maxJobAgeMs: number }): Past {
    const first = this.present === null;
    this.present = present;
    if (first) this.open(present.namespace);
    this.opened?.recorder.advance(present);
    const recent = finishedRunsIn(this.jobs.jobs);
    return {
      history: this.storedHistory() ?? this.memory,
      recentHistory: this.memory,
      finishedRuns: (line: LineRef) => this.olderRuns.of(line, recent(line), present.now),
      store: this.status,
    };
  }

  /** Resolves once the store has opened or failed to, and the stored runs of these jobs' lines are at hand. */
  async settled(active: readonly Job[], patient: boolean): Promise<void> {
    const all = async (): Promise<void> => {
      await Promise.all([this.opening, this.findingCommits]);
      const recent = finishedRunsIn(this.jobs.jobs);
      if (!this.opened) return;
      for (const line of active.flatMap(linesOf))
        this.olderRuns.of(line, recent(line), this.present?.now ?? 0);
      await this.olderRuns.loaded();
    };
    const timeUp = new Promise((resolve) => patient || setTimeout(resolve, OPENING_WAIT).unref());
    await Promise.race([all(), timeUp]);
  }

  stop(): void {
    this.opened?.recorder.stop();
  }

  async close(): Promise<void> {
    await this.opened?.recorder.close();
  }

  private open(namespace: string): void {
    const store = this.options?.openStore(namespace);
    if (!store) return;
    let hasOpened = (): void => {};
    this.opening = new Promise<void>((resolve) => (hasOpened = resolve));
    const connection = new StoreConnection(store.store, store.label, () => {
      hasOpened();
      this.hooks.onChange();
    });
    const recorder = new Recorder({
      connection,
      limits: this.limitLog,
      present: () => this.present as Present,
      refresh: this.hooks.refresh,
      jobs: () => this.jobs.all(),
      listed: () => this.memory.wholeWindow(),
      keepMs: store.keepMs,
      clock: this.hooks.clock,
    });
    this.opened = { store, connection, recorder };
    // The first snapshot is still being made.
    queueMicrotask(() => recorder.start());
  }

  private storedHistory(): StoredHistory | null {
    const catalog = this.opened?.connection.catalog;
    if (!this.opened || !catalog) return null;
    const { connection, recorder } = this.opened;
    if (this.stored?.catalog !== catalog)
      this.stored = new StoredHistory(this.memory, this.limitLog, connection, catalog, () =>
        recorder.unsaved(),
      );
    return this.stored;
  }
}
