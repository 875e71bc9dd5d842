import type { LimitList, LineList, QueueList } from '@/lib/api/answers';
import type { LINE_ORDERS, ListRequest, Query } from '@/lib/api/parameters';
import { QUEUE_STATES } from '@/lib/domain/reasons';
import { SECOND } from '@/lib/domain/time';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { contextOf } from './parts/context';
import { matchesWildcard } from './parts/filters';
import { asLimitRow, lineRows } from './parts/line-rows';
import { pageOf } from './parts/paging';
import { LAST, sortedBy } from './parts/sorting';
import { trendWindow, withTrends } from './parts/trends';

export async function queueListView(prow: VisibleProw, request: ListRequest): Promise<QueueList> {
  return { ...contextOf(prow), ...(await pageOf(prow.queues(), request, (page) => lineRows(prow, page))) };
}

export async function limitListView(prow: VisibleProw, request: ListRequest): Promise<LimitList> {
  const page = await pageOf(prow.jobLimits(), request, async (lines) =>
    (await lineRows(prow, lines)).map(asLimitRow),
  );
  return { ...contextOf(prow), ...page };
}

/** A waiting job counts for more than any number of running ones. */
const WAITING_WEIGHT = 1e6;

/** Each order puts first what people look for first: the most jobs, the longest wait, the worst state. */
const ORDER_KEYS: Readonly<Record<(typeof LINE_ORDERS)[number], (line: ShownLine) => string | number>> = {
  busiest: ({ waitingCount, runningCount }) => -(waitingCount * WAITING_WEIGHT + runningCount),
  name: ({ name }) => name ?? LAST,
  state: ({ state }) => (state === 'unlimited' ? QUEUE_STATES.length : QUEUE_STATES.indexOf(state)),
  capacity: ({ capacity }) => (capacity === null ? 1 : capacity < 0 ? -Infinity : -capacity),
  running: ({ runningCount }) => -runningCount,
  waiting: ({ waitingCount }) => -waitingCount,
  oldest: ({ oldestWaitingSince }) => oldestWaitingSince ?? Infinity,
};

const isIdle = ({ runningCount, waitingCount, state }: ShownLine): boolean =>
  runningCount + waitingCount === 0 && state !== 'paused';

export async function lineListView(prow: VisibleProw, query: Query): Promise<LineList> {
  const { kind, line = '', show = 'all', order = 'busiest' } = query;
  const words = line.toLowerCase().split(/\s+/).filter(Boolean);
  const all: ShownLine[] = [...prow.queues(), ...prow.jobLimits()];
  const matching = all.filter(
    (one) =>
      (!kind || one.kind === kind) &&
      words.every((word) => one.name !== null && matchesWildcard(one.name.toLowerCase(), `*${word}*`)),
  );
  const shown = show === 'all' ? matching : matching.filter((one) => isIdle(one) === (show === 'idle'));
  const window = await trendWindow(prow);
  const ordered = sortedBy(shown, order, (key) => ORDER_KEYS[key]);
  const idle = matching.filter(isIdle).length;
  return {
    ...contextOf(prow),
    ...(await pageOf(ordered, query, (page) => withTrends(prow, page, window))),
    total: all.length,
    active: matching.length - idle,
    idle,
    trendSeconds: Math.round((window.to - window.from) / SECOND),
  };
}
