import { ApiError } from '@/lib/api/api-error';
import type { TimeSpec } from '@/lib/api/parse-time';
import type { CheckState } from '@/lib/check/report';
import type { ConfigFeed, Feed } from '@/lib/domain/feed';
import type { JobSource } from '@/lib/domain/job-source';
import type { LineRef } from '@/lib/domain/line';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import { SECOND } from '@/lib/domain/time';
import { type CopyLink, type FeedReading, updateSender } from './copy-update';
import { ForecastCache } from './forecast-cache';
import { remoteRunner } from './forecast-runner';
import { type Health, type Identity, configErrorOf, whyNotReady } from './health';
import { ChangeCollector, type InstanceChange, forecastChange } from './instance-change';
import {
  type HistoryOptions,
  InstanceHistory,
  type SharedHistory,
  type UnsavedJobs,
} from './instance-history';
import { JobStore } from './job-store';
import { podChangeFinder } from './pod-changes';
import type { Settings, Snapshot } from './snapshot';
import { type FeedStates, SnapshotMaker } from './snapshot-maker';
import { SnapshotsAt } from './snapshots-at';

/** A burst of changes makes one snapshot. */
const BATCH_MS = 100;
/** Time alone turns `ready` into `stalled`, so a reader never gets a snapshot older than this. */
const SNAPSHOT_LIFETIME = 2 * SECOND;

export interface InstanceOptions {
  readonly source: JobSource;
  readonly config: ConfigFeed;
  readonly check: Feed<CheckState>;
  readonly live?: LiveFeeds;
  readonly settings: Settings;
  readonly history?: HistoryOptions;
  /** The `InstanceCopy` on another thread. It is told all that the feeds say, and makes the forecasts. */
  readonly copy?: CopyLink;
  /** Holds the clock at this time. */
  readonly at?: TimeSpec;
  readonly clock?: () => number;
  /** Hears of a fault in Berth itself, in the background. */
  readonly onFault: (error: unknown) => void;
}

/** One Prow. It follows the feeds, applies their changes, and holds the snapshot that every reader shares. */
export class Instance {
  private readonly clock: () => number;
  private readonly store: JobStore = new JobStore(({ before, after }, now) =>
    this.history.observeJob(before, after, now),
  );
  private readonly history: InstanceHistory;
  private readonly forecasts: ForecastCache;
  private readonly snapshotMaker: SnapshotMaker;
  private readonly otherTimes: SnapshotsAt;
  private readonly listeners = new Set<(change: InstanceChange) => void>();
  private readonly changes = new ChangeCollector();
  private readonly findPodChanges = podChangeFinder();
  private readonly tellCopy: ((reading: FeedReading) => void) | undefined;
  private present: Snapshot | null = null;
  private publishedAt = -Infinity;
  private batchTimer: NodeJS.Timeout | undefined;
  private batchedAt = -Infinity;
  private frozen = false;
  private historyOpened: Promise<void> | null = null;

  constructor(private readonly options: InstanceOptions) {
    const { source, settings, live = {}, clock = Date.now, onFault, copy } = options;
    this.clock = clock;
    const onMoreRuns = (lines: readonly LineRef[]): void => {
      this.forecasts.outdate();
      this.changes.addRunsOf(lines);
      this.scheduleBatch();
    };
    this.history = new InstanceHistory(this.store, options.history, {
      clock,
      refresh: () => this.refresh(),
      onChange: () => this.scheduleGeneralChange(),
      onMoreRuns,
    });
    const runner = copy && remoteRunner(copy);
    this.forecasts = new ForecastCache((group) => this.notify(forecastChange(group)), onFault, runner);
    this.tellCopy = copy && updateSender(copy);
    copy?.listen({ onMoreRuns, onStoreFailure: (cause) => this.history.noteFailure(cause) });
    const { store, history, forecasts } = this;
    this.snapshotMaker = new SnapshotMaker({ kind: source.kind, settings, live, store, history, forecasts });
    this.otherTimes = new SnapshotsAt(clock, onFault);
  }

  start(): void {
    const { source, config, check, live } = this.options;
    config.start(() => this.scheduleBatch());
    check.start(() => this.scheduleBatch());
    for (const feed of this.liveFeeds())
      feed.start(() => (feed === live?.boskos ? this.scheduleGeneralChange() : this.scheduleBatch()));
    source.start((event) => {
      if (event.type !== 'status') this.store.add(event);
      this.scheduleBatch();
    });
    this.publishBatch();
  }

  /** Stops following the feeds, so that the present snapshot is the last. */
  freeze(): void {
    const { source, config, check } = this.options;
    for (const feed of [config, source, check, ...this.liveFeeds()]) feed.stop();
    clearTimeout(this.batchTimer);
    this.frozen = true;
  }

