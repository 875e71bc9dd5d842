import { Admission } from '@/lib/admission/admit';
import { ApiError } from '@/lib/api/api-error';
import { type TimeSpec, resolveTime } from '@/lib/api/parse-time';
import type { CheckState } from '@/lib/check/report';
import { lazy } from '@/lib/domain/collections';
import type { ConfigFeed, ConfigState, Feed } from '@/lib/domain/feed';
import type { JobSource, SourceKind } from '@/lib/domain/job-source';
import { type Limits, mapLimits } from '@/lib/domain/limits';
import type { LineRef } from '@/lib/domain/line';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import type { PodsState } from '@/lib/domain/pod';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { HOUR, MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import { recentRunsIn } from '@/lib/history/finished-runs';
import type { StoreStatus } from '@/lib/history/store-connection';
import { EnforcedConfig } from './enforced-config';
import { ForecastCache } from './forecast-cache';
import { remoteRunner } from './forecast-runner';
import { ChangeCollector, type InstanceChange, forecastChange } from './instance-change';
import {
  type HistoryOptions,
  InstanceHistory,
  type SharedHistory,
  type UnsavedJobs,
} from './instance-history';
import { JobStore, type StoredJobs } from './job-store';
import { followConfig, liveFieldsOf, liveWarnings } from './live-facts';
import { withWarning } from './past-snapshot';
import { podChangeFinder } from './pod-changes';
import { type FeedReading, type ReplicaLink, updateSender } from './replica-update';
import type { Settings, Snapshot } from './snapshot';
import { PAST_LIFETIME, SnapshotsAt } from './snapshots-at';
import { warningsOf } from './warnings';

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
  /** Is told all that the feeds say, and makes the forecasts. */
  readonly replica?: ReplicaLink;
  /** Holds the clock at this time. */
  readonly at?: TimeSpec;
  readonly clock?: () => number;
  /** Hears of a fault in Berth itself, in the background. */
  readonly onFault: (error: unknown) => void;
}

export interface Health {
  readonly ready: boolean;
  /** True once the config has been checked, or the check has failed. */
  readonly checked: boolean;
  readonly stale: boolean;
  readonly sourceError: string | null;
  /** For the operator's eyes only: it may name a hidden repository. */
  readonly configError: string | null;
  readonly store: StoreStatus | null;
}

/** What a page's header needs, even before the first snapshot. */
export interface Identity {
  readonly name: string | null;
  readonly kind: SourceKind;
  readonly label: string;
  readonly clockHeld: boolean;
  readonly branding: ProwConfig['branding'] | null;
}

interface Made extends Pick<StoredJobs, 'transitions' | 'changes'> {
  readonly snapshot: Snapshot;
  readonly pods: PodsState | undefined;
}

/** One Prow. It follows the feeds, applies their changes, and holds the snapshot that every reader shares. */
export class Instance {
  private readonly clock: () => number;
  private readonly store: JobStore = new JobStore(({ before, after }, now) =>
    this.history.observeJob(before, after, now),
  );
  private readonly recentRuns = recentRunsIn(this.store.jobs);
  private readonly enforced: EnforcedConfig;
  private readonly history: InstanceHistory;
  private readonly forecasts: ForecastCache;
  private readonly otherTimes: SnapshotsAt;
  private readonly listeners = new Set<(change: InstanceChange) => void>();
  private readonly changes = new ChangeCollector();
  private readonly findPodChanges = podChangeFinder();
  private readonly tellReplica: ((reading: FeedReading) => void) | undefined;
  private present: Snapshot | null = null;
  private publishedAt = -Infinity;
  private heldAt: number | null = null;
  private batchTimer: NodeJS.Timeout | undefined;
  private batchedAt = -Infinity;
  private frozen = false;
  private historyOpened: Promise<void> | null = null;

