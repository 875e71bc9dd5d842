import { type Job, isActive } from '@/lib/domain/job';
import type { Limits } from '@/lib/domain/limits';
import { type LineRef, isInLine } from '@/lib/domain/line';
import { type TimeWindow, endOf } from '@/lib/domain/run-interval';
import type { Subject } from '@/lib/domain/visibility';
import type { Coverage } from './coverage';
import type { History } from './history';
import type { LimitLog } from './limit-log';
import type { LimitRecord } from './limit-record';
import type { LineSummary } from './line-summary';
import type { MemoryHistory } from './memory-history';
import type { Report, ReportQuestion } from './report';
import { type Span, coversJobs } from './spans';
import type { Catalog, LatestRuns, Lookup } from './store';
import type { StoreConnection } from './store-connection';

/** The store joined with the jobs in memory, which are the newer. It stands for one catalog, and so for one moment. */
export class StoredHistory implements History {
  private readonly stored: readonly Span[];

  /** `unsaved` gives the jobs whose latest state the store does not have. */
  constructor(
    private readonly memory: MemoryHistory,
    private readonly limits: LimitLog,
    private readonly connection: StoreConnection,
    readonly catalog: Catalog,
    private readonly unsaved: () => readonly Job[],
  ) {
    this.stored = catalog.spans.filter(coversJobs);
  }

  async runsOf(line: LineRef, window: TimeWindow): Promise<readonly Job[]> {
    const stored = await this.connection.read((store) => store.runsDuring(window, line));
    return this.joined(stored, await this.memory.runsOf(line, window), window);
  }

  async activeDuring(window: TimeWindow): Promise<readonly Job[]> {
    const stored = await this.connection.read((store) => store.runsDuring(window, null));
    return this.joined(stored, await this.memory.activeDuring(window), window);
  }

  async endWithRuns(line: LineRef, window: TimeWindow, count: number): Promise<TimeWindow> {
    const stored = await this.connection.read((store) => store.creationOfLast(line, count, window.to));
    const { from } = await this.memory.endWithRuns(line, window, count);
    return { from: Math.max(from, stored ?? from), to: window.to };
  }

  summarise(line: LineRef, window: TimeWindow, intervals: number): Promise<LineSummary> {
    const unsaved = this.unsaved().filter((job) => job.agent === 'kubernetes' && isInLine(job, line));
    return this.connection.read((store) => store.summarise(line, window, intervals, unsaved));
  }

  report(question: ReportQuestion): Promise<Report> {
    return this.connection.read((store) => store.report(question, this.unsaved()));
  }

  async jobNames(): Promise<readonly string[]> {
    const stored = await this.connection.read((store) => store.jobNames());
    return [...new Set([...stored, ...(await this.memory.jobNames())])];
  }

  restrictedJob(name: string): Subject | undefined {
    return this.catalog.restrictedJobs.get(name);
  }

  async limitsAt(time: number): Promise<Limits> {
    const seen = this.limits.at(time);
    return time >= this.limits.startedAt ? seen : this.limitRecord().limitsAt(time, seen);
  }

  limitRecord(): LimitRecord {
    return this.limits.joinedWith(this.catalog);
  }

  async coverage(): Promise<Coverage> {
    const recent = await this.memory.coverage();
    const from = this.stored[0]?.from ?? Infinity;
    return from < recent.from ? { from, to: recent.to, sweptBefore: null } : recent;
  }

  async wholeWindow(line?: LineRef): Promise<TimeWindow> {
    const { from, to } = await this.memory.wholeWindow(line);
    return { from: Math.min(from, this.stored[0]?.from ?? from), to };
  }

  async spans(line?: LineRef): Promise<readonly Span[]> {
    return [...this.stored, ...(await this.memory.spans(line))];
  }

  async findStored(lookup: Lookup): Promise<readonly Job[]> {
    return this.withEnds(await this.connection.read((store) => store.find(lookup)));
  }

  latestStored(wanted: readonly LatestRuns[], window: TimeWindow): Promise<readonly (readonly Job[])[]> {
    return this.connection.read((store) => store.latestRuns(wanted, window));
  }

  /** A stored run that is active may have ended since, and the source may have dropped it. */
  private withEnds(stored: readonly Job[]): readonly Job[] {
    const open = new Set(stored.flatMap((job) => (isActive(job) ? [job.uid] : [])));
    if (open.size === 0) return stored;
    const newer = new Map(this.unsaved().flatMap((job) => (open.has(job.uid) ? [[job.uid, job]] : [])));
    return stored.map((job) => this.memory.latestOf(job) ?? newer.get(job.uid) ?? job);
  }

  private joined(stored: readonly Job[], recent: readonly Job[], { from }: TimeWindow): Job[] {
    const current = this.withEnds(stored).filter((job) => isActive(job) || endOf(job) >= from);
    return [...new Map([...current, ...recent].map((job) => [job.uid, job])).values()];
  }
}
