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
import type { Catalog, HistoryStore } from '@/lib/history/store';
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
  readonly openStore?: (namespace: string) => OpenedStore | null;
  /** Gives the commits that set these queues' capacities, if the config is in a checkout. */
  readonly findCommits?: (queues: readonly string[]) => Promise<LimitEntry[]>;
  /** For an `InstanceCopy`, which reads the store that another instance keeps, and has the store's state from that one. */
  readonly original?: {
    readonly store: HistoryStore;
    readonly unsaved: () => UnsavedJobs;
    readonly events: { onMoreRuns(lines: readonly LineRef[]): void; onStoreFailure(cause: string): void };
  };
}

/** What an `InstanceCopy` needs to know of the store. Each part stays the same object until it changes. */
export interface SharedHistory {
  readonly status: StoreStatus | null;
  readonly catalog: Catalog | null;
  readonly commits: readonly LimitEntry[];
  readonly informsForecasts: boolean;
}

/** The jobs whose latest state the store may not have. */
export interface UnsavedJobs {
  readonly jobs: readonly Job[];
  /** True if any job of the source may be among them too. */
  readonly allListed: boolean;
}

/** More than this are not sent to an `InstanceCopy`, which has them already. */
const MOST_UNSAVED_SHARED = 2000;

interface Hooks {
  readonly clock: () => number;
  /** Has a new snapshot made if the last one is old, as it is when nothing changes and nobody looks. */
  readonly refresh: () => void;
  /** Hears of a change in the store's health or in the record of limits. */
  readonly onChange: () => void;
  /** Hears that the forecasts of some lines have more runs to go by. */
  readonly onMoreRuns: (lines: readonly LineRef[]) => void;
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
  /** An `InstanceCopy` has no recorder. */
  private opened: { connection: StoreConnection; recorder?: Recorder; informsForecasts: boolean } | null =
    null;
  private followed: SharedHistory | null = null;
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
    const forForecasts = (): History | null => (this.opened?.informsForecasts ? this.storedHistory() : null);
    this.olderRuns = new OlderRuns(forForecasts, (lines) => {
      hooks.onMoreRuns(lines);
      options?.original?.events.onMoreRuns(lines);
    });
  }

  get status(): StoreStatus | null {
    return this.opened?.connection.status ?? null;
  }

  observeJob(before: Job | null, after: Job | null, now: number): void {
    this.opened?.recorder?.observe(before, after, now);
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
      if (commits.length === 0) return;
      this.limitLog.commits = [...this.limitLog.commits, ...commits];
      this.hooks.onChange();
    });
  }

  /** Moves on to the next snapshot, and opens the store at the first. */
  advance(present: Present & { now: number; maxJobAgeMs: number }): Past {
    const first = this.present === null;
    this.present = present;
    if (first) this.open(present.namespace);
    this.opened?.recorder?.advance(present);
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

  share(): SharedHistory {
    const { connection, informsForecasts = false } = this.opened ?? {};
    const { status = null, catalog = null } = connection ?? {};
    return { status, catalog, commits: this.limitLog.commits, informsForecasts };
  }

  shareUnsaved(): UnsavedJobs {
    const jobs = this.opened?.recorder?.unsaved() ?? [];
    if (jobs.length <= MOST_UNSAVED_SHARED) return { jobs, allListed: false };
    return { jobs: jobs.filter((job) => this.jobs.jobs.get(job.id) !== job), allListed: true };
  }

  /** Takes on the state of the store that another instance keeps. */
  follow(shared: SharedHistory): void {
    const { status, catalog, commits, informsForecasts } = shared;
    const { followed } = this;
    const original = this.options?.original;
    this.followed = shared;
    this.limitLog.commits = commits;
    if (!status || !original) return;
    const { connection } = (this.opened ??= {
      connection: this.connect(original.store, status.label, original.events.onStoreFailure),
      informsForecasts,
    });
    const isNews = status !== followed?.status || catalog !== followed.catalog;
    if (isNews && status.state !== 'opening') connection.update(catalog, status.cause);
  }

  /** Hears that the `InstanceCopy` could not read the store. The recorder then opens it again. */
  noteFailure(cause: string): void {
    this.opened?.connection.update(null, cause);
  }

  stop(): void {
    this.opened?.recorder?.stop();
  }

  async close(): Promise<void> {
    await this.opened?.recorder?.close();
  }

  private open(namespace: string): void {
    const store = this.options?.openStore?.(namespace);
    if (!store) return;
    const connection = this.connect(store.store, store.label);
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
    this.opened = { connection, recorder, informsForecasts: store.informsForecasts };
    // The first snapshot is still being made.
    queueMicrotask(() => recorder.start());
  }

  private connect(
    store: HistoryStore,
    label: string,
    onReadFailure?: (cause: string) => void,
  ): StoreConnection {
    let hasOpened = (): void => {};
    this.opening = new Promise<void>((resolve) => (hasOpened = resolve));
    const onChange = (): void => {
      hasOpened();
      this.hooks.onChange();
    };
    return new StoreConnection(store, label, onChange, onReadFailure);
  }

  private unsaved(): readonly Job[] {
    const shared = this.options?.original?.unsaved();
    if (!shared) return this.opened?.recorder?.unsaved() ?? [];
    return shared.allListed ? [...shared.jobs, ...this.jobs.all()] : shared.jobs;
  }

  private storedHistory(): StoredHistory | null {
    const catalog = this.opened?.connection.catalog;
    if (!this.opened || !catalog) return null;
    const { connection } = this.opened;
    if (this.stored?.catalog !== catalog)
      this.stored = new StoredHistory(this.memory, this.limitLog, connection, catalog, () => this.unsaved());
    return this.stored;
  }
}