  constructor(private readonly options: InstanceOptions) {
    const { source, clock = Date.now, onFault, replica } = options;
    this.clock = clock;
    this.enforced = new EnforcedConfig(source.kind === 'kubernetes' || source.kind === 'deck');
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
    const runner = replica && remoteRunner(replica);
    this.forecasts = new ForecastCache((group) => this.notify(forecastChange(group)), onFault, runner);
    this.tellReplica = replica && updateSender(replica);
    replica?.listen({ onMoreRuns, onStoreFailure: (cause) => this.history.noteFailure(cause) });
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

  /** For a replica: makes the next snapshot at once, with the store as the instance that it follows has it. */
  follow(history: SharedHistory): void {
    this.history.follow(history);
    this.publishBatch();
  }

  /** For a replica's answers about the past. */
  unsavedJobs(): UnsavedJobs {
    return this.history.shareUnsaved();
  }

  /** Calls `listener` after each change. Returns the way to stop. */
  subscribe(listener: (change: InstanceChange) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  health(): Health {
    const { stale, error } = this.options.source.status();
    const check = this.present?.check;
    return {
      ready: this.present !== null,
      checked: Boolean(check?.report ?? check?.error),
      stale,
      sourceError: error,
      configError: this.configError()?.message ?? null,
      store: this.history.status,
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
    if (!this.present) throw new ApiError('not-ready', this.whyNotReady());
    return this.present;
  }

  /** The snapshot of the present, or of `at`. Throws an ApiError rather than give an empty one too early. */
  async snapshot(at?: TimeSpec): Promise<Snapshot> {
    const present = await this.whenReady();
    const latest = Math.max(present.now, this.heldAt ?? -Infinity);
    const saved = present.source.kind === 'file';
    // An age counts back from a clock that ticks slowly, or each request would ask for a new past.
    const base = this.heldAt ?? (saved ? present.now : present.now - (present.now % PAST_LIFETIME));
    const asked = at ? resolveTime(at, base) : (this.heldAt ?? present.now);
    const time = Math.min(asked, latest);
    const snapshot = time === present.now ? present : await this.otherTimes.get(present, time);
    if (saved && asked > latest)
      return withWarning(
        snapshot,
        `The saved list ends at ${toTimestamp(latest)}, so the clock stops there.`,
      );
    // A browser's clock may be a little ahead.
    if (asked <= latest + MINUTE) return snapshot;
    throw new ApiError(
      'bad-request',
      'The time given as ?at= is in the future. Berth can rewind, but only forecasts look ahead.',
    );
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

  /** Makes the next snapshot, notes what it changes, and has the replica make the same. */
  private publish(): void {
    const { source, config, check, live = {} } = this.options;
    const states = {
      wallTime: this.clock(),
      status: source.status(),
      config: config.read(),
      check: check.read(),
    };
    const made = this.makeSnapshot(states);
    const pods = made?.pods && this.findPodChanges(made.pods);
    if (made) {
      this.present = made.snapshot;
      this.publishedAt = states.wallTime;
      if (this.options.at) this.heldAt ??= resolveTime(this.options.at, made.snapshot.now);
      this.changes.add(made.snapshot, made.transitions, pods);
    }
    this.tellReplica?.({
      ...states,
      changes: made?.changes ?? [],
      pods,
      plank: live.plank?.read(),
      boskos: live.boskos?.read(),
      history: this.history.share(),
    });
  }

  /** It costs as much as the changes since the last one, since verdicts come on demand. Null until there is a full view. */
  private makeSnapshot({
    wallTime,
    status,
    config: configState,
    check,
  }: Pick<FeedReading, 'wallTime' | 'status' | 'config' | 'check'>): Made | null {
    const { source, settings, live = {} } = this.options;
    const saved = source.kind === 'file';
    const now = saved ? (status.observedAt ?? wallTime) : Math.max(wallTime, status.observedAt ?? 0);

    // 1. Work out which config Plank enforces.
    const enforced = this.enforced.update(configState, check, wallTime);
    if (!enforced) return null;
    const limits = saved ? onSavedClock(enforced.limits, wallTime, now) : enforced.limits;
    // The config beside a saved list says nothing of when its limits took effect.
    if (saved)
      this.history.limitLog.restart(
        mapLimits(limits, ({ value }) => ({ value, changedAt: null })),
        now,
      );
    else this.history.observeLimits(enforced, configState, now);

    followConfig(live, limits.namespace, check.report);

    // 2. Apply the jobs' changes to the indexes, and recount the lines that they touch.
    const stored = this.store.apply(limits.namespace, now);
    if (!stored) return null;

    // 3. Put the two together for Plank's rule.
    const complete = !status.stale && !status.partial && !enforced.unconfirmed;
    const past = this.history.advance({
      now,
      maxJobAgeMs: enforced.config.maxJobAgeMs,
      namespace: limits.namespace,
      deckUrl: enforced.config.deckUrl,
      hiddenRepos: enforced.config.hiddenRepos,
      observedAt: status.observedAt ?? now,
      stale: status.stale,
      partial: status.partial,
      live: !saved,
    });
    const warnings = [
      ...status.warnings,
      ...warningsOf(enforced, this.store.misplaced),
      ...liveWarnings(live, check.report, saved),
    ];
    const present = {
      now,
      knownUntil: now,
      past: false,
      source: { ...status, warnings, kind: source.kind },
      config: enforced.config,
      rejectedConfig: enforced.rejected,
      configError: this.configError(),
      limitsInDoubt: enforced.unconfirmed,
      check,
      admission: new Admission(stored.lines, limits, now, { ...stored.evidence, complete }),
      jobs: this.store.jobs,
      presentJobs: this.store.jobs,
      ...past,
      otherRuns: lazy(() => this.recentRuns(now)),
      podRunningTimeoutMs: enforced.config.podRunningTimeoutMs,
      forecasts: this.forecasts,
      settings,
    };
    const pods = live.pods?.read();
    return { ...stored, pods, snapshot: { ...present, ...liveFieldsOf(live, pods, present) } };
  }

  /** An outage that takes the jobs and the config together is one fault, and the source's status reports it. */
  private configError(): ConfigState['error'] {
    const { error, unreachable } = this.options.config.read();
    return unreachable && this.options.source.status().error !== null ? null : error;
  }

  private whyNotReady(): string {
    const { config, error } = this.options.config.read();
    // With no config, nothing says which repositories are hidden, so only an error in the main file may be told.
    const { report } = this.options.check.read();
    const isPublic = error?.files.every((file) => report?.subjectsOfFile(file).length === 0);
    const configCause = isPublic
      ? error?.message
      : error && "The config fails to load. Berth's log says why.";
    return (
      this.options.source.status().error ??
      (config ? null : configCause) ??
      'Berth is loading its first view of the jobs.'
    );
  }

  private notify(change: InstanceChange): void {
    for (const listener of this.listeners) listener(change);
  }
}

/** A saved list's clock stands still, so a change of limit is dated by how long ago Berth saw it. */
function onSavedClock(limits: Limits, wallTime: number, now: number): Limits {
  if ([limits.global, ...limits.queues.values()].every(({ changedAt }) => changedAt === null)) return limits;
  // Each new age makes forecasts run again, so it grows by the minute and stops after an hour.
  const age = (changedAt: number): number =>
    Math.min(HOUR, Math.floor((wallTime - changedAt) / MINUTE) * MINUTE);
  return mapLimits(limits, ({ value, changedAt }) => ({
    value,
    changedAt: changedAt && now - age(changedAt),
  }));
}
