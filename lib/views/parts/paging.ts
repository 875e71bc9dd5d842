import type { JOB_SORTS, ListRequest } from '@/lib/api/parameters';
import type { JobPage } from '@/lib/api/rows';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { filtered } from './filters';
import { jobRows } from './job-rows';
import { LAST, sortedBy } from './sorting';

type Page<Row> = Omit<JobPage, 'items'> & { items: Row[] };

export async function pageOf<Item, Row>(
  items: readonly Item[],
  { limit, offset }: Pick<ListRequest, 'limit' | 'offset'>,
  toRows: (items: Item[]) => Row[] | Promise<Row[]>,
): Promise<Page<Row>> {
  const rows = await toRows(items.slice(offset, offset + limit));
  return { total: items.length, matched: items.length, limit, offset, items: rows };
}

const SORT_KEYS: Readonly<
  Record<(typeof JOB_SORTS)[number], (job: ShownJob, prow: VisibleProw) => string | number>
> = {
  age: (job) => job.createdAt,
  job: (job) => (job.visible ? job.name : LAST),
  queue: (job) => job.queue ?? LAST,
  reason: (job, prow) => prow.verdictOf(job)?.reason ?? job.state,
  cluster: (job) => (job.visible ? job.cluster : LAST),
};

function sorted(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
  sort: ListRequest['sort'],
): readonly ShownJob[] {
  return sort ? sortedBy(jobs, sort, (key) => (job) => SORT_KEYS[key](job, prow)) : jobs;
}

/** Filters choose which rows are shown, and never change a position, reason or total. */
export async function jobPage(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
  request: ListRequest,
): Promise<JobPage> {
  const { filters, limit, focus } = request;
  const matching = sorted(prow, filtered(prow, jobs, filters), request.sort);
  const focused = focus ? matching.findIndex(({ id }) => id === focus) : -1;
  const offset = focused < 0 || limit === 0 ? request.offset : focused - (focused % limit);
  return {
    ...(await pageOf(matching, { limit, offset }, (page) => jobRows(prow, page))),
    total: jobs.length,
  };
}
