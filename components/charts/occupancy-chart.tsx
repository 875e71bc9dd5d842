import { scaleLinear } from 'd3-scale';
import { area, curveStepAfter } from 'd3-shape';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from 'react';
import type { History } from '@/lib/api/history';
import { toTimestamp } from '@/lib/domain/time';
import { localTime, useLocalTime } from '../ui/time';
import { PlotArea, ChartHeading, ChartTable, GridLines, TimeAxis, Tooltip } from './chart-parts';

const LEGEND = [
  ['Running', 'bg-running h-3 rounded-xs'],
  ['Waiting', 'bg-waiting h-3 rounded-xs'],
  ["Today's capacity", 'border-foreground border-t-2 border-dashed'],
] as const;

const STEPS: Readonly<Record<string, number>> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -8,
  PageDown: 8,
  Home: -Infinity,
  End: Infinity,
};

interface Props {
  readonly history: History;
  /** Hears of a click or Enter on a time. */
  readonly onPick: (time: number) => void;
}

/** Running and waiting jobs against the capacity. */
export function OccupancyChart({ history, onPick }: Props): ReactNode {
  const { series, window } = history;
  const [from, to] = [Date.parse(window.from), Date.parse(window.to)];
  const capacity = (history.capacity ?? -1) >= 0 ? history.capacity : null;
  const last = series.length - 1;
  const [active, setActive] = useState<number | null>(null);

  const tallest = Math.max(1, capacity ?? 0, ...series.flatMap(({ running, waiting }) => [running, waiting]));
  const x = scaleLinear([0, series.length], [0, 100]);
  const y = scaleLinear([0, tallest], [100, 0]).nice(4);
  const shape = (field: 'running' | 'waiting'): { fill: string; edge: string } => {
    const values = [...series, ...series.slice(-1)].map((point) => point[field]);
    const steps = area<number>((_, index) => x(index), 100, y).curve(curveStepAfter);
    return { fill: steps(values) ?? '', edge: steps.lineY1()(values) ?? '' };
  };
  const [running, waiting] = [shape('running'), shape('waiting')];

  const clampIndex = (index: number): number => Math.min(last, Math.max(0, index));
  const indexAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    return clampIndex(Math.floor(((clientX - left) / width) * series.length));
  };
  const timeAt = (index: number): number => from + ((index + 0.5) * (to - from)) / series.length;
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.key === 'Enter') onPick(timeAt(active ?? last));
    if (step === undefined) return;
    event.preventDefault();
    setActive(clampIndex((active ?? last) + step));
  };
  const chosenTime = useLocalTime(toTimestamp(timeAt(active ?? last)));
  const point = series[active ?? last];
  const reading = `at most ${point?.running} running and ${point?.waiting} waiting`;

  return (
    <div>
      <ChartHeading title="Running and waiting" legend={capacity === null ? LEGEND.slice(0, 2) : LEGEND} />
      <div className="ml-9">
        <div
          role="slider"
          tabIndex={0}
          aria-label="Running and waiting over time. Press Enter to rewind to the chosen time."
          aria-valuemin={0}
          aria-valuemax={last}
          aria-valuenow={active ?? last}
          aria-valuetext={`${chosenTime}: ${reading}`}
          className="relative h-36 cursor-pointer"
          onMouseMove={(event) => setActive(indexAt(event))}
          onMouseLeave={() => setActive(null)}
          onBlur={() => setActive(null)}
          onKeyDown={onKeyDown}
          onClick={(event) => onPick(timeAt(indexAt(event)))}
        >
          <GridLines
            ticks={y
              .ticks(4)
              .filter(Number.isInteger)
              .map((tick) => ({ top: y(tick), label: String(tick) }))}
          />
          <PlotArea>
            <path d={waiting.fill} className="fill-waiting/15" />
            <path d={running.fill} className="fill-running/40" />
            <path d={running.edge} className="stroke-running fill-none stroke-[1.5]" />
            <path d={waiting.edge} className="stroke-waiting fill-none stroke-[1.5]" />
            {capacity !== null && (
              <path
                d={`M0 ${y(capacity)}H100`}
                strokeDasharray="5 4"
                className="stroke-foreground stroke-[1.5]"
              />
            )}
            {active !== null && <path d={`M${x(active + 0.5)} 0V100`} className="stroke-muted" />}
          </PlotArea>
          {active !== null && (
            <Tooltip left={x(active + 0.5)}>
              <p className="font-semibold">Around {localTime(timeAt(active))}</p>
              <p>{reading}</p>
              <p className="text-muted">Click to rewind</p>
            </Tooltip>
          )}
        </div>
        <TimeAxis from={from} to={to} />
        <ChartTable
          caption="Most jobs running and waiting in each interval"
          titles={['From', 'Running', 'Waiting']}
          rows={() =>
            series.map((row, index) => ({
              key: `${row.time} ${index}`,
              cells: [localTime(row.time), row.running, row.waiting],
            }))
          }
        />
      </div>
    </div>
  );
}
