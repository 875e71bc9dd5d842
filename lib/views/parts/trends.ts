import type { Trend } from '@/lib/api/answers';
import type { LineRow } from '@/lib/api/rows';
import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';
import type { ShownLine } from '@/lib/visibility/shown-line';
import type { VisibleProw } from '@/lib/visibility/visible-prow';
import { lineRows } from './line-rows';

const TREND_POINTS = 24;

/** The last day, or as much of it as is wholly on record. */
export async function trendWindow(prow: VisibleProw): Promise<TimeWindow> {
  const { from, to } = await prow.history.recentWindow();
  return { from: Math.max(from, to - DAY), to };
}

export async function withTrends<Line extends ShownLine>(
  prow: VisibleProw,
  lines: readonly Line[],
  window: TimeWindow,
): Promise<(LineRow & Pick<Line, 'name'> & { trend: Trend })[]> {
  const series = await Promise.all(lines.map((line) => prow.history.trendOf(line, window, TREND_POINTS)));
  return (await lineRows(prow, lines)).map((row, at) => {
    const points = series[at] ?? [];
    const trend = {
      running: points.map(({ running }) => running),
      waiting: points.map(({ waiting }) => waiting),
    };
    return Object.assign(row, { trend });
  });
}
