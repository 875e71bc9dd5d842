import { oncePer } from '@/lib/domain/collections';
import { doubtsAboutFit } from '@/lib/domain/estimate';
import { type Job, byAge } from '@/lib/domain/job';
import { jobLine, lineKey, linesOf } from '@/lib/domain/line';
import { type Spread, spreadOf } from '@/lib/domain/quantiles';
import { type TimeWindow, endOf, heldSince, waitOf } from '@/lib/domain/run-interval';
import { MINUTE, SECOND } from '@/lib/domain/time';
import { clockStep } from '@/lib/forecast/forecast';
import { AS_CONFIGURED, type Replay, prepareReplay } from '@/lib/forecast/replay';
import { capacitiesOf } from '@/lib/forecast/simulation-input';
import { MAX_ARRIVALS } from '@/lib/forecast/replay-traffic';
import {
  type CapacityStep,
  absencesOf,
  jobCapacities,
  queueCapacities,
  sinceCreation,
  slotTimeOf,
  utilisationOver,
} from '@/lib/history/capacity-steps';
import type { History } from '@/lib/history/history';
import { type Hold, type Occupancy, holdersDuring, holdsOf, occupancy } from '@/lib/history/line-history';
import { type JobLimitStep, type LineSummary, type Usage, coarsened } from '@/lib/history/line-summary';
import type { Report, ReportQuestion } from '@/lib/history/report';
import { type Span, gapsIn, lengthOf, overlap, withQuietTimes } from '@/lib/history/spans';
import type { Snapshot } from '@/lib/instance/snapshot';
import type { Door } from './door';
import { orNothingAfter } from './or-nothing';
import type { ShownJob } from './shown-job';
import { type ShownLine, isListed, realLine } from './shown-line';

export type { Figures, ReportGroup } from '@/lib/history/report';
export type { Occupancy, Replay };

export type ShownHold = Omit<Hold, 'job'> & { readonly job: ShownJob };

/** The slot time of one kind of run. The name and repository are null for hidden ones. */
export interface ShownUsage extends Pick<Usage, 'repo' | 'rehearsal' | 'runs' | 'heldMs'> {
  readonly name: string | null;
}

/** How well a window is on record. */
export interface RecordDuring {
  readonly gaps: readonly TimeWindow[];
  readonly coveredMs: number;
  /** Whether some of it is known only from a partial view, or only from imported files. */
  readonly partial: boolean;
  readonly fromFiles: boolean;
}

export interface ShownHistory extends Pick<LineSummary, 'waitMs' | 'runMs' | 'started' | 'abortedWaiting'> {
  readonly window: TimeWindow;
  readonly record: RecordDuring;
  readonly series: readonly Occupancy[];
  readonly capacities: readonly CapacityStep[];
  readonly utilisation: number | null;
  readonly usage: readonly ShownUsage[];
  /** The last ones, in order of start. */
  readonly holds: readonly ShownHold[];
}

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

const limitStepsOf = (runs: readonly Job[], { from }: TimeWindow): JobLimitStep[] =>
  runs.toSorted(byAge).map((job) => ({ from: Math.max(from, job.createdAt), limit: job.maxConcurrency }));

/** A line with fewer finished runs has its results made again at each change, since one run moves them visibly. */
const SHORT_RECORD = 500;

/** What is costly to work out is kept for one step of the clock, or until the config changes. */
const recentResults = oncePer<History, { step: number; config?: object; byKey: Map<string, unknown> }>(
  () => ({
    step: NaN,
    byKey: new Map(),
  }),
);

const recentStarts = oncePer<History, { step: number; start: number }>(() => ({ step: NaN, start: NaN }));

export interface Replayer {
  readonly window: TimeWindow;
  readonly record: RecordDuring;
  /** What the line's capacity really was. */
  readonly capacities: readonly CapacityStep[];
  readonly peakRunning: number;
  /** With one capacity throughout. */
  readonly replayAt: (capacity: number) => Replay;
  /** With the capacity of each moment. Null if that never changed. */
  readonly asConfigured: Replay | null;
  /** Says so if the replay of the real limits is far from the recorded waits. */
  readonly fitDoubts: readonly string[];
}

