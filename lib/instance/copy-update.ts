import { type ReportData, dataOfReport } from '@/lib/check/report-data';
import type { CheckState } from '@/lib/check/report';
import { chunksOf } from '@/lib/domain/collections';
import type { ConfigState } from '@/lib/domain/feed';
import type { Job } from '@/lib/domain/job';
import type { JobChange } from '@/lib/domain/job-source';
import type { LineRef } from '@/lib/domain/line';
import type { PlankState, PoolState } from '@/lib/domain/live-feeds';
import type { RemoteForecasts } from './forecast-runner';
import type { SharedHistory } from './instance-history';
import type { PodChanges } from './pod-changes';
import type { FeedStates } from './snapshot-maker';

/** What an instance read from its feeds for one snapshot. */
export interface FeedReading extends FeedStates {
  readonly changes: readonly JobChange[];
  readonly pods?: PodChanges;
  readonly plank?: PlankState;
  readonly boskos?: ReadonlyMap<string, PoolState>;
  readonly history: SharedHistory;
}

/** The large parts of a reading. Each is sent only when it has changed. */
export interface LargeParts {
  readonly prowConfig: ConfigState['config'];
  readonly modifiedAt: ConfigState['modifiedAt'];
  readonly report: ReportData | null;
  readonly storeStatus: SharedHistory['status'];
  readonly catalog: SharedHistory['catalog'];
  readonly commits: SharedHistory['commits'];
  readonly informsForecasts: boolean;
}

/** A reading as plain data for another thread. A whole list of jobs goes ahead of it, in parts. */
export type CopyUpdate =
  | { readonly listed: readonly Job[] }
  | (Pick<FeedReading, 'wallTime' | 'status' | 'changes' | 'pods' | 'plank' | 'boskos'> & {
      readonly config: Omit<ConfigState, 'config' | 'modifiedAt'>;
      readonly checkError: CheckState['error'];
      readonly large: Partial<LargeParts>;
    });

/** What a copy tells the instance that it follows. */
export interface CopyEvents {
  /** The forecasts of these lines have more runs to go by. */
  onMoreRuns(lines: readonly LineRef[]): void;
  onStoreFailure(cause: string): void;
}

/** An instance's link to its copy on another thread. */
export interface CopyLink extends RemoteForecasts {
  listen(events: CopyEvents): void;
  send(update: CopyUpdate): void;
}

const JOBS_PER_UPDATE = 1000;

/** Gives a function that turns each reading into updates for the copy. */
export function updateSender(link: Pick<CopyLink, 'send'>): (reading: FeedReading) => void {
  const sent = new Map<string, unknown>();
  return ({ config: { config: prowConfig, modifiedAt, ...config }, check, history, changes, ...rest }) => {
    const { status: storeStatus, ...ofStore } = history;
    const parts = { prowConfig, modifiedAt, report: check.report, storeStatus, ...ofStore };
    const changed = Object.entries(parts).filter(
      ([name, part]) => !sent.has(name) || sent.get(name) !== part,
    );
    for (const [name, part] of changed) sent.set(name, part);
    const large: Partial<LargeParts> = Object.fromEntries(
      changed.map(([name, part]) => [
        name,
        name === 'report' && check.report ? dataOfReport(check.report) : part,
      ]),
    );
    const withoutLists = changes.map((change): JobChange => {
      if (change.type !== 'relisted') return change;
      for (const listed of chunksOf(change.jobs, JOBS_PER_UPDATE)) link.send({ listed });
      return { type: 'relisted', jobs: [] };
    });
    link.send({ ...rest, changes: withoutLists, config, checkError: check.error, large });
  };
}
