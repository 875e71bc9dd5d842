import { scaleLinear } from 'd3-scale';
import { area } from 'd3-shape';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useState } from 'react';
import { capacityText } from '@/lib/api/change-text';
import type { History } from '@/lib/api/history';
import { toTimestamp } from '@/lib/domain/time';
import { localTime, useLocalTime } from '../ui/time';
import { PlotArea, ChartHeading, ChartTable, GridLines, TimeAxis, Tooltip } from './chart-parts';
import { GAP_FILL, GapBands } from './gap-bands';
import { stepOutline } from './step-outline';

const LEGEND = [
  ['Running', 'bg-running h-3 rounded-xs'],
  ['Waiting', 'bg-waiting h-3 rounded-xs'],
] as const;
const CAPACITY = ['Capacity', 'border-foreground border-t-2'] as const;
const ASSUMED_CAPACITY = ['Capacity, assumed', 'border-foreground border-t-2 border-dashed'] as const;
const NO_RECORD = ['No record', `${GAP_FILL} border-divider h-3 rounded-xs border`] as const;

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
  const { series, window, gaps } = history;
  const [from, to] = [Date.parse(window.from), Date.parse(window.to)];
  const limited = history.capacities.filter(({ capacity }) => capacity !== null && capacity >= 0);
  const last = series.length - 1;
  const [active, setActive] = useState<number | null>(null);

  const tallest = Math.max(
    1,
    ...limited.map(({ capacity }) => capacity ?? 0),
    ...series.flatMap(({ running, waiting }) => [running, waiting]),
  );
  const x = scaleLinear([from, to], [0, 100]);
  const startOf = (index: number): number => (series[index] ? Date.parse(series[index].time) : to);
  const y = scaleLinear([0, tallest], [100, 0]).nice(4);
  const shape = (field: 'running' | 'waiting'): { fill: string; edge: string } => {
    const corners = stepOutline(
      series.map((point, index) => ({ from: startOf(index), to: startOf(index + 1), value: point[field] })),
      gaps.map((gap) => ({ from: Date.parse(gap.from), to: Date.parse(gap.to) })),
    );
    const steps = area<(typeof corners)[number]>(
      (corner) => x(corner?.[0] ?? from),
      100,
      (corner) => y(corner?.[1] ?? 0),
    ).defined((corner) => corner !== null);
    return { fill: steps(corners) ?? '', edge: steps.lineY1()(corners) ?? '' };
  };
  const [running, waiting] = [shape('running'), shape('waiting')];

  // Each step rises from the one before, unless a time with no limit lies between them.
  const capacityPath = (recorded: boolean): string =>
    limited
      .map((step, at) => {
        const before = limited[at - 1]?.to === step.from ? limited[at - 1] : step;
        const path = `M${x(Date.parse(step.from))} ${y(before?.capacity ?? 0)}V${y(step.capacity ?? 0)}H${x(Date.parse(step.to))}`;
        return step.recorded === recorded ? path : '';
      })
      .join('');
  const legend = [
    ...LEGEND,
    ...(limited.some(({ recorded }) => recorded) ? [CAPACITY] : []),
    ...(limited.some(({ recorded }) => !recorded) ? [ASSUMED_CAPACITY] : []),
    ...(gaps.length > 0 ? [NO_RECORD] : []),
  ];

  const clampIndex = (index: number): number => Math.min(last, Math.max(0, index));
  const indexAt = ({ clientX, currentTarget }: MouseEvent): number => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const time = x.invert((100 * (clientX - left)) / width);
    return clampIndex(series.findLastIndex((_, index) => startOf(index) <= time));
  };
  const timeAt = (index: number): number => (startOf(index) + startOf(index + 1)) / 2;
  const within = (span: { from: string; to: string }, index: number): boolean =>
    Date.parse(span.from) <= timeAt(index) && timeAt(index) < Date.parse(span.to);
  const inGap = (index: number): boolean => gaps.some((gap) => within(gap, index));
  const capacityAt = (index: number): string =>
    capacityText(history.capacities.find((step) => within(step, index))?.capacity ?? null);
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = STEPS[event.key];
    if (event.key === 'Enter') onPick(timeAt(active ?? last));
    if (step === undefined) return;
    event.preventDefault();
    setActive(clampIndex((active ?? last) + step));
  };
  const chosenTime = useLocalTime(toTimestamp(timeAt(active ?? last)));
  const point = series[active ?? last];
  const reading = inGap(active ?? last)
    ? 'no record'
    : `at most ${point?.running} running and ${point?.waiting} waiting`;

  return (
    <div>
      <ChartHeading title="Running and waiting" legend={legend} />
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
          <GapBands gaps={gaps} from={from} to={to} />
          <PlotArea>
            <path d={waiting.fill} className="fill-waiting/15" />
            <path d={running.fill} className="fill-running/40" />
            <path data-testid="running" d={running.edge} className="stroke-running fill-none stroke-[1.5]" />
            <path d={waiting.edge} className="stroke-waiting fill-none stroke-[1.5]" />
            <path
              data-testid="capacity"
              d={capacityPath(true)}
              className="stroke-foreground fill-none stroke-[1.5]"
            />
            <path
              d={capacityPath(false)}
              strokeDasharray="5 4"
              className="stroke-foreground fill-none stroke-[1.5]"
            />
            {active !== null && <path d={`M${x(timeAt(active))} 0V100`} className="stroke-muted" />}
          </PlotArea>
          {active !== null && (
            <Tooltip left={x(timeAt(active))}>
              <p className="font-semibold">Around {localTime(timeAt(active))}</p>
              <p>{reading}</p>
              <p>Capacity: {capacityAt(active)}</p>
              <p className="text-muted">Click to rewind</p>
            </Tooltip>
          )}
        </div>
        <TimeAxis from={from} to={to} />
        <ChartTable
          caption="Most jobs running and waiting in each interval"
          titles={['From', 'Running', 'Waiting', 'Capacity']}
          rows={() =>
            series.map((row, index) => ({
              key: `${row.time} ${index}`,
              cells: [
                localTime(row.time),
                ...(inGap(index) ? ['no record', 'no record'] : [row.running, row.waiting]),
                capacityAt(index),
              ],
            }))
          }
        />
      </div>
    </div>
  );
}
