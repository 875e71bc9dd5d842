import { isDeepStrictEqual } from 'node:util';
import { chunksOf } from '@/lib/domain/collections';
import { messageOf } from '@/lib/domain/input-error';
import { type Job, isFinished } from '@/lib/domain/job';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { HOUR, MINUTE, SECOND } from '@/lib/domain/time';
import type { LimitLog } from './limit-log';
import { ownerOf } from './owner';
import { type Span, coversJobs } from './spans';
import type { Sighting } from './store';
import type { StoreConnection } from './store-connection';
import { withUnknownEnd } from './unknown-end';

const WRITE_EVERY = SECOND;
const RETRY_AFTER = 3 * SECOND;
/** How often the span in which Berth is watching is extended, and the other replicas' writes are read. */
const CHECKPOINT_EVERY = 15 * SECOND;
/** A longer silence, as when a laptop sleeps, ends that span. */
const LONGEST_SILENCE = 5 * MINUTE;
const SIGHTINGS_PER_WRITE = 500;
/** Past this many jobs that cannot be written, those that the source has dropped are given up. */
const MOST_PENDING = 500_000;

/** What the source shows at this moment. */
export interface Present {
  readonly namespace: string;
  readonly deckUrl: string | null;
  readonly hiddenRepos: readonly string[] | null;
  /** When the jobs were last known to be current. */
  readonly observedAt: number;
  readonly stale: boolean;
  readonly partial: boolean;
  /** False for a saved list, whose jobs are not followed any further. */
  readonly live: boolean;
}

export interface RecorderOptions {
  readonly connection: StoreConnection;
  readonly limits: LimitLog;
  readonly present: () => Present;
  /** Brings `present` up to date. */
  readonly refresh: () => void;
  readonly jobs: () => Job[];
  /** The time for which the source's own jobs are a whole record. */
  readonly listed: () => Promise<TimeWindow>;
  /** Null if the store is only read. */
  readonly keepMs: number | null;
  readonly clock: () => number;
}

/** Keeps a store up to date with the source, in the background. What cannot be written waits here until it can. */
export class Recorder {
  /** By uid. */
  private readonly pending = new Map<string, Sighting>();
  /** Of a store that is only read: its active runs that the source does not have. */
  private missing: Job[] = [];
  private spans: Span[] = [];
  private watching: Span | null = null;
  private needsListedSpan = false;
  /** The last span that was written. A store that lacks it is not the one that was written to. */
  private savedSpan: Span | null = null;
  private saved = { observations: 0, commits: 0 };
  /** False until the store has been given all that the source has, and again after it could not be read. */
  private inStep = false;
  private checkedAt = -Infinity;
  private maintainedAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private round: Promise<void> = Promise.resolve();
  private stopped = false;

  constructor(private readonly options: RecorderOptions) {}

  private get writable(): boolean {
    return this.options.keepMs !== null;
  }

