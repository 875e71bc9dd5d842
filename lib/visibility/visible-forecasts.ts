import { isWaiting } from '@/lib/domain/job';
import { lineKey } from '@/lib/domain/line';
import type { NoForecast, StartRange } from '@/lib/forecast/start-forecasts';
import { type WhatIf, whatIf } from '@/lib/forecast/what-if';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import type { ShownJob } from './shown-job';
import { type ShownLine, type ShownQueue, realLine } from './shown-line';

export type { NoForecastReason, StartRange } from '@/lib/forecast/start-forecasts';

export type ShownNoForecast = Omit<NoForecast, 'cause'> & { readonly cause: ShownJob | null };

export type ShownWhatIf = Omit<WhatIf, 'wouldStart'> & { readonly wouldStart: readonly ShownJob[] };

/** Forecasts, which are made on demand: `load` the ones that an answer needs, and then read them. */
export class VisibleForecasts {
  /** One answer has one allowance of waiting, however often it loads. */
  private readonly deadline: number;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
    waitMs: number,
  ) {
    this.deadline = performance.now() + waitMs;
  }

  async load(jobs: readonly ShownJob[], lines: readonly ShownLine[] = []): Promise<void> {
    const { snapshot } = this;
    if (snapshot.source.stale) return;
    const subjects = [
      ...jobs.filter(isWaiting).map((job) => this.door.original(job)),
      ...lines.filter(({ waitingCount }) => waitingCount > 0).map(realLine),
    ];
    await snapshot.forecasts.refresh(snapshot, subjects, Math.max(0, this.deadline - performance.now()));
  }

  /** When a waiting job will start. Undefined while that is being worked out. */
  startOf(job: ShownJob): StartRange | ShownNoForecast | undefined {
    const original = this.door.original(job);
    const forecast = this.snapshot.forecasts.get(this.snapshot, original)?.starts.get(original.id);
    if (forecast?.kind !== 'none') return forecast;
    // What a hidden job waits for may be another run of it, and so give its name away.
    return { ...forecast, cause: job.visible && forecast.cause ? this.door.show(forecast.cause) : null };
  }

  nextStartOf(line: ShownLine): StartRange | undefined {
    if (line.waitingCount === 0) return undefined;
    const ref = realLine(line);
    return this.snapshot.forecasts.get(this.snapshot, ref)?.nextStarts.get(lineKey(ref));
  }

  /** What the jobs that wait now would do at another capacity. */
  whatIf({ name }: ShownQueue, capacity: number): ShownWhatIf {
    const { admission, finishedRuns, now } = this.snapshot;
    const result = whatIf({ admission, finishedRuns, now, queue: name, capacity });
    return { ...result, wouldStart: this.door.showAll(result.wouldStart) };
  }
}
