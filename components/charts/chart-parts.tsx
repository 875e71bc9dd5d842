import { clsx } from 'clsx';
import { scaleTime } from 'd3-scale';
import { type ReactNode, useState } from 'react';
import { localTime } from '../ui/time';
import { useInBrowser } from './use-in-browser';

// Charts are laid out in percentages, so they fit any width with no measuring. Labels are HTML, so they never stretch.

type LegendEntries = readonly (readonly [label: string, swatch: string])[];

export function Legend({ entries }: { entries: LegendEntries }): ReactNode {
  return entries.map(([label, swatch]) => (
    <span key={label} className="text-muted flex items-center gap-1.5 text-xs">
      <span aria-hidden className={`w-3 ${swatch}`} />
      {label}
    </span>
  ));
}

export function ChartHeading({ title, legend }: { title: string; legend: LegendEntries }): ReactNode {
  return (
    <div className="mb-3 flex flex-wrap items-center gap-x-4 gap-y-1">
      <h3 className="label mr-auto">{title}</h3>
      <Legend entries={legend} />
    </div>
  );
}

/** Draws on a 100 by 100 grid that is stretched over its parent. */
export function PlotArea({ children }: { children: ReactNode }): ReactNode {
  return (
    <svg
      aria-hidden
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="pointer-events-none absolute inset-0 size-full overflow-visible *:[vector-effect:non-scaling-stroke]"
    >
      {children}
    </svg>
  );
}

export function GridLines({ ticks }: { ticks: readonly { top: number; label: string }[] }): ReactNode {
  return ticks.map(({ top, label }) => (
    <div
      key={label}
      aria-hidden
      className="border-divider absolute inset-x-0 border-t"
      style={{ top: `${top}%` }}
    >
      <span className="text-muted absolute right-full mr-2 -translate-y-1/2 text-[11px] whitespace-nowrap">
        {label}
      </span>
    </div>
  ));
}

const isMidnight = (time: Date): boolean => time.getHours() + time.getMinutes() === 0;

export function TimeAxis({ from, to }: { from: number; to: number }): ReactNode {
  const x = scaleTime([from, to], [0, 100]);
  // Round times depend on the reader's zone.
  const ticks = useInBrowser()
    ? x.ticks(8).filter((tick) => x(tick) > 2 && x(tick) < 98 && tick.getSeconds() === 0)
    : [];
  // A phone has room for every other label, and keeps those that name a day.
  const firstDay = Math.max(0, ticks.findIndex(isMidnight));
  return (
    <div aria-hidden className="text-muted relative h-5 text-[11px]">
      {ticks.map((tick, index) => (
        <span
          key={+tick}
          className={clsx(
            'absolute top-1 -translate-x-1/2 whitespace-nowrap',
            (index + firstDay) % 2 === 1 && 'max-sm:hidden',
          )}
          style={{ left: `${x(tick)}%` }}
        >
          {localTime(+tick, isMidnight(tick) ? 'day' : 'clock')}
        </span>
      ))}
    </div>
  );
}

/** Sits beside `left`, on whichever side has more room. */
export function Tooltip({
  left,
  top = 0,
  children,
}: {
  left: number;
  top?: number;
  children: ReactNode;
}): ReactNode {
  return (
    <div
      role="tooltip"
      className="bg-card border-divider pointer-events-none absolute z-10 mx-3 w-max max-w-[min(22rem,45vw)] rounded-md border px-2.5 py-1.5 text-xs leading-relaxed shadow-lg"
      style={left < 50 ? { top, left: `${left}%` } : { top, right: `${100 - left}%` }}
    >
      {children}
    </div>
  );
}

interface TableProps {
  readonly caption: string;
  readonly titles: readonly string[];
  /** Built only when the table is opened. The first cell names the row. */
  readonly rows: () => readonly { key: string; cells: readonly ReactNode[] }[];
}

/** A chart's figures, for screen readers and for anyone who wants them exact. */
export function ChartTable({ caption, titles, rows }: TableProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <details className="mt-1 text-xs" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="text-muted w-fit py-1">
        Show as a table<span className="sr-only">: {caption}</span>
      </summary>
      <div
        tabIndex={0}
        role="group"
        aria-label={caption}
        className="border-divider mt-1 max-h-72 overflow-auto rounded-md border"
      >
        <table className="w-full text-left [&_td,&_th]:px-3 [&_td,&_th]:py-1.5">
          <caption className="sr-only">{caption}</caption>
          <thead className="bg-subtle sticky top-0">
            <tr>
              {titles.map((title) => (
                <th key={title} scope="col">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {open &&
              rows().map(({ key, cells }) => (
                <tr key={key}>
                  {titles.map((title, index) => (
                    <td key={title}>{cells[index]}</td>
                  ))}
                </tr>
              ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}
