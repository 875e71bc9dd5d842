import type { Overview, Trend } from '@/lib/api/answers';
import type { ListRequest } from '@/lib/api/parameters';
import { findProblems } from '@/lib/diagnosis/attention';
import { groupBy } from '@/lib/domain/collections';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY, SECOND } from '@/lib/domain/time';
import type { ShownJob } from '@/lib/visibility/shown-job';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { attentionItem } from './parts/attention';
import { contextOf } from './parts/context';
import { filtered, hasFilters } from './parts/filters';
import { jobRows } from './parts/job-rows';
import { jobPage, pageOf } from './parts/paging';
import { queueRows } from './parts/queue-rows';

const TREND_POINTS = 24;

async function trendOf(prow: VisibleProw, line: ShownLine, window: TimeWindow): Promise<Trend> {
  const series = await prow.history.trendOf(line, window, TREND_POINTS);
  return { running: series.map(({ running }) => running), waiting: series.map(({ waiting }) => waiting) };
}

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

export async function overviewView(prow: VisibleProw, request: ListRequest): Promise<Overview> {
  const { limit, running, waiting } = prow.totals;
  const listed = hasFilters(request.filters) ? prow.waiting() : prow.waitingOutsideQueues();
  const { from, to } = await prow.history.window();
  const window = { from: Math.max(from, to - DAY), to };
  const queues = prow.queues();
  const trends = await Promise.all(queues.map((queue) => trendOf(prow, queue, window)));
  return {
    ...contextOf(prow),
    global: { limit, running },
    waiting,
    attention: findProblems(prow).map((problem) => attentionItem(prow, problem)),
    queues: (await queueRows(prow, queues)).map((row, at) => ({ ...row, trend: trends[at] as Trend })),
    trendSeconds: Math.round((window.to - window.from) / SECOND),
    jobs: await jobPage(prow, listed, request),
    groups: await groupsOf(prow, filtered(prow, listed, request.filters), request),
  };
}