/** The source is read this often at most, so a shorter gap is only the time since the last look. */
const SHORTEST_GAP = 2 * MINUTE;
/** A finished job's page shows who held the slots meanwhile only if the store says so this soon. */
const STORE_WAIT = 3 * SECOND;

/** The past of a line. */
export class VisibleHistory {
  constructor(
    private readonly snapshot: Snapshot,
    private readonly door: Door,
  ) {}

  /** The time that the record covers or, given a line, the time for which that line's record is whole. */
  async window(line?: ShownLine): Promise<TimeWindow> {
    const { history } = this.snapshot;
    return this.untilKnown(await (line ? history.wholeWindow(realLine(line)) : history.coverage()));
  }

  /** The last stretch of the record that has no gap, as far as that is known without waiting for a database. */
  async recentWindow(): Promise<TimeWindow> {
    const { past, now } = this.snapshot;
    const window = this.untilKnown({ from: await this.recentStart(), to: now });
    const lastGap = past ? (await this.recordDuring(window)).gaps.at(-1) : undefined;
    return lastGap && lastGap.from > window.from ? { ...window, from: lastGap.to } : window;
  }

  async recordDuring(window: TimeWindow, line?: ShownLine): Promise<RecordDuring> {
    return this.recordIn(window, await this.snapshot.history.spans(line && realLine(line)));
  }

  /** The record by which a line's load is judged. */
  private async recordOfLoad(window: TimeWindow, line: ShownLine): Promise<RecordDuring> {
    return this.recordIn(window, withQuietTimes(await this.snapshot.history.spans(realLine(line))));
  }

  private recordIn(window: TimeWindow, all: readonly Span[]): RecordDuring {
    const { to: known } = this.untilKnown(window);
    const spans = all
      .map((span) => ({ ...span, to: Math.min(span.to, known) }))
      .filter((span) => overlap(span, window));
    const lacking = (some: readonly TimeWindow[]): TimeWindow[] =>
      gapsIn(window, some).filter((gap) => some.length === 0 || lengthOf([gap]) > SHORTEST_GAP);
    const gaps = lacking(spans);
    const restsOn = (doubtful: (span: Span) => boolean): boolean =>
      spans.some(doubtful) && lengthOf(lacking(spans.filter((span) => !doubtful(span)))) > lengthOf(gaps);
    return {
      gaps,
      coveredMs: lengthOf([window]) - lengthOf(gaps),
      partial: restsOn(({ partial }) => partial),
      fromFiles: restsOn(({ kind }) => kind === 'files'),
    };
  }

  report(window: TimeWindow, by: ReportQuestion['by'], queue: string | null): Promise<Report> {
    const { audience, hiddenRepos } = this.door;
    const { to: now } = this.untilKnown(window);
    return this.snapshot.history.report({ window, by, queue, now, audience, hiddenRepos: [...hiddenRepos] });
  }

  recordOf(line: ShownLine): LineRecord {
    const { admission, finishedRuns } = this.snapshot;
    const record = recordOf(finishedRuns(realLine(line)));
    const { running } = admission.line(realLine(line));
    return { ...record, lastStartedAt: lastStartOf([...running, { startedAt: record.lastStartedAt }]) };
  }

  /** The line's last `lengthMs`, or as much of that as is on record. */
  of(line: ShownLine, lengthMs: number, buckets: number, mostHolds: number): Promise<ShownHistory> {
    const summarise = async (): Promise<ShownHistory> => {
      const { history, admission } = this.snapshot;
      const whole = await this.window(line);
      const window = { from: Math.max(whole.from, whole.to - lengthMs), to: whole.to };
      const real = realLine(line);
      const [{ intervals, usage, jobLimits, ...figures }, record, ofLoad, holds] = await Promise.all([
        history.summarise(real, window, buckets),
        this.recordDuring(window, line),
        this.recordOfLoad(window, line),
        this.lastHolds(line, window, mostHolds),
      ]);
      const capacities =
        line.kind === 'queue'
          ? queueCapacities(history.limitRecord(), real.name, window, admission.limits.queues.get(real.name))
          : jobCapacities(jobLimits, window, line.capacity);
      return {
        ...figures,
        window,
        record,
        series: coarsened(intervals, buckets),
        capacities,
        utilisation: utilisationOver(intervals, capacities, ofLoad.gaps),
        usage: usage.flatMap(({ name, repo, rehearsal, runs, heldMs, ...subject }): ShownUsage[] => {
          const visible = this.door.allows(subject);
          if (!isListed({ visible }, line)) return [];
          return [
            visible
              ? { name, repo, rehearsal, runs, heldMs }
              : { name: null, repo: null, rehearsal: false, runs, heldMs },
          ];
        }),
        holds,
      };
    };
    // An open page asks again at every change, which memory can bear and a database should not.
    return this.snapshot.store ? this.cached(`history ${lengthMs}`, line, summarise) : summarise();
  }

