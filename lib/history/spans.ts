import type { TimeWindow } from '@/lib/domain/run-interval';
import { DAY } from '@/lib/domain/time';

/** A time for which the store has a record, and how it came by it. */
export interface Span extends TimeWindow {
  /**
   * `watched`: Berth saw the jobs and the limits change. `listed`: a list of jobs reached back over this time.
   * `files`: single ProwJobs were imported. `git`: the limits' history was.
   */
  readonly kind: 'watched' | 'listed' | 'files' | 'git';
  /** True if the source left out some jobs, as Deck does hidden ones. */
  readonly partial: boolean;
}

export const coversJobs = ({ kind }: Span): boolean => kind !== 'git';

export const coversLimits = ({ kind }: Span): boolean => kind === 'watched' || kind === 'git';

export const overlap = (a: TimeWindow, b: TimeWindow): boolean => a.from < b.to && b.from < a.to;

export const lengthOf = (windows: readonly TimeWindow[]): number =>
  windows.reduce((sum, { from, to }) => sum + to - from, 0);

/** The parts of the window that none of `covered` reaches, in order. */
export function gapsIn(window: TimeWindow, covered: readonly TimeWindow[]): TimeWindow[] {
  const gaps: TimeWindow[] = [];
  let reached = window.from;
  for (const { from, to } of covered.toSorted((a, b) => a.from - b.from)) {
    if (from >= window.to) break;
    if (to <= from) continue;
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  return reached < window.to ? [...gaps, { from: reached, to: window.to }] : gaps;
}

/** A long weekend. */
export const LONGEST_QUIET = 4 * DAY;

/**
 * The spans, with the nights and weekends between imported files filled in. Those are gaps only because no job ran
 * in them, so a load that left them out would be that of the busy hours alone.
 */
export function withQuietTimes(spans: readonly Span[]): Span[] {
  const files = spans.filter(({ kind }) => kind === 'files').sort((a, b) => a.from - b.from);
  const quiet = files.flatMap((span, at) => {
    const to = files[at + 1]?.from ?? Infinity;
    return to > span.to && to - span.to <= LONGEST_QUIET ? [{ ...span, from: span.to, to }] : [];
  });
  return [...spans, ...quiet];
}

/** Cuts the window at each multiple of `step`. */
export function splitAtEvery(step: number, { from, to }: TimeWindow): TimeWindow[] {
  const parts: TimeWindow[] = [];
  for (let start = from; start < to;) {
    const end = Math.min(to, (Math.floor(start / step) + 1) * step);
    parts.push({ from: start, to: end });
    start = end;
  }
  return parts;
}
