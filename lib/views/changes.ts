import { ApiError } from '@/lib/api/api-error';
import type { Query } from '@/lib/api/parameters';
import type { ChangeList } from '@/lib/api/reports';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { changeRow } from './parts/change-rows';
import { contextOf } from './parts/context';

export async function changesView(
  prow: VisibleProw,
  { queue, of = 'queues', limit, offset }: Pick<Query, 'queue' | 'of' | 'limit' | 'offset'>,
): Promise<ChangeList> {
  if (queue !== undefined && of === 'global')
    throw new ApiError('bad-request', 'The global limit belongs to no queue. Ask for one or the other.');
  const all = prow.changes.all().filter((change) => (change.queue === null) === (of === 'global'));
  const matched = all.filter((change) => queue === undefined || change.queue === queue);
  return {
    ...contextOf(prow),
    total: all.length,
    matched: matched.length,
    limit,
    offset,
    items: matched.slice(offset, offset + limit).map((change) => changeRow(prow.changes.show(change))),
  };
}
