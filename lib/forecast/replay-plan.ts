import { groupBy } from '@/lib/domain/collections';
import { type Replay, type TrafficRecord, missingSince } from '@/lib/domain/estimate';
import { type Job, isFinished } from '@/lib/domain/job';
import { lineKey, linesOf, queueLine } from '@/lib/domain/line';
import { heldSince, runTimeOf } from '@/lib/domain/run-interval';
import { type Periodic, playSchedule } from './play-schedule';
import { AS_CONFIGURED, type ReplayInput, prepareReplay } from './replay';

/** The traffic of a queue as it would be: recorded runs, and periodics that are known only by their schedule. */
export interface PlannedTraffic {
  readonly queue: string;
  readonly namespace: string;
  readonly record: TrafficRecord;
  /** Those that name another queue count only against a job's own limit. */
  readonly recorded: readonly Job[];
  readonly scheduled: readonly Periodic[];
}

const NO_JOBS: readonly Job[] = [];

/** The runs that Horologium would have created beside the recorded ones. A lower capacity makes it skip more. */
export function scheduledRuns(traffic: PlannedTraffic, capacity: number): Job[] {
  const { queue, namespace, record, recorded, scheduled } = traffic;
  const { window, gaps } = record;
  const others = recorded.flatMap((job) => {
    const { name, maxConcurrency, createdAt } = job;
    const runMs = job.queue === queue ? runTimeOf(job) : null;
    const startedAt = heldSince(job) < window.from ? heldSince(job) : null;
    return runMs === null ? [] : [{ name, maxConcurrency, createdAt, startedAt, runMs }];
  });
  return playSchedule({ periodics: scheduled, others, capacity, window }).due.flatMap(({ run }, index) => {
    // The other traffic of a gap is unknown, so the gap is left out altogether.
    if (!run || gaps.some(({ from, to }) => run.createdAt > from && run.createdAt < to)) return [];
    const { name, maxConcurrency, createdAt, runMs } = run;
    const id = `scheduled-${index}`;
    return {
      ...{ id, uid: id, namespace, name, queue, maxConcurrency, createdAt },
      ...{ state: 'success', startedAt: createdAt, completedAt: createdAt + runMs },
      ...SCHEDULED_RUN,
    };
  });
}

const SCHEDULED_RUN = {
  type: 'periodic',
  agent: 'kubernetes',
  cluster: 'default',
  description: null,
  url: null,
  buildId: null,
  refs: [],
  hidden: false,
  tenant: null,
  rehearsal: false,
  report: false,
  context: null,
  createdByTide: false,
  timeoutMs: null,
  podRunningTimeoutMs: null,
};

/** Slots that stand empty in a gap of the record were not idle. */
function withoutGaps(replay: Replay, record: TrafficRecord): Replay {
  const length = record.window.to - replay.from;
  const covered = length - missingSince(replay.from, record);
  if (covered <= 0) return replay;
  const { utilisation, meanRunning } = replay;
  return {
    ...replay,
    utilisation: utilisation && (utilisation * length) / covered,
    meanRunning: (meanRunning * length) / covered,
  };
}

function inputOf({ queue, namespace, record, recorded }: PlannedTraffic): Omit<ReplayInput, 'capacity'> {
  const { window } = record;
  const finished = groupBy(
    recorded.filter(isFinished).flatMap((job) => linesOf(job).map((line) => ({ job, line }))),
    ({ line }) => lineKey(line),
  );
  const byLine = new Map([...finished].map(([key, runs]) => [key, runs.map(({ job }) => job)]));
  return {
    jobs: recorded,
    namespace,
    line: queueLine(queue),
    window,
    gaps: record.gaps,
    now: window.to,
    finishedRuns: (line) => byLine.get(lineKey(line)) ?? NO_JOBS,
  };
}

/** Gives the way to replay the traffic at any capacity. */
export function plannedReplayer(traffic: PlannedTraffic): (capacity: number) => Replay {
  const { record, recorded, scheduled } = traffic;
  const input = inputOf(traffic);
  const ofRecorded = scheduled.length === 0 ? prepareReplay(input) : null;
  return (capacity) => {
    const replay =
      ofRecorded ?? prepareReplay({ ...input, jobs: [...recorded, ...scheduledRuns(traffic, capacity)] });
    return withoutGaps(replay(capacity), record);
  };
}

/** The recorded runs alone, with the capacity that the queue had at each moment. */
export const replayAsConfigured = (
  traffic: PlannedTraffic,
  steps: readonly { from: number; capacity: number | null }[],
): Replay =>
  prepareReplay({ ...inputOf(traffic), capacitySteps: new Map([[traffic.queue, steps]]) })(AS_CONFIGURED);
