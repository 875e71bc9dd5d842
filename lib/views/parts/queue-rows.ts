import { ApiError } from '@/lib/api/api-error';
import type { QueueRow } from '@/lib/api/rows';
import type { ShownQueue } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { rangeFrom } from './forecast-fields';
import { doubtsAboutData } from './missing';
import { maybeTimestamp } from './units';

export function findQueue(prow: VisibleProw, name: string): ShownQueue {
  const queue = prow.queue(name);
  if (queue) return queue;
  const twin = prow.queues().find((other) => other.name.toLowerCase() === name.toLowerCase());
  const { loadError, rejection } = prow.config;
  const sentences = [
    `No queue is named "${name}".`,
    twin && `Names are case-sensitive: there is a queue "${twin.name}".`,
    (loadError ?? rejection) && 'The newest config does not load, so a queue that it adds is missing.',
    ...doubtsAboutData(prow),
    'The config in force lacks it, and no active job that Berth knows of asks for it.',
  ];
  throw new ApiError('not-found', sentences.filter(Boolean).join(' '));
}

/** Rows for some queues, once their forecasts are in or have been waited for long enough. */
export async function queueRows(prow: VisibleProw, queues: readonly ShownQueue[]): Promise<QueueRow[]> {
  await prow.forecasts.load([], queues);
  return queues.map((queue) => queueRow(prow, queue));
}

function queueRow(prow: VisibleProw, queue: ShownQueue): QueueRow {
  const { name, capacity, state, freeSlots } = queue;
  const { stale, partial } = prow.source;
  const admitsNow = prow.admitsNewJob(queue);
  const [first] = partial && queue.freeSlots ? queue.waiting() : [];
  // A job that Berth cannot see may hold the slot that looks free.
  const unsure = stale || (first && prow.verdictOf(first)?.reason === 'ready');
  const nextStart = unsure ? undefined : prow.forecasts.nextStartOf(queue);
  return {
    name,
    capacity,
    capacityNotInForce: prow.config.capacityNotInForce(name),
    state,
    running: queue.runningCount,
    waiting: queue.waitingCount,
    freeSlots,
    admitsNow: admitsNow && !stale && !partial && !prow.limitsInDoubt,
    definedAt: prow.config.definitionOf(name),
    oldestWaitingSince: maybeTimestamp(queue.oldestWaitingSince),
    nextStart: nextStart ? rangeFrom(prow.now, nextStart) : null,
  };
}
