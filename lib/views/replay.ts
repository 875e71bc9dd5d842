import type { Replay, ReplayPoint } from '@/lib/api/history';
import type { LineLink } from '@/lib/api/rows';
import { NO_LIMIT } from '@/lib/domain/limits';
import { toTimestamp } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import type { Replayer } from '@/lib/visibility/visible-history';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { aboutLine, findLine } from './parts/find-line';
import { pointOf } from './replay-point';

export const replayPoint = ({ replayAt }: Replayer, capacity: number): ReplayPoint =>
  pointOf(replayAt(capacity), capacity);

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

/** A `max_concurrency` of 0 is no limit, where a queue's capacity of 0 is a pause. */
export const asCapacity = ({ kind }: LineLink, given: number): number =>
  kind === 'job' && given === 0 ? NO_LIMIT : given;

export async function replayView(prow: VisibleProw, ref: LineLink, given: number): Promise<Replay> {
  const capacity = asCapacity(ref, given);
  const replayer = await prow.history.replayerOf(findLine(prow, ref));
  return {
    ...contextOf(prow),
    ...aboutLine(ref),
    ...replayPoint(replayer, capacity),
    window: { from: toTimestamp(replayer.replayAt(capacity).from), to: toTimestamp(replayer.window.to) },
    caveats: ref.kind === 'queue' ? poolCaveats(prow, ref.name, capacity) : [],
  };
}
