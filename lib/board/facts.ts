import type { CheckState } from '@/lib/check/report';
import { oncePer } from '@/lib/domain/collections';
import type { ConfigFailure, ConfigFeed, Feed } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { JobSource, SourceEvent } from '@/lib/domain/job-source';
import type { Limits } from '@/lib/domain/limits';
import { type ProwConfig, limitsOf } from '@/lib/domain/prow-config';
import { newestTimestamp, rewind } from '@/lib/domain/rewind';
import { HOUR, MINUTE, toTimestamp } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { type Archive, buildArchive, shelfLife } from './archive';
import type { Facts, Settings } from './board';
import { Witness } from './witness';

export interface Feeds {
  readonly source: JobSource;
  readonly config: ConfigFeed;
  readonly check: Feed<CheckState>;
}

/** An outage that takes the jobs and the config together is one fault, and the stale state reports it. */
export function configErrorOf({ source, config }: Feeds): ConfigFailure | null {
  const { error, unreachable } = config.read();
  return unreachable && source.status().error !== null ? null : error;
}

/** Reads the feeds into the facts of the present, remembering what only a comparison with the last read shows. */
export class FactReader {
  private readonly witness = new Witness();
  private byId: Map<string, Job> | null = null;
  private jobs: readonly Job[] | null = null;
  private known: { config: ProwConfig; limits: Limits } | null = null;
  private archive: { value: Archive; config: ProwConfig; builtAt: number } | null = null;

  constructor(
    private readonly feeds: Feeds,
    private readonly settings: Settings,
    private readonly clock: () => number,
  ) {}

  apply(event: SourceEvent): void {
    if (event.type === 'status') return;
    if (event.type === 'relisted') this.byId = new Map(event.jobs.map((job) => [job.id, job]));
    else if (event.type === 'removed') this.byId?.delete(event.id);
    else this.byId?.set(event.job.id, event.job);
    this.jobs = null;
  }

  /** Null until both the config and a full view of the jobs are in. */
  read(): Facts | null {
    const { source, check } = this.feeds;
    const { config } = this.feeds.config.read();
    const state = source.status();
    const jobs = (this.jobs ??= this.byId && [...this.byId.values()]);
    const wallTime = this.clock();
    if (!config) return null;
    const limits = this.limitsFor(config, wallTime);
    if (!jobs) return null;

    const saved = source.kind === 'file';
    const now = saved ? (state.observedAt ?? wallTime) : Math.max(wallTime, state.observedAt ?? 0);
    const warnings = [...state.warnings, ...namespaceWarnings(jobs, limits.namespace, config)];
    const archive = this.archiveFor(jobs, config, limits.namespace, now, wallTime);
    return {
      jobs,
      now,
      past: false,
      source: { ...state, warnings, kind: source.kind },
      config,
      configError: configErrorOf(this.feeds),
      limits: saved ? redated(limits, wallTime, now) : limits,
      check: check.read(),
      seen: this.witness.observe(jobs, wallTime),
      archive,
      latestArchive: archive,
      settings: this.settings,
    };
  }

  private limitsFor(config: ProwConfig, now: number): Limits {
    if (this.known?.config !== config) {
      const previous = this.known?.limits;
      // Plank keeps the namespace that it started with, and so does Berth.
      const namespace = previous?.namespace ?? config.namespace;
      this.known = { config, limits: { ...limitsOf(config, previous && { previous, now }), namespace } };
    }
    return this.known.limits;
  }

  private archiveFor(
    jobs: readonly Job[],
    config: ProwConfig,
    namespace: string,
    now: number,
    wall: number,
  ): Archive {
    const last = this.archive;
    if (last?.config === config) {
      const unchanged = last.value.jobs === jobs && now - last.value.now < MINUTE;
      if (unchanged || wall - last.builtAt < shelfLife(last.value)) return last.value;
    }
    const value = buildArchive(jobs, namespace, now, config.maxJobAgeMs);
    this.archive = { value, config, builtAt: wall };
    return value;
  }
}

/** A saved list's clock stands still, so a change of limit is dated by how long ago Berth saw it. */
function redated(limits: Limits, wallTime: number, now: number): Limits {
  const shift = ({ value, changedAt }: Limits['global']): Limits['global'] => ({
    value,
    // In coarse steps that come to an end, as forecasts are worked out again for each new value.
    changedAt:
      changedAt === null ? null : now - Math.min(HOUR, Math.floor((wallTime - changedAt) / MINUTE) * MINUTE),
  });
  const queues = new Map([...limits.queues].map(([name, limit]) => [name, shift(limit)]));
  return { ...limits, global: shift(limits.global), queues };
}

function namespaceWarnings(jobs: readonly Job[], namespace: string, config: ProwConfig): string[] {
  const warnings: string[] = [];
  if (jobs.length > 0 && !jobs.some((job) => job.namespace === namespace)) {
    const elsewhere = [...new Set(jobs.map((job) => job.namespace))].slice(0, 3).join(', ');
    warnings.push(
      `No ProwJob is in prowjob_namespace "${namespace}", so none is counted. ` +
        `Berth found ${count(jobs.length, 'ProwJob')} in: ${elsewhere}. Check that the config is this Prow's.`,
    );
  }
  if (config.namespace !== namespace) {
    warnings.push(
      `prowjob_namespace changed from "${namespace}" to "${config.namespace}". ` +
        'Plank follows that only after a restart; restart Berth when it has.',
    );
  }
  return warnings;
}

const newestOf = oncePer(newestTimestamp);

/** The same facts with the clock set to `time`. */
export function factsAt(present: Facts, time: number): Facts {
  const { config, limits, source } = present;
  const jobs = rewind(present.jobs, time);
  const saved = source.kind === 'file';
  const past = time < (saved ? (newestOf(present.jobs) ?? time) : present.now);
  const keptSince = present.now - config.maxJobAgeMs;
  const incomplete = present.jobs.length > 0 && time < present.archive.wholeFrom();
  const warnings = [...source.warnings];
  if (incomplete) {
    warnings.push(
      `Sinker removes jobs created before ${toTimestamp(keptSince)}, so some that were active at this time may be missing.`,
    );
  }
  if (!saved && time > present.now + MINUTE) {
    warnings.push(
      'The clock is set to the future. Jobs are shown as they are now, as if nothing happened until then.',
    );
  }
  return {
    ...present,
    jobs,
    now: time,
    past,
    source: { ...source, warnings, partial: source.partial || incomplete },
    limits: saved ? redated(limits, present.now, time) : limits,
    seen: past ? {} : present.seen,
    archive: buildArchive(jobs, limits.namespace, time, Math.max(0, time - keptSince)),
  };
}
