import type { Overview } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import { findProblems } from '@/lib/diagnosis/attention';
import { groupBy } from '@/lib/domain/collections';
import { isTriggered } from '@/lib/domain/job';
import { SECOND } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { filtered, hasFilters } from './parts/filters';
import { jobRows } from './parts/job-rows';
import { jobPage, pageOf } from './parts/paging';
import { plankStatus } from './parts/plank-status';
import { trendWindow, withTrends } from './parts/trends';

/** Runs of one name that wait for one reason would fill a page with one row, so the oldest stands for them all. */
function groupsOf(
  prow: VisibleProw,
  jobs: readonly ShownJob[],
  request: ListRequest,
): Promise<Overview['groups']> {
  const groups = groupBy(
    jobs,
    (job) => `${prow.verdictOf(job)?.reason} ${job.queue} ${job.visible && job.name}`,
  );
  return pageOf([...groups.values()], request, async (page) => {
    const rows = await jobRows(
      prow,
      page.map(([first]) => first as ShownJob),
    );
    return rows.map((row, at) => ({ ...row, alike: page[at]?.length ?? 1 }));
  });
}

/** A job that waits in a queue or under its own limit is counted in that line's row. */
const isInNoLine = (job: ShownJob): boolean =>
  !(job.runByPlank && isTriggered(job) && job.maxConcurrency > 0);

/** `omit` names the long parts that the caller has no use for. */
export async function overviewView(prow: VisibleProw, request: ListRequest, omit = ''): Promise<Overview> {
  const { limit, running, waiting } = prow.totals;
  const omitted = omit.split(',').map((part) => part.trim());
  const isFiltered = hasFilters(request.filters);
  const listed = isFiltered ? prow.waiting() : prow.waitingOutsideQueues();
  const grouped = isFiltered ? filtered(prow, listed, request.filters) : listed.filter(isInNoLine);
  const window = await trendWindow(prow);
  return {
    ...contextOf(prow),
    global: { limit, running },
    plank: plankStatus(prow),
    waiting,
    attention: findProblems(prow).map((problem) => attentionItem(prow, problem)),
    queues: omitted.includes('queues') ? [] : await withTrends(prow, prow.queues(), window),
    trendSeconds: Math.round((window.to - window.from) / SECOND),
    jobs: await jobPage(prow, listed, omitted.includes('jobs') ? { ...request, limit: 0 } : request),
    groups: await groupsOf(prow, grouped, request),
  };
}
