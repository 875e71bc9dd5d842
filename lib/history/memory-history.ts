import { type Job, isActive, isFinished } from '@/lib/domain/job';
import type { JobFinder, KeysOf } from '@/lib/domain/job-index';
import type { Limits } from '@/lib/domain/limits';
import { type LineRef, lineKey, linesOf, queueLine } from '@/lib/domain/line';
import { type TimeWindow, endOf } from '@/lib/domain/run-interval';
import { HOUR, MINUTE } from '@/lib/domain/time';
import { type Coverage, historyWindow, lineWindow } from './coverage';
import { finishedRunsIn } from './finished-runs';
import type { History } from './history';
import type { LimitLog } from './limit-log';
import type { LimitRecord } from './limit-record';
import { type LineSummary, summaryOf } from './line-summary';
import { type Report, ReportBuilder, type ReportQuestion, periodBefore } from './report';
import type { Span } from './spans';
import { startedRuns } from './started-runs';

/** A job that lasted longer is not listed under each of its hours, but under `LONG_LIVED`. */
const MOST_HOURS = 48;
const LONG_LIVED = 'long-lived';

const hourOf = (time: number): number => Math.floor(time / HOUR);

const hoursOf = ({ from, to }: TimeWindow): string[] =>
  Array.from({ length: Math.max(0, hourOf(to) - hourOf(from)) + 1 }, (_, at) => String(hourOf(from) + at));

const byHourActive: KeysOf = (job) =>
  isFinished(job) && endOf(job) - job.createdAt < MOST_HOURS * HOUR
    ? hoursOf({ from: job.createdAt, to: endOf(job) })
    : [LONG_LIVED];

const byHourCreated: KeysOf = (job) => (job.agent === 'kubernetes' ? [String(hourOf(job.createdAt))] : []);

const activeByLine: KeysOf = (job) =>
  isActive(job) && job.agent === 'kubernetes' ? linesOf(job).map(lineKey) : [];

const byQueue: KeysOf = ({ queue }) => (queue === null ? [] : [queue]);

const byName: KeysOf = ({ name }) => [name];

const overlaps = (job: Job, { from, to }: TimeWindow): boolean =>
  job.createdAt <= to && (!isFinished(job) || endOf(job) >= from);

export interface Present {
  readonly now: number;
  /** `sinker.max_prowjob_age` */
  readonly maxJobAgeMs: number;
  /** True if the source leaves out jobs. */
  readonly partial?: boolean;
}

/** The past as far as the source still holds its jobs, and the limits since Berth started. */
export class MemoryHistory implements History {
  private cachedCoverage: { value: Coverage; present: Present; jobs: number } | null = null;

  constructor(
    private readonly jobs: JobFinder,
    private readonly limits: LimitLog,
    private readonly present: () => Present,
  ) {}

  async runsOf(line: LineRef, window: TimeWindow): Promise<readonly Job[]> {
    return this.allRunsOf(line).filter((job) => overlaps(job, window));
  }

  async activeDuring(window: TimeWindow): Promise<readonly Job[]> {
    const candidates = [LONG_LIVED, ...hoursOf(window)].flatMap((key) => this.jobs.find(byHourActive, key));
    return [...new Set(candidates)].filter((job) => overlaps(job, window));
  }

  async endWithRuns(line: LineRef, window: TimeWindow, count: number): Promise<TimeWindow> {
    const times = Float64Array.from(await this.runsOf(line, window), ({ createdAt }) => createdAt).sort();
    return { from: Math.max(window.from, times.at(-count) ?? window.from), to: window.to };
  }

  async summarise(line: LineRef, window: TimeWindow, intervals: number): Promise<LineSummary> {
    return summaryOf(await this.runsOf(line, window), window, intervals);
  }

  async report(question: ReportQuestion): Promise<Report> {
    const jobs = [...this.jobs.keys(byHourCreated)].flatMap((hour) => this.jobs.find(byHourCreated, hour));
    const builder = new ReportBuilder(question);
    builder.add(startedRuns(jobs, { from: periodBefore(question.window).from, to: question.window.to }));
    return builder.finish();
  }

  async jobNames(): Promise<readonly string[]> {
    return [...this.jobs.keys(byName)];
  }

  async findStored(): Promise<readonly Job[]> {
    return [];
  }

  async latestStored(): Promise<readonly (readonly Job[])[]> {
    return [];
  }

  /** The same job as the source has it now. */
  latestOf({ id, uid }: Job): Job | undefined {
    const job = this.jobs.get(id);
    return job?.uid === uid ? job : undefined;
  }

  limitRecord(): LimitRecord {
    return this.limits.joinedWith(null);
  }

  async spans(line?: LineRef): Promise<readonly Span[]> {
    return [{ ...(await this.wholeWindow(line)), kind: 'listed', partial: this.present().partial ?? false }];
  }

  async limitsAt(time: number): Promise<Limits> {
    return this.limits.at(time);
  }

  async coverage(): Promise<Coverage> {
    const present = this.present();
    const known = this.cachedCoverage;
    // The start of a large record moves slowly, and that of a small one is cheap to find.
    const current =
      known?.present.maxJobAgeMs === present.maxJobAgeMs &&
      Math.abs(present.now - known.present.now) < MINUTE &&
      Math.abs(this.jobs.size - known.jobs) <= known.jobs / 100;
    const value = current
      ? known.value
      : historyWindow(this.oldestJobs(present), present.now, present.maxJobAgeMs);
    if (!current) this.cachedCoverage = { value, present, jobs: this.jobs.size };
    return { ...value, to: present.now };
  }

  async wholeWindow(line?: LineRef): Promise<TimeWindow> {
    const coverage = await this.coverage();
    if (coverage.sweptBefore === null) return { from: coverage.from, to: coverage.to };
    const lines = line ? [line] : Array.from(this.jobs.keys(byQueue), queueLine);
    const starts = lines.map((one) => lineWindow(this.allRunsOf(one), coverage).from);
    return { from: Math.max(coverage.from, ...starts), to: coverage.to };
  }

  private allRunsOf(line: LineRef): Job[] {
    return finishedRunsIn(this.jobs)(line).concat(this.jobs.find(activeByLine, lineKey(line)));
  }

  /** The jobs created before sinker's limit, and those of the first hour that has any after it. */
  private oldestJobs({ now, maxJobAgeMs }: Present): Job[] {
    const hours = Array.from(this.jobs.keys(byHourCreated), Number).sort((a, b) => a - b);
    const last = hours.find((hour) => hour > hourOf(now - maxJobAgeMs)) ?? Infinity;
    return hours
      .filter((hour) => hour <= last)
      .flatMap((hour) => this.jobs.find(byHourCreated, String(hour)));
  }
}
