import { capacityText } from '@/lib/api/change-text';
import type { Replay } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { doubtsAboutPeriodics } from '@/lib/domain/estimate';
import { NO_LIMIT } from '@/lib/domain/limits';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { formatDuration, toTimestamp } from '@/lib/domain/time';
import { count, listOf } from '@/lib/domain/words';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { aboutLine, findLine } from './parts/find-line';
import { figuresOf, pointOf } from './replay-point';
import { type LineTraffic, trafficOf } from './replay-traffic';

const NOTHING_HAS_RUN =
  'Nothing has run here in the replayed time. Every run time is a guess, so do not choose a capacity by these figures.';

/** A replay knows only Plank's limits, so it promises too much where a lease pool is smaller than the capacity. */
function poolCaveats(prow: VisibleProw, queue: string, capacity: number): string[] {
  return prow.config
    .poolsOf(queue)
    .filter(({ size }) => capacity < 0 || capacity > size)
    .map(({ name, size }) => {
      const excess = capacity < 0 ? 'any more pods' : `up to ${count(capacity - size, 'pod')}`;
      return (
        `The pool is the limit: ${name} has ${count(size, 'lease')}, so ${excess} would start and then wait for one. ` +
        `Results would come no sooner than at capacity ${size}.`
      );
    });
}

export const earlierRunsText = (runs: number): string =>
  `This counts ${count(runs, 'run')} from before their jobs joined the queue.`;

export function notesOnRecord(
  { kind }: LineLink,
  { record, capacities, earlierRuns }: Pick<LineTraffic, 'record' | 'capacities' | 'earlierRuns'>,
): string[] {
  const totalOf = (spans: readonly TimeWindow[]): string =>
    formatDuration(spans.reduce((sum, { from, to }) => sum + to - from, 0));
  const pauses = capacities.filter(({ capacity, recorded }) => capacity === 0 && recorded);
  const others = new Set(
    capacities.flatMap(({ capacity }) =>
      capacity === 0 || capacity === null ? [] : [capacityText(capacity)],
    ),
  );
  const really = [
    others.size > 1 && `had the ${kind === 'job' ? 'limits' : 'capacities'} ${listOf([...others])}`,
    pauses.length > 0 && `was paused for ${totalOf(pauses)}`,
  ];
  const notes = [
    earlierRuns > 0 && earlierRunsText(earlierRuns),
    record.gaps.length > 0 &&
      `The record has gaps of ${totalOf(record.gaps)} in all, whose jobs are not in the replay.`,
    really.some(Boolean) &&
      `In the replayed time, the ${kind} really ${listOf(really.filter((part) => part !== false))}. A tried ${kind === 'job' ? 'limit' : 'capacity'} holds throughout.`,
  ];
  return notes.filter((note) => note !== false);
}

/** A `max_concurrency` of 0 is no limit, where a queue's capacity of 0 is a pause. */
export const asCapacity = ({ kind }: LineLink, given: number): number =>
  kind === 'job' && given === 0 ? NO_LIMIT : given;

/** `poolsKnown` is true where the caller has boskos's word on the pools, which beats the config's. */
export async function replayView(
  prow: VisibleProw,
  ref: LineLink,
  given: number,
  poolsKnown = false,
): Promise<Replay> {
  const capacity = asCapacity(ref, given);
  const traffic = await trafficOf(prow, findLine(prow, ref));
  const replay = traffic.replayAt(capacity);
  return {
    ...contextOf(prow),
    ...aboutLine(ref),
    ...pointOf(replay, capacity),
    asConfigured: traffic.asConfigured && figuresOf(traffic.asConfigured),
    window: { from: toTimestamp(replay.from), to: toTimestamp(traffic.window.to) },
    caveats: [
      ...traffic.fitDoubts,
      ...(replay.jobs > 0 && traffic.peakRunning === 0 ? [NOTHING_HAS_RUN] : []),
      ...doubtsAboutPeriodics(replay, capacity),
      ...(ref.kind === 'queue' && !poolsKnown ? poolCaveats(prow, ref.name, capacity) : []),
    ],
    notes: notesOnRecord(ref, traffic),
  };
}
