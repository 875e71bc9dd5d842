import { Admission } from '@/lib/admission/admit';
import { ApiError } from '@/lib/api/api-error';
import { type TimeSpec, resolveTime } from '@/lib/api/parse-time';
import type { CheckState } from '@/lib/check/report';
import { lazy } from '@/lib/domain/collections';
import type { ConfigFeed, ConfigState, Feed } from '@/lib/domain/feed';
import type { JobSource, SourceKind } from '@/lib/domain/job-source';
import { type Limits, mapLimits } from '@/lib/domain/limits';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import type { ProwConfig } from '@/lib/domain/prow-config';
import { HOUR, MINUTE, SECOND, toTimestamp } from '@/lib/domain/time';
import { recentRunsIn } from '@/lib/history/finished-runs';
import type { StoreStatus } from '@/lib/history/store-connection';
import { EnforcedConfig } from './enforced-config';
import { ForecastCache } from './forecast-cache';
import { type HistoryOptions, InstanceHistory } from './instance-history';
import { JobStore } from './job-store';
import { followConfig, liveFieldsOf, liveWarnings } from './live-facts';
import { withWarning } from './past-snapshot';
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
  private readonly listeners = new Set<() => void>();
  private present: Snapshot | null = null;
  private publishedAt = -Infinity;
  private heldAt: number | null = null;
  private batchTimer: NodeJS.Timeout | undefined;
  private batchedAt = -Infinity;
  private frozen = false;
  private historyOpened: Promise<void> | null = null;

  constructor(private readonly options: InstanceOptions) {
    const { source, clock = Date.now, onFault } = options;
    this.clock = clock;
    this.enforced = new EnforcedConfig(source.kind === 'kubernetes' || source.kind === 'deck');
    this.history = new InstanceHistory(this.store, options.history, {
      clock,
      refresh: () => this.refresh(),
      onChange: () => this.scheduleBatch(),
      onMoreRuns: () => {
        this.forecasts.outdate();
        this.scheduleBatch();
      },
    });
    this.forecasts = new ForecastCache(() => this.notify(), onFault);
    this.otherTimes = new SnapshotsAt(clock, onFault);
  }

  start(): void {
    const { source, config, check } = this.options;
    config.start(() => this.scheduleBatch());
    check.start(() => this.scheduleBatch());
    for (const feed of this.liveFeeds()) feed.start(() => this.scheduleBatch());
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

  /** Calls `listener` after each change. Returns the way to stop. */
  subscribe(listener: () => void): () => void {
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

  /** The snapshot of the present, or of `at`. Throws an ApiError rather than give an empty one too early. */
  async snapshot(at?: TimeSpec): Promise<Snapshot> {
    this.refresh();
    if (this.present?.store?.state === 'opening') await (this.historyOpened ??= this.openHistory(false));
    const { present } = this;
    if (!present) throw new ApiError('not-ready', this.whyNotReady());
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
    this.notify();
  }

  /** Makes the next snapshot. It costs as much as the changes since the last one, since verdicts come on demand. */
  private publish(): void {
    const { source, settings, at, live = {} } = this.options;
    const wallTime = this.clock();
    const status = source.status();
    const saved = source.kind === 'file';
    const now = saved ? (status.observedAt ?? wallTime) : Math.max(wallTime, status.observedAt ?? 0);

    // 1. Work out which config Plank enforces.
    const check = this.options.check.read();
    const configState = this.options.config.read();
    const enforced = this.enforced.update(configState, check, wallTime);
    if (!enforced) return;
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
    if (!stored) return;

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
    this.present = { ...present, ...liveFieldsOf(live, present) };
    this.publishedAt = wallTime;
    if (at) this.heldAt ??= resolveTime(at, now);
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

  private notify(): void {
    for (const listener of this.listeners) listener();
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