  /** The line's running and waiting jobs over a window that ends now. */
  trendOf(line: ShownLine, window: TimeWindow, buckets: number): Promise<Occupancy[]> {
    return this.cached(`trend ${buckets}`, line, async () =>
      occupancy(await this.snapshot.recentHistory.runsOf(realLine(line), window), window, buckets),
    );
  }

  /** Each job's time in one of the line's slots during the window, in order of start. */
  async holdsOf(
    line: ShownLine,
    window: TimeWindow,
    useStore = false,
  ): Promise<(TimeWindow & { job: ShownJob })[]> {
    const { history, recentHistory } = this.snapshot;
    const stored = useStore
      ? await orNothingAfter(STORE_WAIT, history.runsOf(realLine(line), window))
      : undefined;
    const runs = stored ?? (await recentHistory.runsOf(realLine(line), window));
    return holdersDuring(runs, window.from, window.to + 1)
      .map((job) => ({ job: this.door.show(job), from: heldSince(job), to: endOf(job) }))
      .filter(({ job }) => isListed(job, line));
  }

  /** Gives the way to play the line's whole record again at any capacity. */
  replayerOf(line: ShownLine): Promise<Replayer> {
    return this.cached('replay', line, async () => {
      const { history, admission, finishedRuns } = this.snapshot;
      const stepsOf = (queue: string, during: TimeWindow): CapacityStep[] =>
        queueCapacities(history.limitRecord(), queue, during, admission.limits.queues.get(queue));
      const longest = await history.endWithRuns(realLine(line), await this.window(line), MAX_ARRIVALS);
      const own = await this.runs(line, longest);
      const ownSteps = (during: TimeWindow): CapacityStep[] =>
        line.kind === 'queue'
          ? stepsOf(realLine(line).name, during)
          : jobCapacities(limitStepsOf(own, during), during, line.capacity);
      const absences = line.kind === 'queue' ? absencesOf(longest, ownSteps(longest), own) : [];
      const window = sinceCreation(longest, absences);
      const record = await this.recordOfLoad(window, line);
      // A run is also held back by the other line that it waits in, so that line's traffic is played too.
      const shared = new Map(
        own
          .flatMap((job) => linesOf(job).filter(({ kind }) => kind === 'queue' || job.maxConcurrency > 0))
          .filter(({ kind }) => kind !== line.kind)
          .map((other) => [lineKey(other), other]),
      );
      const others = await Promise.all([...shared.values()].map((other) => history.runsOf(other, window)));
      const jobs = [...new Map([...own, ...others.flat()].map((job) => [job.id, job])).values()];
      const capacitySteps = new Map(
        [realLine(line), ...shared.values()].flatMap(({ kind, name }) =>
          kind === 'queue' ? [[name, stepsOf(name, window)]] : [],
        ),
      );
      const today = capacitiesOf(admission.limits);
      const replay = prepareReplay({
        capacitySteps,
        jobs,
        namespace: admission.limits.namespace,
        line: realLine(line),
        // A queue that ever had slots to fill is played too.
        capacityOf: (queue) =>
          capacitySteps.get(queue)?.find(({ capacity }) => (capacity ?? 0) > 0)?.capacity ?? today(queue),
        window,
        gaps: record.gaps,
        now: window.to,
        finishedRuns,
      });
      // Slots were not idle in a gap of the record, or while the queue did not exist.
      const share = lengthOf(gapsIn(window, [...record.gaps, ...absences])) / lengthOf([window]);
      const withoutGaps = (result: Replay): Replay =>
        result.utilisation === null
          ? result
          : { ...result, utilisation: share ? result.utilisation / share : null };
      // Dragging the capacity control asks for the same curve again and again.
      const replays = new Map<number, Replay>();
      const replayAt = (capacity: number): Replay =>
        replays.get(capacity) ??
        (replays.set(capacity, withoutGaps(replay(capacity))).get(capacity) as Replay);
      const capacities = ownSteps(window);
      const asConfigured = (): Replay => {
        const result = replay(AS_CONFIGURED);
        const played = { from: result.from, to: window.to };
        const offered = slotTimeOf(ownSteps(played), record.gaps);
        const heldMs = result.meanRunning * lengthOf([played]);
        return { ...result, utilisation: offered > 0 && offered < Infinity ? heldMs / offered : null };
      };
      const [first, second] = new Set(capacities.flatMap(({ capacity }) => capacity ?? []));
      const varied = second === undefined ? null : asConfigured();
      return {
        window,
        record,
        capacities,
        asConfigured: varied,
        fitDoubts: doubtsAboutFit(varied ?? (first === undefined ? null : replayAt(first))),
        peakRunning: occupancy(own, window, 1)[0]?.running ?? 0,
        replayAt,
      };
    });
  }

