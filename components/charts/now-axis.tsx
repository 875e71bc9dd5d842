import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { DAY, MINUTE, formatDuration } from '@/lib/domain/time';
import { useTense } from '../data/page-state';

export interface TimeScale {
  readonly from: number;
  readonly now: number;
  readonly to: number;
}

/** Where a time lies on the scale, from 0 to 100. */
export const percentAt = ({ from, to }: TimeScale, time: number): number =>
  Math.round((10_000 * (time - from)) / (to - from || 1)) / 100;

/** The style of an element that covers a stretch of the scale. */
export const stretch = (scale: TimeScale, from: number, to: number): { left: string; width: string } => ({
  left: `${percentAt(scale, from)}%`,
  width: `${Math.max(0, percentAt(scale, scale.from + to - from))}%`,
});

const STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440].map((minutes) => minutes * MINUTE);

/** Round distances from the present, which stay in place as the clock runs. */
function ticksOf({ from, now, to }: TimeScale, most: number): number[] {
  const least = (to - from) / most;
  const step = STEPS.find((candidate) => candidate >= least) ?? Math.ceil(least / DAY) * DAY;
  const first = Math.ceil((from - now) / step);
  return Array.from({ length: Math.floor((to - now) / step) - first + 1 }, (_, at) => (first + at) * step);
}

const offsetText = (offset: number): string =>
  (offset < 0 ? '−' : '+') + formatDuration(Math.abs(offset)).replace(/00[mh]$/, '');

const MOST_TICKS = 10;
const MOST_PHONE_TICKS = 5;

/** Labels such as −1h, now and +1h. `compact` is for a narrow column. */
export function NowAxis({ scale, compact = false }: { scale: TimeScale; compact?: boolean }): ReactNode {
  const tense = useTense();
  const labels = (most: number, className?: string): ReactNode =>
    ticksOf(scale, most)
      .map((offset) => ({ offset, left: percentAt(scale, scale.now + offset) }))
      .filter(({ offset, left }) => offset === 0 || (left > 2 && left < 97))
      .map(({ offset, left }) => (
        <span
          key={offset}
          className={clsx(
            'absolute -translate-x-1/2 whitespace-nowrap',
            offset === 0 && 'text-foreground font-semibold',
            className,
          )}
          style={{ left: `${left}%` }}
        >
          {offset === 0 ? tense('now', 'then') : offsetText(offset)}
        </span>
      ));
  return (
    <div
      aria-hidden
      className="text-muted relative h-4.5 text-[11px] font-normal tracking-normal normal-case"
    >
      {labels(MOST_PHONE_TICKS, compact ? undefined : 'sm:hidden')}
      {!compact && labels(MOST_TICKS, 'max-sm:hidden')}
    </div>
  );
}

/** A faint line under each of the axis's labels. */
export function NowGrid({ scale }: { scale: TimeScale }): ReactNode {
  return ticksOf(scale, MOST_TICKS).map((offset) => (
    <span
      key={offset}
      className="border-divider/70 absolute inset-y-0 border-l max-sm:hidden"
      style={{ left: `${percentAt(scale, scale.now + offset)}%` }}
    />
  ));
}

export function NowLine({
  scale,
  className = 'inset-y-0',
}: {
  scale: TimeScale;
  className?: string;
}): ReactNode {
  return (
    <span
      className={`bg-foreground pointer-events-none absolute w-[1.5px] -translate-x-1/2 ${className}`}
      style={{ left: `${percentAt(scale, scale.now)}%` }}
    />
  );
}
