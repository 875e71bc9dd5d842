import { clsx } from 'clsx';
import { scaleSqrt } from 'd3-scale';
import { line } from 'd3-shape';
import { type ReactNode, useState } from 'react';
import { neverStartedText, percent, seconds } from '@/lib/api/format';
import type { ReplayPoint, WhatIf } from '@/lib/api/history';
import { DAY, HOUR, SECOND } from '@/lib/domain/time';
import { PlotArea, ChartHeading, ChartTable, GridLines, Tooltip } from './chart-parts';

const LEGEND = [
  ['p50 wait', 'border-waiting border-t-2'],
  ['p90 wait', 'border-waiting border-t-2 border-dotted'],
] as const;

const TARGET_LEGEND = ['target', 'border-foreground/60 border-t'] as const;

const LINES = [
  { field: 'p90', dashes: '3 4' },
  { field: 'p50', dashes: undefined },
] as const;

/** Round waits, in seconds, for the axis. */
const AXIS_TICKS = [1, 5, 15, 30, 60, 120, 240, 480, 720, 1440].map((minutes) => minutes * 60);

/** With more points than this, a phone has room for the figures of only every other one. */
const MAX_PHONE_LABELS = 6;

/** A capacity that is far too low has waits of weeks, beside which all the useful ones would look like none. */
function axisTop(curve: readonly ReplayPoint[], targetSeconds: number): number {
  const waits = curve.map(({ waitSeconds }) => waitSeconds.p90 ?? 0);
  const useful = waits.filter((wait) => wait <= DAY / SECOND);
  const leavesSome = useful.length > 0 && useful.length < waits.length;
  const longest = Math.max(targetSeconds, ...(leavesSome ? [HOUR / SECOND, ...useful] : waits));
  return AXIS_TICKS.find((tick) => tick >= longest) ?? longest;
}

function describePoint(point: ReplayPoint): string {
  const { p50, p90 } = point.waitSeconds;
  return `Wait p50 ${seconds(p50)}, p90 ${seconds(p90)}. ${percent(point.utilisation)} utilised. Not started: ${neverStartedText(point)}.`;
}

interface Props {
  readonly answer: Pick<WhatIf, 'curve' | 'currentCapacity' | 'past'> & { readonly capacity: number | null };
  /** Given this, each capacity is a button. */
  readonly onPick?: (capacity: number) => void;
  /** A wait to draw a line at. */
  readonly targetSeconds?: number;
}

/** The replayed waits at each capacity. The scale is a square root, as waits shrink from hours to seconds. */
export function CapacityCurve({ answer, onPick, targetSeconds }: Props): ReactNode {
  const { curve, capacity, currentCapacity, past } = answer;
  const [active, setActive] = useState<number | null>(null);
  const top = axisTop(curve, targetSeconds ?? 0);
  const x = (index: number): number => (100 * (index + 0.5)) / curve.length;
  const y = scaleSqrt([0, top], [100, 0]);
  const ticks = [top];
  for (const tick of AXIS_TICKS.toReversed())
    if (y(tick) - y(ticks.at(-1) ?? top) > 18 && y(tick) < 88) ticks.push(tick);
  const pathOf = (field: 'p50' | 'p90'): string =>
    line<ReplayPoint>(
      (_, index) => x(index),
      ({ waitSeconds }) => y(waitSeconds[field] ?? 0),
    ).defined(({ waitSeconds }) => waitSeconds[field] !== null)(curve) ?? '';
  const markedIndex = Math.max(
    0,
    curve.findIndex((point) => point.capacity === capacity),
  );
  const isCrowded = (index: number): boolean =>
    curve.length > MAX_PHONE_LABELS && (index + markedIndex) % 2 === 1;
  const activePoint = active === null ? undefined : curve[active];
  const Column = onPick ? 'button' : 'div';

  return (
    <div>
      <ChartHeading
        title="Waits at each capacity"
        legend={targetSeconds === undefined ? LEGEND : [...LEGEND, TARGET_LEGEND]}
      />
      <div className="relative ml-17 h-36">
        <GridLines
          ticks={[...ticks, 0].map((tick) => ({
            top: y(tick),
            label: tick ? seconds(tick).replace(/00[mh]$/, '') : '0',
          }))}
        />
        <div className="absolute inset-0 -bottom-18 flex">
          {curve.map((point, index) => (
            <Column
              key={point.capacity}
              {...(onPick && {
                type: 'button',
                'aria-pressed': point.capacity === capacity,
                onClick: () => onPick(point.capacity),
              })}
              className={clsx(
                'flex min-w-0 flex-1 flex-col justify-end rounded pb-0.5 text-center text-[11px] whitespace-nowrap',
                point.capacity === capacity ? 'bg-link/10' : 'hover:bg-link/5',
              )}
              onMouseEnter={() => setActive(index)}
              onFocus={() => setActive(index)}
              onMouseLeave={() => setActive(null)}
              onBlur={() => setActive(null)}
            >
              <span className="font-semibold">
                <span className="sr-only">{onPick ? 'Try capacity ' : 'Capacity '}</span>
                {point.capacity}
                {point.capacity === currentCapacity && (
                  <span className="font-normal max-sm:sr-only"> {past ? 'then' : 'now'}</span>
                )}
              </span>
              {[seconds(point.waitSeconds.p90), percent(point.utilisation), point.neverStarted].map(
                (figure, row) => (
                  <span
                    key={row}
                    className={clsx(
                      'self-center',
                      row > 0 && 'text-muted',
                      isCrowded(index) && 'max-sm:invisible',
                    )}
                  >
                    {figure}
                  </span>
                ),
              )}
            </Column>
          ))}
        </div>
        <p
          aria-hidden
          className="text-muted absolute top-full right-full mt-1.5 mr-2 text-right text-[11px] whitespace-nowrap"
        >
          capacity
          <br />
          p90 wait
          <br />
          utilised
          <br />
          not started
        </p>
        <div className="pointer-events-none absolute inset-0 [clip-path:inset(-2px)]">
          <PlotArea>
            {targetSeconds !== undefined && (
              <path d={`M0,${y(targetSeconds)}H100`} className="stroke-foreground/60" />
            )}
            {LINES.map(({ field, dashes }) => (
              <path
                key={field}
                d={pathOf(field)}
                strokeLinejoin="round"
                strokeDasharray={dashes}
                className="stroke-waiting fill-none stroke-2"
              />
            ))}
          </PlotArea>
        </div>
        {activePoint && active !== null && (
          <Tooltip left={x(active + (x(active) < 50 ? 0.3 : -0.3))}>
            <p className="font-semibold">Capacity {activePoint.capacity}</p>
            <p>{describePoint(activePoint)}</p>
          </Tooltip>
        )}
      </div>
      <div className="mt-19">
        <ChartTable
          caption="Replayed waits at each capacity"
          titles={['Capacity', 'p50', 'p90', 'Longest', 'Utilisation', 'Not started']}
          rows={() =>
            curve.map((point) => {
              const { p50, p90, max } = point.waitSeconds;
              const cells = [
                point.capacity,
                ...[p50, p90, max].map(seconds),
                percent(point.utilisation),
                neverStartedText(point),
              ];
              return { key: String(point.capacity), cells };
            })
          }
        />
      </div>
    </div>
  );
}
