import { oncePer } from '@/lib/domain/collections';
import type { Job } from '@/lib/domain/job';
import { lineKey, linesOf } from '@/lib/domain/line';
import { type Spread, spreadOf } from '@/lib/domain/quantiles';
import { type TimeWindow, endOf, heldSince, waitOf } from '@/lib/domain/run-interval';
import { clockStep } from '@/lib/forecast/forecast';
import { type Replay, prepareReplay } from '@/lib/forecast/replay';
import { capacitiesOf } from '@/lib/forecast/simulation-input';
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
import { type ShownLine, isListed, realLine } from './shown-line';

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

/** A line with fewer finished runs has its results made again at each change, since one run moves them visibly. */
const SHORT_RECORD = 500;

/** What is costly to work out is kept for one step of the clock, or until the config changes. */
const recentResults = oncePer<History, { step: number; config?: object; byKey: Map<string, unknown> }>(
  () => ({
    step: NaN,
    byKey: new Map(),
  }),
);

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

  /** Each job's time in one of the line's slots during the window, in order of start. */
  async holdsOf(line: ShownLine, window: TimeWindow): Promise<(TimeWindow & { job: ShownJob })[]> {
    return holdersDuring(await this.runs(line, window), window.from, window.to + 1)
      .map((job) => ({ job: this.door.show(job), from: heldSince(job), to: endOf(job) }))
      .filter(({ job }) => isListed(job, line));
  }

  /** Gives the way to play the line's whole record again at any capacity. */
  replayerOf(line: ShownLine): Promise<Replayer> {
    return this.cached('replay', line, async () => {
      const { history, admission, finishedRuns } = this.snapshot;
      const window = await this.window(line);
      const own = await this.runs(line, window);
      // A run is also held back by the other line that it waits in, so that line's traffic is played too.
      const shared = new Map(
        own
          .flatMap((job) => linesOf(job).filter(({ kind }) => kind === 'queue' || job.maxConcurrency > 0))
          .filter(({ kind }) => kind !== line.kind)
          .map((other) => [lineKey(other), other]),
      );
      const others = await Promise.all([...shared.values()].map((other) => history.runsOf(other, window)));
      const jobs = [...new Map([...own, ...others.flat()].map((job) => [job.id, job])).values()];
      const replay = prepareReplay({
        jobs,
        namespace: admission.limits.namespace,
        line: realLine(line),
        capacityOf: capacitiesOf(admission.limits),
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
    const { history, now, finishedRuns, source, config } = this.snapshot;
    const results = recentResults(history);
    if (results.step !== clockStep(now) || results.config !== config)
      Object.assign(results, { step: clockStep(now), config, byKey: new Map() });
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
