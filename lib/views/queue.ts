import type { QueueDetail } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import type { QueueRow } from '@/lib/api/rows';
import { problemsOfLine } from '@/lib/diagnosis/attention';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { jobRows } from './parts/job-rows';
import { jobPage } from './parts/paging';
import { findQueue, queueRows } from './parts/queue-rows';
import { maybeTimestamp } from './parts/units';

const MOST_HOLDERS = 100;

export async function queueView(prow: VisibleProw, name: string, request: ListRequest): Promise<QueueDetail> {
  const queue = findQueue(prow, name);
  const [row] = await queueRows(prow, [queue]);
  return {
    ...contextOf(prow),
    ...(row as QueueRow),
    ...(await jobPage(prow, queue.waiting(), request)),
    holders: await jobRows(prow, queue.running().slice(0, MOST_HOLDERS)),
    lastStartedAt: maybeTimestamp(prow.history.recordOf(queue).lastStartedAt),
    comment: prow.config.commentOn(name),
    pools: prow.config.poolsOf(name),
    attention: problemsOfLine(prow, queue).map((problem) => attentionItem(prow, problem)),
  };
}
