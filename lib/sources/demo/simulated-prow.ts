import { admit, mayStart } from '@/lib/admission/admit';
import type { Job } from '@/lib/domain/job';
import type { JobChange } from '@/lib/domain/job-source';
import type { Limits } from '@/lib/domain/limits';
import { SECOND } from '@/lib/domain/time';
import { isMalformed, trimProwJob } from '@/lib/sources/trim';
import { type Progress, type Run, toProwJob } from './run';

/** How often Plank looks at a waiting job. */
const RECHECK = 10 * SECOND;

export interface Scenario {
  /** Oldest first. */
  readonly runs: readonly Run[];
  readonly limitsAt: (time: number) => Limits;
  readonly maxJobAgeMs: number;
}

interface Active {
  readonly run: Run;
  readonly job: Job;
  readonly endsAt: number;
}

/** The demo stays far below its global limit, so only a queue's jobs, or one job's runs, block each other. */
const lineOf = (job: Job): string => job.queue ?? job.name;

/** Triggers, Plank and sinker, stepped through time. */
export class SimulatedProw {
  private readonly active = new Map<string, Active>();
  /** In order of creation. */
  private readonly stored = new Map<string, Job>();
  /** The lines in which a verdict may have changed. Judging only these keeps start-up quick. */
  private changedLines = new Set<string>();
  private onChange: (change: JobChange) => void = () => {};
  private limits: Limits | null = null;
  private created = 0;
  private time: number;

  constructor(
    private readonly scenario: Scenario,
    from: number,
  ) {
    this.time = Math.floor(from / RECHECK) * RECHECK;
  }

  isAheadOf(time: number): boolean {
    return time < this.time;
  }

  jobs(): Iterable<Job> {
    return this.stored.values();
  }

  /** Plays on until `now`, and reports each change on the way. */
  advanceTo(now: number, onChange: (change: JobChange) => void = () => {}): void {
    this.onChange = onChange;
    while (this.time + RECHECK <= now) {
      this.time += RECHECK;
      this.createRuns();
      this.endRuns();
      this.startRuns();
    }
    this.removeOldJobs();
  }

  private createRuns(): void {
    const { runs } = this.scenario;
    for (let run = runs[this.created]; run && run.createdAt <= this.time; run = runs[++this.created]) {
      this.active.set(run.id, { run, job: this.store(run, { state: 'triggered' }), endsAt: Infinity });
    }
  }

  private endRuns(): void {
    for (const { run, job, endsAt } of this.active.values()) {
      const completedAt = Math.min(endsAt, run.supersededAt);
      if (completedAt > this.time) continue;
      const outcome = run.error ? 'error' : run.passes ? 'success' : 'failure';
      const state = completedAt < endsAt ? 'aborted' : outcome;
      this.store(run, { state, startedAt: job.startedAt ?? undefined, completedAt });
      this.active.delete(run.id);
    }
  }

  private startRuns(): void {
    const { time } = this;
    const limits = this.scenario.limitsAt(time);
    // A queue that is resumed has new verdicts, though none of its jobs has changed.
    if (limits !== this.limits)
      for (const { job } of this.active.values()) this.changedLines.add(lineOf(job));
    this.limits = limits;
    if (this.changedLines.size === 0) return;
    const jobs: Job[] = [];
    for (const { job } of this.active.values()) if (this.changedLines.has(lineOf(job))) jobs.push(job);
    const queues = new Map([...limits.queues].filter(([name]) => this.changedLines.has(name)));
    const unblocked = admit(jobs, { ...limits, queues }, time).verdicts.filter(mayStart);
    const free = unblocked.filter(({ job }) => job.createdAt < time);
    this.changedLines = new Set(unblocked.map(({ job }) => lineOf(job)));
    const contested = free.some((verdict) => verdict.contested);
    for (const { job } of free) {
      const { run } = this.active.get(job.id) as Active;
      const started = this.store(run, { state: 'pending', startedAt: time });
      this.active.set(run.id, { run, job: started, endsAt: Math.max(run.endsAt(time), time + RECHECK) });
      // It may have taken the last slot from a job of the same second, so the rest are judged again.
      if (contested) return this.startRuns();
    }
  }

  private removeOldJobs(): void {
    for (const job of this.stored.values()) {
      if (this.time - job.createdAt <= this.scenario.maxJobAgeMs) return;
      if (job.completedAt === null) continue;
      this.stored.delete(job.id);
      this.onChange({ type: 'removed', id: job.id });
    }
  }

  private store(run: Run, progress: Progress): Job {
    const job = trimProwJob(toProwJob(run, progress, this.scenario.limitsAt(this.time).namespace));
    if (isMalformed(job)) throw new Error(`The demo made a malformed ProwJob: ${job.problem}`);
    const type = this.stored.has(job.id) ? 'updated' : 'added';
    this.stored.set(job.id, job);
    this.changedLines.add(lineOf(job));
    this.onChange({ type, job });
    return job;
  }
}
