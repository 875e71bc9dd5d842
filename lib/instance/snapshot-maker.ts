import { Admission } from '@/lib/admission/admit';
import type { CheckState } from '@/lib/check/report';
import { lazy } from '@/lib/domain/collections';
import type { ConfigState } from '@/lib/domain/feed';
import type { SourceKind, SourceStatus } from '@/lib/domain/job-source';
import { type Limits, mapLimits } from '@/lib/domain/limits';
import type { LiveFeeds } from '@/lib/domain/live-feeds';
import type { PodsState } from '@/lib/domain/pod';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { recentRunsIn } from '@/lib/history/finished-runs';
import { EnforcedConfig } from './enforced-config';
import type { ForecastCache } from './forecast-cache';
import { configErrorOf } from './health';
import type { InstanceHistory } from './instance-history';
import type { JobStore, StoredJobs } from './job-store';
import { followConfig, liveFieldsOf, liveWarnings } from './live-facts';
import type { Settings, Snapshot } from './snapshot';
import { warningsOf } from './warnings';

/** What the feeds that every instance has say at one moment. */
export interface FeedStates {
  readonly wallTime: number;
  readonly status: SourceStatus;
  readonly config: ConfigState;
  readonly check: CheckState;
}

interface InstanceParts {
  readonly kind: SourceKind;
  readonly settings: Settings;
  readonly live: LiveFeeds;
  readonly store: JobStore;
  readonly history: InstanceHistory;
  readonly forecasts: ForecastCache;
}

interface MadeSnapshot extends Pick<StoredJobs, 'transitions' | 'changes'> {
  readonly snapshot: Snapshot;
  readonly pods: PodsState | undefined;
}

/** Makes each snapshot of the present. That costs as much as the changes since the last one, since verdicts come on demand. */
export class SnapshotMaker {
  private readonly enforced: EnforcedConfig;
  private readonly recentRuns: ReturnType<typeof recentRunsIn>;

  constructor(private readonly parts: InstanceParts) {
    this.enforced = new EnforcedConfig(parts.kind === 'kubernetes' || parts.kind === 'deck');
    this.recentRuns = recentRunsIn(parts.store.jobs);
  }

  /** Null until there is a full view. */
  make({ wallTime, status, config, check }: FeedStates): MadeSnapshot | null {
    const { kind, settings, live, store, history, forecasts } = this.parts;
    const saved = kind === 'file';
    const now = saved ? (status.observedAt ?? wallTime) : Math.max(wallTime, status.observedAt ?? 0);

    // 1. Work out which config Plank enforces.
    const enforced = this.enforced.update(config, check, wallTime);
    if (!enforced) return null;
    const limits = saved ? onSavedClock(enforced.limits, wallTime, now) : enforced.limits;
    if (saved) history.limitLog.restart(undated(limits), now);
    else history.observeLimits(enforced, config, now);
    followConfig(live, limits.namespace, check.report);

    // 2. Apply the jobs' changes to the indexes, and recount the lines that they touch.
    const stored = store.apply(limits.namespace, now);
    if (!stored) return null;

    // 3. Move the history on to this moment.
    const past = history.advance({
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

    // 4. Put the limits and the lines together for Plank's rule.
    const complete = !status.stale && !status.partial && !enforced.unconfirmed;
    const warnings = [
      ...status.warnings,
      ...warningsOf(enforced, store.misplaced),
      ...liveWarnings(live, check.report, saved),
    ];
    const present = {
      now,
      knownUntil: now,
      past: false,
      source: { ...status, warnings, kind },
      config: enforced.config,
      rejectedConfig: enforced.rejected,
      configError: configErrorOf(config, status),
      limitsInDoubt: enforced.unconfirmed,
      countsNoJob: store.misplaced !== null,
      check,
      admission: new Admission(stored.lines, limits, now, { ...stored.evidence, complete }),
      jobs: store.jobs,
      presentJobs: store.jobs,
      ...past,
      otherRuns: lazy(() => this.recentRuns(now)),
      podRunningTimeoutMs: enforced.config.podRunningTimeoutMs,
      forecasts,
      settings,
    };

    // 5. Add what the pods, Plank's Lease and boskos say.
    const pods = live.pods?.read();
    return { ...stored, pods, snapshot: { ...present, ...liveFieldsOf(live, pods, present) } };
  }
}

/** The config beside a saved list says nothing of when its limits took effect. */
const undated = (limits: Limits): Limits => mapLimits(limits, ({ value }) => ({ value, changedAt: null }));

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