  /** Where the recent record of every line is whole. That takes a look at their runs, so it is kept for a clock step. */
  private async recentStart(): Promise<number> {
    const { recentHistory, admission, now } = this.snapshot;
    const { from, sweptBefore } = await recentHistory.coverage();
    if (sweptBefore === null) return from;
    const known = recentStarts(recentHistory);
    if (known.step !== clockStep(now)) {
      const windows = await Promise.all([
        recentHistory.wholeWindow(),
        ...admission.limitedJobs().map(({ name }) => recentHistory.wholeWindow(jobLine(name))),
      ]);
      const start = windows.reduce((latest, window) => Math.max(latest, window.from), from);
      Object.assign(known, { step: clockStep(now), start });
    }
    return Math.max(from, known.start);
  }

  /** Nothing is known of the time since the data went stale. */
  private untilKnown({ from }: TimeWindow): TimeWindow {
    const { source, now } = this.snapshot;
    const to = source.stale ? Math.min(now, source.observedAt ?? now) : now;
    return { from: Math.min(from, to), to };
  }

  private async lastHolds(line: ShownLine, window: TimeWindow, most: number): Promise<ShownHold[]> {
    // Some of the last runs never started, so a few more are read.
    const end = await this.snapshot.history.endWithRuns(realLine(line), window, 1.25 * most);
    return holdsOf(await this.runs(line, end), end)
      .map((hold) => ({ ...hold, job: this.door.show(hold.job) }))
      .filter(({ job }) => isListed(job, line))
      .slice(-most);
  }

  private cached<Result>(question: string, line: ShownLine, compute: () => Promise<Result>): Promise<Result> {
    const { history, recentHistory, now, finishedRuns, source, config } = this.snapshot;
    const results = recentResults(recentHistory);
    const record = history.limitRecord();
    if (results.step !== clockStep(now) || results.config !== config)
      Object.assign(results, { step: clockStep(now), config, byKey: new Map() });
    const finished = finishedRuns(realLine(line)).length;
    const revision = finished < SHORT_RECORD && [finished, line.runningCount, line.waitingCount];
    const key = `${question} ${source.stale} ${revision} ${line.key} ${this.snapshot.store?.state} ${record.size}`;
    const { byKey } = results;
    if (!byKey.has(key)) {
      const result = compute();
      byKey.set(key, result);
      // The caller hears of the failure, and the next one tries again.
      result.catch(() => byKey.delete(key));
    }
    return byKey.get(key) as Promise<Result>;
  }

  private runs(line: ShownLine, window: TimeWindow): Promise<readonly Job[]> {
    return this.snapshot.history.runsOf(realLine(line), window);
  }
}
