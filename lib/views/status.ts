import type { Status } from '@/lib/api/answers';
import { findProblems, problemsOfLine } from '@/lib/diagnosis/attention';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { jobRows } from './parts/job-rows';
import { findQueue, queueRows } from './parts/queue-rows';

/** The whole state, or only what concerns one queue. */
export async function statusView(prow: VisibleProw, queueName?: string): Promise<Status> {
  const queue = queueName === undefined ? null : findQueue(prow, queueName);
  const { limit, running } = prow.totals;
  const waiting = prow.waiting().filter((job) => !queue || job.queue === queue.name);
  return {
    ...contextOf(prow),
    global: { limit, running },
    queues: await queueRows(prow, queue ? [queue] : prow.queues()),
    running: await jobRows(prow, (queue ?? prow).running()),
    waiting: await jobRows(prow, waiting),
    attention: (queue ? problemsOfLine(prow, queue) : findProblems(prow)).map((item) =>
      attentionItem(prow, item),
    ),
  };
}
