import type { Job } from '@/lib/domain/job';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { utilisationOver } from '@/lib/history/capacity-steps';
import { type Hold, type Occupancy, holdsOf } from '@/lib/history/line-history';
import { type LineSummary, summaryOf } from '@/lib/history/line-summary';

type LineHistory = Omit<LineSummary, 'intervals'> & {
  series: Occupancy[];
  holds: Hold[];
  utilisation: number | null;
};

/** What the runs of a line add up to, at one capacity. */
export function lineHistory(
  jobs: readonly Job[],
  capacity: number | null,
  window: TimeWindow,
  buckets: number,
): LineHistory {
  const { intervals, ...summary } = summaryOf(jobs, window, buckets);
  return {
    ...summary,
    series: intervals.map(({ time, running, waiting }) => ({ time, running, waiting })),
    holds: holdsOf(jobs, window),
    utilisation: utilisationOver(intervals, [{ ...window, capacity, recorded: true }], []),
  };
}
