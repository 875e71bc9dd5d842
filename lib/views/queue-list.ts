import type { QueueList } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { pageOf } from './parts/paging';
import { queueRows } from './parts/queue-rows';

export async function queueListView(prow: VisibleProw, request: ListRequest): Promise<QueueList> {
  return { ...contextOf(prow), ...(await pageOf(prow.queues(), request, (page) => queueRows(prow, page))) };
}
