import type { CheckState } from '@/lib/check/report';
import { reportFromData } from '@/lib/check/report-data';
import { compactJob } from '@/lib/domain/compact-job';
import type { Feed } from '@/lib/domain/feed';
import { type Job, isActive } from '@/lib/domain/job';
import type { JobChange, JobSource, SourceEvent } from '@/lib/domain/job-source';
import type { ConfiguredFeed, LiveFeeds, PlankState, PoolState } from '@/lib/domain/live-feeds';
import type { PodsState } from '@/lib/domain/pod';
import type { GroupForecast } from '@/lib/forecast/forecast';
import type { HistoryStore } from '@/lib/history/store';
import { UNTIL_DONE } from './forecast-cache';
import type { GroupAddress } from './forecast-runner';
import { Instance, type InstanceOptions } from './instance';
import type { UnsavedJobs } from './instance-history';
import { podStateBuilder } from './pod-changes';
import type { LargeParts, CopyEvents, CopyUpdate } from './copy-update';

export interface CopyOptions extends Pick<InstanceOptions, 'settings' | 'at' | 'onFault'> {
  readonly source: Pick<JobSource, 'kind' | 'label'>;
  readonly liveFeeds: readonly (keyof LiveFeeds)[];
  /** The store that the instance has opened, if it turns out to have one. */
  readonly store: HistoryStore;
  readonly events: CopyEvents;
}

type Reading = Exclude<CopyUpdate, { listed: unknown }>;

const feedOf = <State>(read: () => State): Feed<State> & ConfiguredFeed<State, unknown> => ({
  start: () => {},
  stop: () => {},
  follow: () => {},
  read,
});

/**
 * A second instance, for another thread. Its feeds and its clock repeat what the first one read, so its snapshots are
 * the same as the first one's, and Prow is asked nothing twice.
 */
export class InstanceCopy {
  private reading!: Reading;
  private large!: LargeParts;
  private report: CheckState['report'] = null;
  private check: CheckState = { report: null, error: null };
  private pods: PodsState | undefined;
  private readonly podsAfter = podStateBuilder();
  private listed: Job[] = [];
  private emit: (event: SourceEvent) => void = () => {};
  private unsaved: UnsavedJobs = { jobs: [], allListed: true };
  private historyOpened: Promise<void> | null = null;
  private instance: Instance | null = null;

  constructor(private readonly options: CopyOptions) {}

  apply(update: CopyUpdate): void {
    if ('listed' in update) return void this.listed.push(...update.listed.map(compactJob));
    const { large, checkError, pods, changes } = update;
    this.reading = update;
    this.large = { ...this.large, ...large };
    if (large.report !== undefined) this.report = large.report && reportFromData(large.report);
    if (this.check.report !== this.report || this.check.error !== checkError)
      this.check = { report: this.report, error: checkError };
    this.pods = pods && this.podsAfter(pods);
    const instance = (this.instance ??= this.open());
    for (const change of changes) this.emit(this.compacted(change));
    const { storeStatus: status, catalog, commits, informsForecasts } = this.large;
    instance.follow({ status, catalog, commits, informsForecasts });
    if (status && instance.health().ready) this.historyOpened ??= instance.openHistory(false);
  }

  /** The instance, once it has all that the first one had when it asked. */
  async ready(unsaved: UnsavedJobs = this.unsaved): Promise<Instance> {
    this.unsaved = unsaved;
    await this.historyOpened;
    return this.instance as Instance;
  }

  /** Null if the group's only job has ended since. */
  async forecast(address: GroupAddress): Promise<GroupForecast | null> {
    const snapshot = await (await this.ready()).snapshot();
    const subject = 'id' in address ? snapshot.jobs.get(address.id) : address;
    if (!subject || ('id' in subject && !isActive(subject))) return null;
    await snapshot.forecasts.refresh(snapshot, [subject], UNTIL_DONE);
    return snapshot.forecasts.get(snapshot, subject) ?? null;
  }

  private compacted(change: JobChange): JobChange {
    if (change.type === 'removed') return change;
    return change.type === 'relisted'
      ? { ...change, jobs: this.listed.splice(0) }
      : { ...change, job: compactJob(change.job) };
  }

  private open(): Instance {
    const { source, liveFeeds, store, events, ...options } = this.options;
    const live = {
      pods: feedOf(() => this.pods as PodsState),
      plank: feedOf(() => this.reading.plank as PlankState),
      boskos: feedOf(() => this.reading.boskos as ReadonlyMap<string, PoolState>),
    };
    const instance = new Instance({
      ...options,
      source: {
        ...source,
        start: (listener) => (this.emit = listener),
        stop: () => {},
        status: () => this.reading.status,
      },
      config: feedOf(() => {
        const { prowConfig: config, modifiedAt } = this.large;
        return { ...this.reading.config, config, modifiedAt };
      }),
      check: feedOf(() => this.check),
      live: Object.fromEntries(liveFeeds.map((name) => [name, live[name]])),
      history: { original: { store, events, unsaved: () => this.unsaved } },
      clock: () => this.reading.wallTime,
    });
    instance.start();
    return instance;
  }
}
