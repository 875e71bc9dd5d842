import { isActive } from '@/lib/domain/job';
import { lineKey } from '@/lib/domain/line';
import type { Range } from '@/lib/domain/quantiles';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { type FinishRange, lastFinishOf } from '@/lib/forecast/finish-forecasts';
import type { GroupForecast } from '@/lib/forecast/forecast';
import type { LineForecast } from '@/lib/forecast/line-forecasts';
import { NO_SCHEDULE, type PauseDeadline, pauseDeadline } from '@/lib/forecast/pause-deadline';
import type { NoForecast, StartRange } from '@/lib/forecast/start-forecasts';
import { type WhatIf, whatIf } from '@/lib/forecast/what-if';
import { type ForecastWait, UNTIL_DONE } from '@/lib/instance/forecast-cache';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import { type ScheduleDoubts, scheduleBefore, scheduleDoubts } from './pause-schedule';
import type { ShownJob } from './shown-job';
import { type ShownLine, isListed, realLine } from './shown-line';

export type { NoForecastReason } from '@/lib/forecast/start-forecasts';

export type ShownNoForecast = Omit<NoForecast, 'cause'> & { readonly cause: ShownJob | null };

export interface ShownWhatIf extends Omit<WhatIf, 'wouldStart'> {
  readonly wouldStart: readonly ShownJob[];
  readonly wouldStartTotal: number;
}

export type ShownPauseDeadline =
  (Exclude<PauseDeadline, NoForecast> & { readonly doubts?: ScheduleDoubts }) | ShownNoForecast;

/** Forecasts, which are made on demand: `load` the ones that an answer needs, and then read them. */
export class VisibleForecasts {
  /** One answer has one allowance of waiting, however often it loads. */
  private readonly deadline: number;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
    private readonly wait: ForecastWait,
  ) {
    this.deadline = performance.now() + wait.maxMs;
  }

  async load(jobs: readonly ShownJob[], lines: readonly ShownLine[] = []): Promise<void> {
    const { snapshot } = this;
    if (snapshot.source.stale) return;
    const subjects = [...jobs.filter(isActive).map((job) => this.door.original(job)), ...lines.map(realLine)];
    const { signal } = this.wait;
    const maxMs = Math.max(0, this.deadline - performance.now());
    signal?.throwIfAborted();
    await snapshot.forecasts.refresh(snapshot, subjects, { ...this.wait, maxMs });
    signal?.throwIfAborted();
  }

  /** When a waiting job will start. Undefined while that is being worked out, as are those below. */
  startOf(job: ShownJob): StartRange | ShownNoForecast | undefined {
    const start = this.groupOf(job)?.starts.get(this.door.original(job).id);
    return start?.kind === 'none' ? this.showNoForecast(start, job.visible) : start;
  }

  /** When a running or waiting job will end. */
  finishOf(job: ShownJob): FinishRange | ShownNoForecast | undefined {
    const finish = this.groupOf(job)?.finishes.get(this.door.original(job).id);
    return finish?.kind === 'none' ? this.showNoForecast(finish, job.visible) : finish;
  }

  /** When the last of some jobs will end, and which one that usually is. Each must have a finish. */
  lastFinishOf(jobs: readonly ShownJob[]): { range: Range; lastId: string } {
    return lastFinishOf(jobs.map((job) => ({ id: job.id, finish: this.finishOf(job) as FinishRange })));
  }

  /** The job's time in a slot, in one future that is typical of its whole line. */
  typicalRunOf(job: ShownJob): TimeWindow | undefined {
    return this.groupOf(job)?.typical.get(this.door.original(job).id);
  }

  ofLine(line: ShownLine): LineForecast | undefined {
    const ref = realLine(line);
    return this.snapshot.forecasts.get(this.snapshot, ref)?.lines.get(lineKey(ref));
  }

  /** What the jobs that wait now would do at another capacity. */
  whatIf(line: ShownLine, capacity: number): ShownWhatIf {
    const { wouldStart, ...result } = whatIf({ ...this.snapshot, line: realLine(line), capacity });
    const listed = this.door.showAll(wouldStart).filter((job) => isListed(job, line));
    return { ...result, wouldStart: listed, wouldStartTotal: wouldStart.length };
  }

  /** By when to pause the line for it to be idle at a time. It needs the newest forecast, and waits for that. */
  async pauseDeadline(line: ShownLine, idleAt: number): Promise<ShownPauseDeadline> {
    const { snapshot } = this;
    if (snapshot.live.plank.alive === false) return { kind: 'none', why: 'plank-down', cause: null };
    const ref = realLine(line);
    // The runs under a job's limit are all of one job, so its deadline allows for a periodic as it is.
    const schedule =
      ref.kind === 'queue' ? await scheduleBefore(snapshot, this.door, ref.name, idleAt) : NO_SCHEDULE;
    await snapshot.forecasts.refresh(snapshot, [ref], UNTIL_DONE);
    const kept = snapshot.forecasts.get(snapshot, ref);
    const { running, waiting } = snapshot.admission.line(ref);
    // Another reader may have replaced the forecast with that of a later snapshot.
    const complete = [...running, ...waiting].every(({ id }) => kept?.finishes.has(id));
    const deadline = pauseDeadline(snapshot, ref, idleAt, schedule, complete ? kept : undefined);
    if (deadline.kind === 'none') return this.showNoForecast(deadline, line.kind === 'queue');
    if (deadline.kind === 'too-late' || ref.kind === 'job') return deadline;
    return { ...deadline, doubts: scheduleDoubts(snapshot, ref.name, schedule, { ...deadline, idleAt }) };
  }

  private groupOf(job: ShownJob): GroupForecast | undefined {
    return this.snapshot.forecasts.get(this.snapshot, this.door.original(job));
  }

  /** What a hidden job waits for may be another run of it, so telling the cause could give its name away. */
  private showNoForecast({ kind, why, cause }: NoForecast, tellCause: boolean): ShownNoForecast {
    return { kind, why, cause: tellCause && cause ? this.door.show(cause) : null };
  }
}
