import type { Job } from '@/lib/domain/job';
import type { LineRef } from '@/lib/domain/line';
import type { TimeWindow } from '@/lib/domain/run-interval';
import type { Subject } from '@/lib/domain/visibility';
import type { LimitEntry, LimitObservation } from './limit-entries';
import type { LineSummary } from './line-summary';
import type { Owner } from './owner';
import type { Report, ReportQuestion } from './report';
import type { Span } from './spans';

/** A job as it was known to stand at one time. */
export interface Sighting {
  readonly job: Job;
  readonly seenAt: number;
  /** True if nobody is following the job any further, so that an active one has no end on record. */
  readonly last: boolean;
}

/** All of it is stored or none of it, and storing it twice changes nothing. */
export interface Batch {
  readonly sightings?: readonly Sighting[];
  readonly spans?: readonly Span[];
  /** Limits that Berth has seen in force. Only what differs from the record is stored. */
  readonly observations?: readonly LimitObservation[];
  /** Changes from git. */
  readonly entries?: readonly LimitEntry[];
  /** Changes from git that an earlier reading got wrong. They are deleted before `entries` are stored. */
  readonly wrongEntries?: readonly LimitEntry[];
  /** `deck.hidden_repos`, for those who read the store with no config. */
  readonly hiddenRepos?: readonly string[];
  /** Adds to those. An import's config may be an old one, so it never reveals a repository. */
  readonly moreHiddenRepos?: readonly string[];
}

/** The small part of a store, which readers keep in memory. */
export interface Catalog {
  readonly spans: readonly Span[];
  readonly entries: readonly LimitEntry[];
  readonly namespace: string | null;
  readonly hiddenRepos: readonly string[] | null;
  /** The stored jobs that the public may not see, by lower-case name. */
  readonly restrictedJobs: ReadonlyMap<string, Subject>;
}

/** What a link or a search may name. */
export type Lookup =
  | { readonly by: 'idPrefix' | 'uidHashPrefix' | 'buildId'; readonly value: string }
  /** A name gives its last few runs, of those that had ended by `until`. */
  | { readonly by: 'name'; readonly value: string; readonly until?: number }
  | { readonly by: 'pull'; readonly repo: string; readonly number: number };

export interface LatestRuns {
  readonly line: LineRef;
  readonly most: number;
}

/**
 * A database of one Prow's past. Arguments and results are plain data, so that it can run on another thread. Every
 * failure is an error whose message is fit to show. `unsaved` are jobs that are newer than their stored runs.
 */
export interface HistoryStore {
  /** Throws if the store is another Prow's. Otherwise it is this one's from now on. */
  claim(owner: Owner): Promise<void>;
  /** Throws if the store is another Prow's, and changes nothing. */
  checkOwner(owner: Owner): Promise<void>;
  /** Gives the number of runs that were new or had moved on. */
  write(batch: Batch): Promise<number>;
  /** Ends the record of the active runs that were last seen before `time`, and that the source no longer has. */
  endMissing(activeUids: readonly string[], time: number): Promise<void>;
  /** Does a little of the deleting and summarising that is due. True if there is more to do. */
  maintain(now: number, keepMs: number | null): Promise<boolean>;

  catalog(): Promise<Catalog>;
  /** The runs that waited or ran in the window: Plank's in one line, or with no line, all. */
  runsDuring(window: TimeWindow, line: LineRef | null): Promise<Job[]>;
  /** The runs that are being followed, and have not ended. */
  openRuns(): Promise<Job[]>;
  /** For each line, its last finished runs among those created in the window, without their links and titles. */
  latestRuns(wanted: readonly LatestRuns[], window: TimeWindow): Promise<Job[][]>;
  /** The creation time of the line's `count`th newest run up to `time`, or null if it has fewer. */
  creationOfLast(line: LineRef, count: number, time: number): Promise<number | null>;
  jobNames(): Promise<string[]>;
  find(lookup: Lookup): Promise<Job[]>;
  /** In this many intervals or, over more than a few days, one for each hour. */
  summarise(
    line: LineRef,
    window: TimeWindow,
    intervals: number,
    unsaved: readonly Job[],
  ): Promise<LineSummary>;
  report(question: ReportQuestion, unsaved: readonly Job[]): Promise<Report>;

  close(): Promise<void>;
}
