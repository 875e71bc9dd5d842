import type { QueueStanding } from '@/lib/admission/admit';
import { globalGate, queueGate } from '@/lib/admission/gates';
import { ApiError } from '@/lib/api/api-error';
import type { Forecast, Place, QueueRow } from '@/lib/api/rows';
import type { Place as ConfigPlace } from '@/lib/domain/prow-config';
import type { Board } from './board';
import { maybeTimestamp } from './job-rows';
import { forecastFields } from './outlooks';

/** A job further back than this can be the next to start only in a queue that is badly stuck. */
const FRONT_OF_LINE = 50;

export function findQueue(board: Board, name: string): QueueStanding {
  const queue = board.admission.queues.get(name);
  if (queue) return queue;
  const twin = [...board.admission.queues.keys()].find((other) => other.toLowerCase() === name.toLowerCase());
  const hint = twin ? ` Names are case-sensitive: there is a queue "${twin}".` : '';
  throw new ApiError(
    'not-found',
    `No queue is named "${name}": the config lacks it, and no active job asks for it.${hint}`,
  );
}

export function placeOf(board: Board, place: ConfigPlace | null | undefined): Place | null {
  if (!place || board.privacy.withholdsFile(place.file)) return null;
  const url = board.settings.linkToConfig(place);
  return { file: place.file, line: place.line, ...(url && { url }) };
}

export const definitionPlace = (board: Board, queue: string | null): Place | null =>
  placeOf(board, queue === null ? null : board.config.queues.get(queue)?.definedAt);

export function commentOf(board: Board, queue: string): string | null {
  const { comment, definedAt } = board.config.queues.get(queue) ?? {};
  // Whatever a hidden repository's file says is hidden with it.
  if (!comment || (definedAt && board.privacy.withholdsFile(definedAt.file))) return null;
  return board.privacy.withholdsComment(comment) ? null : comment;
}

export function queueRow(board: Board, queue: QueueStanding): QueueRow {
  const { name, capacity, state, running, waiting, freeSlots } = queue;
  return {
    name,
    capacity,
    capacityNotInForce: null,
    state,
    running: running.length,
    waiting: waiting.length,
    freeSlots,
    admitsNow: admitsNow(board, queue),
    definedAt: definitionPlace(board, name),
    oldestWaitingSince: maybeTimestamp(waiting[0]?.createdAt ?? null),
    nextStart: nextStart(board, queue),
  };
}

function admitsNow(
  { source, limits, admission }: Board,
  { capacity, running, waiting }: QueueStanding,
): boolean {
  if (source.stale || source.partial) return false;
  const load = { running: running.length, older: waiting.length };
  return !queueGate(capacity, load) && !globalGate(limits.global.value, admission.running.length);
}

function nextStart(board: Board, { waiting }: QueueStanding): Forecast | null {
  let earliest;
  for (const job of waiting.slice(0, FRONT_OF_LINE)) {
    const verdict = board.verdictOf(job);
    const outlook = verdict && board.outlookOf(verdict);
    if (verdict && outlook?.kind === 'forecast' && outlook.p50 < (earliest?.p50 ?? Infinity)) {
      earliest = { verdict, p50: outlook.p50 };
    }
  }
  return earliest ? forecastFields(board, earliest.verdict).forecast : null;
}

export function lastStartedAt(board: Board, queue: QueueStanding): number | null {
  let last: number | null = null;
  for (const { startedAt } of [...board.archive.jobsOfQueue(queue.name), ...queue.running]) {
    if (startedAt !== null && startedAt > (last ?? -Infinity)) last = startedAt;
  }
  return last;
}