  start(): void {
    this.round = this.runRound().then((waitMs) => {
      if (!this.stopped) this.timer = setTimeout(() => this.start(), waitMs).unref();
    });
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  /** Stops, writes what is left, and closes the store. */
  async close(): Promise<void> {
    this.stop();
    await this.round;
    if (this.writable && this.inStep) await this.checkpoint().catch(() => {});
    await this.options.connection.store.close();
  }

  /** Hears of each job that is added, changed or removed. */
  observe(before: Job | null, after: Job | null, now: number): void {
    if (!this.writable) return;
    if (before && before.uid !== after?.uid && !isFinished(before)) {
      // After an outage, nothing says how long the job lasted beyond the last good view.
      const seenAt = Math.min(now, this.watching?.to ?? this.spans.at(-1)?.to ?? now);
      this.pending.set(before.uid, { job: before, seenAt, last: true });
    }
    if (after) this.pending.set(after.uid, { job: after, seenAt: now, last: false });
    if (this.pending.size <= MOST_PENDING) return;
    this.pending.clear();
    [this.spans, this.watching, this.inStep] = [[], null, false];
  }

  /** Hears of each snapshot. Berth watches for as long as its view stays fresh. */
  advance({ observedAt, stale, partial, live }: Present): void {
    if (!this.writable) return;
    const { watching } = this;
    if (watching && !stale && partial === watching.partial && observedAt - watching.to < LONGEST_SILENCE) {
      this.watching = { ...watching, to: Math.max(watching.to, observedAt) };
      return;
    }
    if (watching) this.spans.push(watching);
    this.watching = stale
      ? null
      : { kind: live ? 'watched' : 'listed', partial, from: observedAt, to: observedAt };
    this.needsListedSpan = !stale;
  }

  /** The jobs whose latest state the store may not have. */
  unsaved(): Job[] {
    const pending = Array.from(this.pending.values(), ({ job, seenAt, last }) =>
      last ? withUnknownEnd(job, seenAt) : job,
    );
    return this.inStep && this.writable ? pending : [...this.missing, ...pending, ...this.options.jobs()];
  }

  /** Gives the time to wait until the next round. */
  private async runRound(): Promise<number> {
    const { connection, clock, keepMs, limits } = this.options;
    this.options.refresh();
    try {
      await this.addListedSpan();
      if (!connection.catalog) await this.open();
      const limitsChanged =
        limits.observations.length + limits.commits.length > this.saved.observations + this.saved.commits;
      const due =
        !this.inStep || clock() - this.checkedAt >= CHECKPOINT_EVERY || connection.status.cause !== null;
      if (keepMs === null) {
        if (due) await this.readCatalog(null);
        this.inStep = true;
        return WRITE_EVERY;
      }
      if (!this.inStep) await this.catchUp();
      if (due || limitsChanged) await this.checkpoint();
      else await this.flush();
      if (clock() - this.maintainedAt < HOUR) return WRITE_EVERY;
      if (await connection.store.maintain(this.options.present().observedAt, keepMs)) return 0;
      this.maintainedAt = clock();
      return WRITE_EVERY;
    } catch (error) {
      // A store that cannot be written may still be read.
      if (connection.catalog) await this.readCatalog(messageOf(error)).catch(() => {});
      else connection.update(null, connection.status.cause ?? messageOf(error));
      return RETRY_AFTER;
    }
  }

  /** The store may be a new one, as after a restore, so it is given everything again. */
  private async open(): Promise<void> {
    const { connection, present, jobs } = this.options;
    const { namespace, deckUrl } = present();
    this.inStep = false;
    this.saved = { observations: 0, commits: 0 };
    await connection.read((store) => store.checkOwner(ownerOf(namespace, jobs(), deckUrl)));
    await this.readCatalog(null);
  }

  private async readCatalog(cause: string | null): Promise<void> {
    const { connection, clock, jobs } = this.options;
    const catalog = await connection.read((store) => store.catalog());
    if (!this.isKeptIn(catalog.spans)) this.startAgain();
    if (!this.writable || !this.inStep) {
      const until = Math.max(0, ...catalog.spans.filter(coversJobs).map(({ to }) => to));
      const open = await connection.read((store) => store.openRuns());
      const uids = new Set(open.length > 0 ? jobs().map(({ uid }) => uid) : []);
      this.missing = open.filter(({ uid }) => !uids.has(uid)).map((job) => withUnknownEnd(job, until));
    }
    this.checkedAt = clock();
    // An equal catalog stays the same object, and so does all that was worked out from it.
    connection.update(isDeepStrictEqual(catalog, connection.catalog) ? connection.catalog : catalog, cause);
  }

  private isKeptIn(stored: readonly Span[]): boolean {
    if (!this.savedSpan) return true;
    const { kind, from, to } = this.savedSpan;
    const since = Math.max(from, this.options.present().observedAt - (this.options.keepMs ?? Infinity));
    // The store rounds the ends, and keeps no span that has no length.
    const [first, last] = [Math.ceil(since), Math.floor(to)];
    return (
      last <= first || stored.some((span) => span.kind === kind && span.from <= first && span.to >= last)
    );
  }

  /** The store has lost what it was given, so its record can claim only the time that the source still holds. */
  private startAgain(): void {
    const { watching } = this;
    this.watching = watching && { ...watching, from: watching.to };
    this.needsListedSpan = true;
    [this.spans, this.savedSpan, this.inStep] = [[], null, false];
    this.saved = { observations: 0, commits: 0 };
  }

  /** Each time that Berth begins to watch, the source's list also reaches back a while. */
  private async addListedSpan(): Promise<void> {
    if (!this.needsListedSpan || !this.watching) return;
    this.needsListedSpan = false;
    const { from: to, to: seenAt, partial, kind } = this.watching;
    // A run that is lost sight of ends with the span in which it was last stored, so each new span stores it again.
    for (const job of kind === 'watched' ? this.options.jobs() : [])
      if (!isFinished(job) && !this.pending.has(job.uid))
        this.pending.set(job.uid, { job, seenAt, last: false });
    this.spans.push({ kind: 'listed', partial, from: (await this.options.listed()).from, to });
  }

  private async catchUp(): Promise<void> {
    const { connection, present } = this.options;
    const { namespace, deckUrl, observedAt, live } = present();
    const jobs = this.options.jobs();
    await connection.store.claim(ownerOf(namespace, jobs, deckUrl));
    for (const job of jobs)
      if (!this.pending.has(job.uid)) this.pending.set(job.uid, { job, seenAt: observedAt, last: !live });
    await this.flush();
    await this.endMissing();
    this.inStep = true;
  }

  private async endMissing(): Promise<void> {
    const { connection, present, jobs } = this.options;
    const { observedAt, stale, live } = present();
    if (stale || !live) return;
    const unfinished = jobs().filter((job) => !isFinished(job));
    await connection.store.endMissing(
      unfinished.map(({ uid }) => uid),
      observedAt,
    );
  }

  private async flush(): Promise<void> {
    for (const sightings of chunksOf([...this.pending.values()], SIGHTINGS_PER_WRITE)) {
      await this.options.connection.store.write({ sightings });
      for (const sighting of sightings)
        if (this.pending.get(sighting.job.uid) === sighting) this.pending.delete(sighting.job.uid);
    }
  }

  /** A span is written only after all of its jobs, so that a crash never leaves a gap that looks covered. */
  private async checkpoint(): Promise<void> {
    const { connection, limits, present, jobs } = this.options;
    await this.addListedSpan();
    const ended = this.spans.length;
    const spans = [...this.spans, ...(this.watching ? [this.watching] : [])];
    const saved = { observations: limits.observations.length, commits: limits.commits.length };
    await this.flush();
    // A view that has just become fresh may be the first to show which jobs are gone, and whose the rest are.
    if (ended > 0) {
      await connection.store.claim(ownerOf(present().namespace, jobs(), present().deckUrl));
      await this.endMissing();
    }
    await connection.store.write({
      spans,
      observations: limits.observations.slice(this.saved.observations, saved.observations),
      entries: limits.commits.slice(this.saved.commits, saved.commits),
      hiddenRepos: present().hiddenRepos ?? undefined,
    });
    this.spans = this.spans.slice(ended);
    this.saved = saved;
    this.savedSpan = spans.findLast(({ from, to }) => to - from >= SECOND) ?? this.savedSpan;
    await this.readCatalog(null);
  }
}
