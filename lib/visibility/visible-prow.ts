import type { Verdict } from '@/lib/admission/admit';
import type { Load } from '@/lib/admission/gates';
import { type Members, loadOn } from '@/lib/admission/lines';
import { type LineStatus, idleLineStatus } from '@/lib/admission/line-status';
import { mayStillAdmit } from '@/lib/admission/stall';
import { oncePer } from '@/lib/domain/collections';
import { type Job, byAge, isRunning, isWaiting } from '@/lib/domain/job';
import { jobLine, queueLine } from '@/lib/domain/line';
import { DEFAULT_TENANT } from '@/lib/domain/visibility';
import { type Overrun, overdue } from '@/lib/forecast/run-times';
import { overTimeout } from '@/lib/forecast/timeouts';
import { USUAL_WAIT } from '@/lib/instance/forecast-cache';
import type { Snapshot } from '@/lib/instance/snapshot';
import { type Door, doorOf } from './door';
import type { ShownJob } from './shown-job';
import { type ShownLine, type NamedLine, realLine, showLine } from './shown-line';
import { type Topic, lineTopicsOf } from './topics';
import { VisibleChanges } from './visible-changes';
import { VisibleConfig } from './visible-config';
import { VisibleForecasts } from './visible-forecasts';
import { VisibleHistory } from './visible-history';
import { VisiblePods } from './visible-pods';
import { VisiblePools } from './visible-pools';
import { VisibleSearch } from './visible-search';

export type { Overrun };
export type { Blocker } from '@/lib/admission/admit';
export type { GateReason, Load } from '@/lib/admission/gates';

export type ShownVerdict = Omit<Verdict, 'job'> & { readonly job: ShownJob };

const shownLimits = oncePer((door: Door) =>
  oncePer((limited: readonly LineStatus[]): readonly ShownLine[] => {
    const lines = limited.map((line) =>
      showLine(door, line, line.running.some(door.allows) || line.waiting.some(door.allows)),
    );
    const unnamed = lines.filter(({ name }) => name === null).sort((a, b) => (a.key < b.key ? -1 : 1));
    return [...lines.filter(({ name }) => name !== null), ...unnamed];
  }),
);

const markedComplete = oncePer(({ running, waiting }: Members) =>
  [running, waiting].flatMap((jobs) => jobs.filter((job) => job.completedAt !== null)),
);

const schedulingAmong = oncePer((jobs: readonly Job[]) =>
  jobs.filter(({ state, completedAt }) => state === 'scheduling' && completedAt === null),
);

/**
 * A snapshot as one audience may see it. Diagnosis and views get nothing else, so they have no hidden name to leak.
 * Make one for each answer.
 */
export class VisibleProw {
  /** What `--name` calls it. */
  readonly name: string | null;
  readonly now: number;
  /** Alarms count time only up to here. */
  readonly knownUntil: number;
  readonly past: boolean;
  readonly source: Snapshot['source'];
  readonly limitsInDoubt: boolean;
  /** Null if no history is stored. */
  readonly store: Snapshot['store'];
  readonly config: VisibleConfig;
  readonly changes: VisibleChanges;
  readonly search: VisibleSearch;
  readonly history: VisibleHistory;
  readonly forecasts: VisibleForecasts;
  readonly pods: VisiblePods;
  readonly pools: VisiblePools;
  readonly plank: Snapshot['live']['plank'];
  private readonly door: Door;

  constructor(
    private readonly snapshot: Snapshot,
    forecastWait = USUAL_WAIT,
  ) {
    this.door = doorOf(snapshot);
    this.name = snapshot.settings.name;
    this.now = snapshot.now;
    this.knownUntil = snapshot.knownUntil;
    this.past = snapshot.past;
    this.source = snapshot.source;
    this.limitsInDoubt = snapshot.limitsInDoubt;
    this.config = new VisibleConfig(snapshot, this.door);
    this.store = snapshot.store;
    this.changes = new VisibleChanges(snapshot, this.door, this.config);
    this.search = new VisibleSearch(snapshot, this.door);
    this.history = new VisibleHistory(snapshot, this.door);
    this.forecasts = new VisibleForecasts(snapshot, this.door, forecastWait);
    this.pods = new VisiblePods(snapshot, this.door);
    this.pools = new VisiblePools(snapshot, this.door);
    this.plank = snapshot.live.plank;
  }

  get countsNoJob(): boolean {
    return this.snapshot.countsNoJob;
  }

  /** Whether this audience is shown every job. `--show-hidden` leaves out those of a tenant, and Deck has left out its own. */
  get showsEveryJob(): boolean {
    const hasTenants = this.snapshot.config.tenantRules.some(({ tenant }) => tenant !== DEFAULT_TENANT);
    return this.door.audience.kind === 'show-hidden' && this.source.kind !== 'deck' && !hasTenants;
  }

  /** `plank.max_concurrency`, where 0 is no limit, and the numbers of active jobs. */
  get totals(): { limit: number; running: number; waiting: number } {
    const { limits, lines } = this.snapshot.admission;
    return {
      limit: limits.global.value,
      running: lines.all.running.length,
      waiting: lines.all.waiting.length,
    };
  }

  /** The running jobs that Plank counts, oldest first. */
  running(): readonly ShownJob[] {
    return this.door.showAll(this.snapshot.admission.lines.all.running);
  }

  /** Every `triggered` or `scheduling` job, oldest first. */
  waiting(): readonly ShownJob[] {
    return this.door.showAll(this.snapshot.admission.lines.all.waiting);
  }

