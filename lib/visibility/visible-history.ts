import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { jobLine } from '@/lib/domain/line';
import { type Spread, spreadOf } from '@/lib/domain/quantiles';
import { type TimeWindow, waitOf } from '@/lib/domain/run-interval';
import { clockStep } from '@/lib/forecast/forecast';
import { type Replay, prepareReplay } from '@/lib/forecast/replay';
import type { History } from '@/lib/history/history';
import {
  type Hold,
  type LineHistory,
  type Occupancy,
  holdersDuring,
  lineHistory,
  occupancy,
} from '@/lib/history/line-history';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import type { ShownJob } from './shown-job';
import { type ShownLine, type ShownQueue, isListed, realLine } from './shown-line';

export type { Occupancy, Replay };

export type ShownHold = Omit<Hold, 'job'> & { readonly job: ShownJob };

export type ShownHistory = Omit<LineHistory, 'holds'> & { readonly holds: readonly ShownHold[] };

/** What a line's finished runs show, which live answers can have without waiting. */
export interface LineRecord {
  readonly lastStartedAt: number | null;
  readonly waits: (Spread & { readonly samples: number }) | null;
}

const recordOf = oncePer((finished: readonly Job[]): LineRecord => {
  const waits = finished.flatMap((job) => waitOf(job) ?? []);
  const spread = spreadOf(waits);
  return { lastStartedAt: lastStartOf(finished), waits: spread && { ...spread, samples: waits.length } };
});

function lastStartOf(jobs: readonly Pick<Job, 'startedAt'>[]): number | null {
  const last = jobs.reduce((latest, { startedAt }) => Math.max(latest, startedAt ?? -Infinity), -Infinity);
  return last === -Infinity ? null : last;
}

/** A short record is cheap to go through again, and a change in it is easily noticed. */
const SHORT_RECORD = 500;

/** What is costly to work out is kept for one step of the clock. */
const recentResults = oncePer<History, { step: number; byKey: Map<string, unknown> }>(() => ({
  step: NaN,
  byKey: new Map(),
}));

export interface Replayer {
  readonly window: TimeWindow;
  readonly peakRunning: number;
  readonly replayAt: (capacity: number) => Replay;
}

/** The past of a line. */
export class VisibleHistory {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {}

  /** The time that the record covers or, given a line, the time for which that line's record is whole. */
  async window(line?: ShownLine): Promise<TimeWindow> {
    const { history, source, now } = this.snapshot;
    const { from } = await (line ? history.wholeWindow(realLine(line)) : history.coverage());
    // Nothing is known of the time since the data went stale.
    const to = source.stale ? Math.min(now, source.observedAt ?? now) : now;
    return { from: Math.min(from, to), to };
  }

  recordOf(line: ShownLine): LineRecord {
    const { admission, finishedRuns } = this.snapshot;
    const record = recordOf(finishedRuns(realLine(line)));
    const { running } = admission.line(realLine(line));
    return { ...record, lastStartedAt: lastStartOf([...running, { startedAt: record.lastStartedAt }]) };
  }

  async of(line: ShownLine, window: TimeWindow, buckets: number): Promise<ShownHistory> {
    const history = lineHistory(await this.runs(line, window), line.capacity, window, buckets);
    const holds = history.holds
      .map((hold) => ({ ...hold, job: this.door.show(hold.job) }))
      .filter(({ job }) => isListed(job, line));
    return { ...history, holds };
  }

  /** The line's running and waiting jobs over a window that ends now. */
  trendOf(line: ShownLine, window: TimeWindow, buckets: number): Promise<Occupancy[]> {
    return this.cached(`trend ${buckets}`, line, async () =>
      occupancy(await this.runs(line, window), window, buckets),
    );
  }

  /** The jobs that held one of the line's slots during the window, oldest first. */
  async holdersOf(line: ShownLine, window: TimeWindow): Promise<ShownJob[]> {
    const holders = holdersDuring(await this.runs(line, window), window.from, window.to);
    return this.door.showAll(holders).filter((job) => isListed(job, line));
  }

  /** Gives the way to play the line's whole record again at any capacity. */
  replayerOf(queue: ShownQueue): Promise<Replayer> {
    return this.cached('replay', queue, async () => {
      const { history, admission, finishedRuns } = this.snapshot;
      const window = await this.window(queue);
      const own = await this.runs(queue, window);
      const limited = new Set(own.filter((job) => job.maxConcurrency > 0).map((job) => job.name));
      const elsewhere = await Promise.all([...limited].map((name) => history.runsOf(jobLine(name), window)));
      const jobs = [...own, ...elsewhere.flat().filter((job) => job.queue !== queue.name)];
      const { namespace } = admission.limits;
      const replay = prepareReplay({
        jobs,
        namespace,
        queue: queue.name,
        window,
        now: window.to,
        finishedRuns,
      });
      // Dragging the capacity control asks for the same curve again and again.
      const replays = new Map<number, Replay>();
      const replayAt = (capacity: number): Replay =>
        replays.get(capacity) ?? (replays.set(capacity, replay(capacity)).get(capacity) as Replay);
      return { window, peakRunning: occupancy(own, window, 1)[0]?.running ?? 0, replayAt };
    });
  }

  private cached<Result>(question: string, line: ShownLine, compute: () => Result): Result {
    const { history, now, finishedRuns, source } = this.snapshot;
    const results = recentResults(history);
    if (results.step !== clockStep(now)) Object.assign(results, { step: clockStep(now), byKey: new Map() });
    const finished = finishedRuns(realLine(line)).length;
    const revision = finished < SHORT_RECORD && [finished, line.runningCount, line.waitingCount];
    const key = `${question} ${source.stale} ${revision} ${line.key}`;
    if (!results.byKey.has(key)) results.byKey.set(key, compute());
    return results.byKey.get(key) as Result;
  }

  private runs(line: ShownLine, window: TimeWindow): Promise<readonly Job[]> {
    return this.snapshot.history.runsOf(realLine(line), window);
  }
}