  stop(): void {
    this.freeze();
    this.history.stop();
    this.forecasts.stop();
    this.otherTimes.stop();
  }

  /** Stops, and resolves once the store has all that it can be given. */
  async close(): Promise<void> {
    if (!this.frozen) this.publish();
    this.stop();
    await this.history.close();
  }

  /** Resolves once the store has opened or failed to. Unless `patient`, a slow store is not waited for. */
  async openHistory(patient: boolean): Promise<void> {
    const { running = [], waiting = [] } = this.present?.admission.lines.all ?? {};
    await this.history.settled([...running, ...waiting], patient);
    if (!this.frozen) this.publish();
  }

  /** For an `InstanceCopy`: makes the next snapshot at once, with the store as the instance that it follows has it. */
  follow(history: SharedHistory): void {
    this.history.follow(history);
    this.publishBatch();
  }

  /** For an `InstanceCopy`'s answers about the past. */
  unsavedJobs(): UnsavedJobs {
    return this.history.shareUnsaved();
  }

  /** Calls `listener` after each change. Returns the way to stop. */
  subscribe(listener: (change: InstanceChange) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  health(): Health {
    const status = this.options.source.status();
    const check = this.present?.check;
    return {
      ready: this.present !== null,
      checked: Boolean(check?.report ?? check?.error),
      stale: status.stale,
      sourceError: status.error,
      configError: configErrorOf(this.options.config.read(), status)?.message ?? null,
      store: this.history.status,
      warnings: this.present?.source.warnings ?? [],
    };
  }

  /** True while pods, Plank's Lease or boskos have neither answered nor failed. */
  liveFeedsAreLoading(): boolean {
    return this.present?.live.loading ?? true;
  }

  identity(): Identity {
    const { source, config, at } = this.options;
    const branding = config.read().config?.branding ?? null;
    return {
      name: this.options.settings.name,
      kind: source.kind,
      label: source.label,
      clockHeld: Boolean(at) || source.kind === 'file',
      branding,
    };
  }

  /** The last snapshot that was made, whatever its age. */
  get latest(): Snapshot | null {
    return this.present;
  }

  /** A fresh snapshot of the present, even if the clock is held. Throws an ApiError if there is no full view yet. */
  async whenReady(): Promise<Snapshot> {
    this.refresh();
    if (this.present?.store?.state === 'opening') await (this.historyOpened ??= this.openHistory(false));
    if (!this.present) throw new ApiError('not-ready', whyNotReady(this.readFeeds()));
    return this.present;
  }

  /** The snapshot of the present, or of `at`. Throws an ApiError rather than give an empty one too early. */
  async snapshot(at?: TimeSpec): Promise<Snapshot> {
    return this.otherTimes.resolve(await this.whenReady(), at);
  }

  private refresh(): void {
    if (!this.frozen && this.clock() - this.publishedAt >= SNAPSHOT_LIFETIME) this.publish();
  }

  private liveFeeds(): Feed<unknown>[] {
    const { pods, plank, boskos } = this.options.live ?? {};
    return [pods, plank, boskos].filter((feed) => feed !== undefined);
  }

  private scheduleGeneralChange(): void {
    this.changes.addGeneral();
    this.scheduleBatch();
  }

  private scheduleBatch(): void {
    if (this.frozen) return;
    const waitMs = Math.max(0, this.batchedAt + BATCH_MS - performance.now());
    this.batchTimer ??= setTimeout(() => this.publishBatch(), waitMs);
  }

  private publishBatch(): void {
    clearTimeout(this.batchTimer);
    this.batchTimer = undefined;
    this.batchedAt = performance.now();
    this.publish();
    this.notify(this.changes.take());
  }

  /** Makes the next snapshot, notes what it changes, and has the copy make the same. */
  private publish(): void {
    const { at, live = {} } = this.options;
    const states = this.readFeeds();
    const made = this.snapshotMaker.make(states);
    const pods = made?.pods && this.findPodChanges(made.pods);
    if (made) {
      this.present = made.snapshot;
      this.publishedAt = states.wallTime;
      if (at) this.otherTimes.holdClock(at, made.snapshot.now);
      this.changes.add(made.snapshot, made.transitions, pods);
    }
    this.tellCopy?.({
      ...states,
      changes: made?.changes ?? [],
      pods,
      plank: live.plank?.read(),
      boskos: live.boskos?.read(),
      history: this.history.share(),
    });
  }

  private readFeeds(): FeedStates {
    const { source, config, check } = this.options;
    return { wallTime: this.clock(), status: source.status(), config: config.read(), check: check.read() };
  }

  private notify(change: InstanceChange): void {
    for (const listener of this.listeners) listener(change);
  }
}