  /** The waiting jobs that have no place in any queue, oldest first. */
  waitingOutsideQueues(): readonly ShownJob[] {
    return this.door.showAll(this.snapshot.admission.lines.unqueued);
  }

  /** Each defined queue, and each undefined one that an active job names, by name. */
  queues(): NamedLine[] {
    return this.snapshot.admission.queues().map((queue) => this.showQueue(queue));
  }

  queue(name: string): NamedLine | undefined {
    const { admission } = this.snapshot;
    const exists = admission.limits.queues.has(name) || admission.lines.queue.has(name);
    return exists ? this.showQueue(admission.line(queueLine(name))) : undefined;
  }

  /**
   * The line of each job that has an active run with a `max_concurrency`, or of those that wait in another line.
   * Those with a name come first, by name.
   */
  jobLimits(waitingIn?: ShownLine): readonly ShownLine[] {
    const { admission } = this.snapshot;
    return shownLimits(this.door)(
      waitingIn ? admission.limitedJobsIn(realLine(waitingIn)) : admission.limitedJobs(),
    );
  }

  /** The limit of a visible job that has one, or whose last run had. */
  jobLimit(name: string): NamedLine | undefined {
    const { admission, finishedRuns } = this.snapshot;
    const line = admission.line(jobLine(name));
    const members = [...line.running, ...line.waiting];
    // The answer must not change when only a hidden run of the same name is active.
    const active = members.some(this.door.allows) ? members : [];
    const finished = (): Job[] => [...finishedRuns(line), ...this.search.recalledRunsOf(name)];
    const runs = (active.length > 0 ? active : finished()).filter(this.door.allows);
    if (runs.length === 0) return undefined;
    const newest = runs.reduce((a, b) => (byAge(a, b) > 0 ? a : b));
    if (active.length > 0 && active.some((job) => job.maxConcurrency > 0))
      return showLine(this.door, line, true) as NamedLine;
    if (active.length > 0 || newest.maxConcurrency === 0) return undefined;
    return showLine(this.door, idleLineStatus(line, newest.maxConcurrency), true) as NamedLine;
  }

  queueOf({ queue }: ShownJob): NamedLine | undefined {
    return queue === null ? undefined : this.showQueue(this.snapshot.admission.line(queueLine(queue)));
  }

  /** The line of the job's own runs. */
  runsOf(job: ShownJob): ShownLine {
    const line = this.snapshot.admission.line(jobLine(this.door.original(job).name));
    return showLine(this.door, line, job.visible);
  }

  lineTopicsOf(job: ShownJob): Topic[] {
    return lineTopicsOf(this.door, job);
  }

  /** The jobs that count against a waiting one in a line. */
  loadOn(job: ShownJob, line: ShownLine): Load {
    return loadOn(this.door.original(job), this.snapshot.admission.line(realLine(line)));
  }

  /** Whether the line and the global limit would let a new job straight through. */
  admitsNewJob(line: ShownLine): boolean {
    const { admission } = this.snapshot;
    return admission.admitsNewJob(admission.line(realLine(line)));
  }

  /** For a paused or undefined queue in which nothing runs. */
  mayStillAdmit(queue: NamedLine): boolean {
    const { admission, finishedRuns } = this.snapshot;
    const changedAt = admission.limits.queues.get(queue.name)?.changedAt ?? null;
    const emptySince = finishedRuns(realLine(queue)).reduce(
      (latest, { completedAt }) => Math.max(latest, completedAt ?? -Infinity),
      queue.oldestWaitingSince ?? this.now,
    );
    return mayStillAdmit({ changedAt, inDoubt: this.limitsInDoubt, emptySince }, this.now);
  }

  /** Undefined unless the job waits. */
  verdictOf(job: ShownJob): ShownVerdict | undefined {
    return isWaiting(job)
      ? { ...this.snapshot.admission.verdictOf(this.door.original(job)), job }
      : undefined;
  }

  /** The verdicts of the waiting jobs that no queue holds back, in no order. */
  frontVerdicts(): ShownVerdict[] {
    return this.snapshot.admission
      .frontVerdicts()
      .map((verdict) => ({ ...verdict, job: this.door.show(verdict.job) }));
  }

  /** The waiting or running jobs that are marked complete, which Plank counts but never looks at again. */
  abandoned(): ShownJob[] {
    const abandoned = markedComplete(this.snapshot.admission.lines.all);
    return this.door.showAll(abandoned).filter((job) => job.runByPlank && job.state !== 'scheduling');
  }

  /** The jobs that wait for Prow's scheduler to pick their cluster, oldest first. */
  scheduling(): readonly ShownJob[] {
    return this.door.showAll(schedulingAmong(this.snapshot.admission.lines.unqueued));
  }

  /** Null unless the job has run far longer than it ever has, or well past its timeouts. On stale data it may well have ended. */
  overrunOf(job: ShownJob): Overrun | null {
    if (!isRunning(job) || job.completedAt !== null || !job.runByPlank || this.source.stale) return null;
    const [original, { snapshot, knownUntil }] = [this.door.original(job), this];
    return (
      overdue(original, snapshot.finishedRuns, knownUntil) ?? overTimeout(original, snapshot, knownUntil)
    );
  }

  private showQueue(queue: LineStatus): NamedLine {
    return showLine(this.door, queue, true) as NamedLine;
  }
}
