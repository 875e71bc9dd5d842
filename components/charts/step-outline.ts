import type { TimeWindow } from '@/lib/domain/run-interval';

export interface Step extends TimeWindow {
  readonly value: number;
}

/** The corners of a step chart as times and values. A null breaks the line, as it must where there is no record. */
export function stepOutline(
  steps: readonly Step[],
  gaps: readonly TimeWindow[],
): (readonly [number, number] | null)[] {
  const ordered = gaps.toSorted((a, b) => a.from - b.from);
  const corners: (readonly [number, number] | null)[] = [];
  for (const { from, to, value } of steps) {
    let reached = from;
    const drawTo = (end: number): void => {
      if (end > reached) corners.push([reached, value], [end, value]);
    };
    for (const gap of ordered.filter((one) => one.from < to && one.to > from)) {
      drawTo(gap.from);
      if (corners.at(-1)) corners.push(null);
      reached = gap.to;
    }
    drawTo(to);
  }
  return corners;
}
