import { setImmediate as nextTurn } from 'node:timers/promises';
import type { QueueStanding } from '@/lib/admission/admit';
import { MAX_CAPACITY, type Replay, type ReplayPoint, type WhatIf } from '@/lib/api/history';
import { lazy, oncePer } from '@/lib/domain/collections';
import { SECOND, toTimestamp } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { occupancy } from '@/lib/forecast/history';
import { type Replay as Outcome, prepareReplay } from '@/lib/forecast/replay';
import { whatIf } from '@/lib/forecast/what-if';
import type { Archive } from '../archive';
import type { Board } from '../board';
import { poolsOf } from '../catalog';
import { contextOf } from '../context';
import { jobRef } from '../job-rows';
import { noForecast } from '../outlooks';
import { definitionPlace, findQueue } from '../queue-rows';
import { rounded, spreadInSeconds, windowOf } from './history';
import { inSeconds } from './job';

const CURVE_POINTS = 12;
const MOST_STARTERS = 10;

interface Replayer {
  readonly play: (capacity: number) => Outcome;
  readonly curve: () => Promise<ReplayPoint[]>;
}

/** Dragging the capacity control asks again and again about one queue. */
const replayers = oncePer<Archive, Map<string, Replayer>>(() => new Map());

function replayerFor(board: Board, queue: QueueStanding): Replayer {
  const { archive, limits } = board;
  const known = replayers(archive).get(queue.name);
  if (known) return known;
  const window = windowOf(board, queue.name);
  const { namespace } = limits;
  const play = prepareReplay({
    jobs: archive.jobs,
    namespace,
    queue: queue.name,
    window,
    now: window.to,
    runTimes: archive.runTimes(),
  });
  const curve = lazy(async () => {
    const [peak] = occupancy(archive.jobsOfQueue(queue.name), window, 1);
    const points: ReplayPoint[] = [];
    for (const capacity of curveCapacities(queue.capacity ?? 0, peak?.running ?? 0)) {
      points.push(pointOf(capacity, play(capacity)));
      await nextTurn();
    }
    return points;
  });
  replayers(archive).set(queue.name, { play, curve });
  return { play, curve };
}

/** From 1 to well past what the queue has or has used, always through its present capacity. */
function curveCapacities(capacity: number, peakRunning: number): number[] {
  const highest = Math.min(MAX_CAPACITY, Math.max(6, 2 * capacity, peakRunning + 2));
  const step = Math.ceil(highest / CURVE_POINTS);
  const steps = Array.from({ length: Math.floor(highest / step) }, (_, index) => (index + 1) * step);
  const own = capacity > 0 && capacity <= highest ? [capacity] : [];
  return [...new Set([...steps, ...own])].sort((a, b) => a - b);
}

function pointOf(
  capacity: number,
  { jobs, utilisation, waitMs, neverStarted, neverStartedWaitMs, guessedRuns, complete }: Outcome,
): ReplayPoint {
  return {
    capacity,
    jobs,
    // Jobs that were running when the window began can overfill a lower capacity for a while.
    utilisation: utilisation === null ? null : rounded(Math.min(1, utilisation)),
    waitSeconds: spreadInSeconds(waitMs),
    neverStarted,
    neverStartedWaitSeconds: inSeconds(neverStartedWaitMs),
    guessedRuns,
    complete,
  };
}

export function replayView(board: Board, name: string, capacity: number): Replay {
  const outcome = replayerFor(board, findQueue(board, name)).play(capacity);
  const window = { from: toTimestamp(outcome.from), to: toTimestamp(windowOf(board, name).to) };
  return { ...contextOf(board), queue: name, ...pointOf(capacity, outcome), window };
}

/** Quoted unless Prow is sure to read it back as the same string: `4.20` and `no` would not be. */
function yamlKey(name: string): string {
  const plain = /^[a-z][\w.-]*$/i.test(name) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(name);
  return plain ? name : JSON.stringify(name);
}

export async function whatIfView(board: Board, name: string, capacity: number): Promise<WhatIf> {
  const queue = findQueue(board, name);
  const { admission, limits, archive, now, source } = board;
  const { wouldStart, drain, whyNoDrain, complete } = whatIf({
    admission,
    limits,
    runTimes: archive.runTimes(),
    queue: name,
    capacity,
    now,
  });
  const whyNot = source.stale ? 'stale' : whyNoDrain;
  const inWholeSeconds = (ms: number): number => Math.max(0, Math.round(ms / SECOND));
  return {
    ...replayView(board, name, capacity),
    currentCapacity: queue.capacity,
    waiting: queue.waiting.length,
    wouldStart: wouldStart.slice(0, MOST_STARTERS).map((job) => jobRef(board, job)),
    wouldStartTotal: wouldStart.length,
    wouldStartComplete: complete,
    drainSeconds:
      drain && !whyNot
        ? { p10: inWholeSeconds(drain.p10), p50: inWholeSeconds(drain.p50), p90: inWholeSeconds(drain.p90) }
        : null,
    noDrain: whyNot && noForecast(board, whyNot),
    curve: await replayerFor(board, queue).curve(),
    caveats: poolsOf(board, name)
      .filter(({ size }) => capacity < 0 || capacity > size)
      .map(
        (pool) =>
          `The pool ${pool.name} has ${count(pool.size, 'lease')}, so any more pods would wait for one.`,
      ),
    yaml: `plank:\n  job_queue_capacities:\n    ${yamlKey(name)}: ${capacity}\n`,
    definedAt: definitionPlace(board, name),
  };
}
