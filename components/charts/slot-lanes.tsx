'use client';

import { clsx } from 'clsx';
import { type KeyboardEvent, type ReactNode, type SyntheticEvent, useId, useMemo, useState } from 'react';
import { jobName } from '@/lib/api/format';
import type { Lanes } from '@/lib/api/history';
import { Tooltip } from './chart-parts';
import { LaneBar, describeBar } from './lane-bar';
import { type PlacedBar, barAfterKey, bySoonestFree, layOutLanes } from './lane-layout';
import { NowAxis, NowGrid, NowLine, type TimeScale, percentAt, stretch } from './now-axis';

/** With more lanes than this, they are drawn thin and without labels until the reader asks. */
export const MAX_LABELLED_LANES = 16;

const PLOT_PX = 200;
const LANE_PX = { most: 36, labelled: 20, thin: 1 };
/** Thin lanes have a slot's number about this far apart. */
const SLOT_NUMBER_PX = 24;

const barIdOf = ({ target }: SyntheticEvent): string | null =>
  (target as Element).closest('[data-job]')?.getAttribute('data-job') ?? null;

/** The range in which a waiting job starts or a running one ends, across all lanes. */
function RangeBand({ placed: { bar, kind }, scale }: { placed: PlacedBar; scale: TimeScale }): ReactNode {
  const range = kind === 'waiting' ? bar.start : bar.finish;
  if (!range || Date.parse(range.p10) >= scale.to) return null;
  return (
    <span
      className="border-link/40 bg-link/6 pointer-events-none absolute inset-y-0 z-1 border-x border-dashed"
      style={stretch(scale, Date.parse(range.p10), Math.min(scale.to, Date.parse(range.p90)))}
    />
  );
}

interface Props {
  readonly answer: Lanes;
  /** The id of the job that the page is about. */
  readonly marked?: string | null;
  /** Gives every lane room for labels, however many there are. */
  readonly expanded: boolean;
}

/** A lane for each slot, with the past on the left of the present and the forecast on its right. */
export function SlotLanes({ answer, marked, expanded }: Props): ReactNode {
  const { window, now } = answer;
  const helpId = useId();
  const thin = answer.lanes > MAX_LABELLED_LANES && !expanded;
  const lanes = useMemo(
    () => (thin ? bySoonestFree(layOutLanes(answer)) : layOutLanes(answer)),
    [answer, thin],
  );
  const scale = useMemo(
    () => ({ from: Date.parse(window.from), now: Date.parse(now), to: Date.parse(window.to) }),
    [window, now],
  );
  const share = Math.min(LANE_PX.most, Math.floor(PLOT_PX / lanes.length));
  const lanePx = Math.max(thin ? LANE_PX.thin : LANE_PX.labelled, share);
  const numberEvery = thin ? 5 * Math.ceil(SLOT_NUMBER_PX / lanePx / 5) : 1;

  const [activeId, setActiveId] = useState<string | null>(null);
  const [focusedId, setFocusedId] = useState<string | null>(null);
  const bars = lanes.flat();
  const withId = (id: string | null | undefined): PlacedBar | undefined =>
    bars.find(({ bar }) => bar.id === id);
  const active = withId(activeId);
  const tabStop = withId(focusedId) ?? withId(marked) ?? bars.find(({ kind }) => kind !== 'ended') ?? bars[0];

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') setActiveId(null);
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    const next = barAfterKey(lanes, barIdOf(event) ?? '', event.key);
    if (!next) return;
    event.preventDefault();
    event.currentTarget.querySelector<HTMLElement>(`[data-job="${CSS.escape(next.bar.id)}"]`)?.focus();
  };
  const activeMiddle = active ? percentAt(scale, (active.from + active.to) / 2) : 0;

  return (
    <div className="pl-7 sm:pl-12">
      <NowAxis scale={scale} />
      <p id={helpId} className="sr-only">
        The arrow keys move between jobs and slots, and Enter opens a job.
      </p>
      <div
        role="group"
        aria-label="Jobs in each slot"
        aria-describedby={helpId}
        className="relative isolate"
        onPointerOver={(event) => setActiveId(barIdOf(event))}
        onPointerLeave={() => setActiveId(null)}
        onFocus={(event) => {
          setActiveId(barIdOf(event));
          setFocusedId(barIdOf(event));
        }}
        onBlur={() => setActiveId(null)}
        onKeyDown={onKeyDown}
      >
        <span className="bg-subtle absolute inset-y-0" style={stretch(scale, scale.from, scale.now)} />
        <NowGrid scale={scale} />
        {/* It passes behind labelled bars, whose change of shade marks the present without striking out a label. */}
        <NowLine scale={scale} className={thin ? '-inset-y-0.5 z-3' : '-inset-y-1'} />
        {active && <RangeBand placed={active} scale={scale} />}
        {lanes.map((lane, index) => (
          <div
            key={index}
            role="group"
            aria-label={`Slot ${index + 1}`}
            className={clsx('relative', !thin && 'border-divider/70 border-t last-of-type:border-b')}
            style={{ height: lanePx }}
          >
            {(index + 1) % numberEvery === 0 && (
              <span
                aria-hidden
                className="text-muted absolute top-1/2 right-full mr-2 -translate-y-1/2 text-[11px] whitespace-nowrap"
              >
                <span className="max-sm:hidden">{lanes.length < 100 && 'slot '}</span>
                {index + 1}
              </span>
            )}
            {lane.map((placed) => (
              <LaneBar
                key={placed.bar.id}
                placed={placed}
                scale={scale}
                now={now}
                thin={thin}
                marked={placed.bar.id === marked}
                tabStop={placed === tabStop}
              />
            ))}
          </div>
        ))}
        {active && (
          <Tooltip
            left={activeMiddle}
            top={(1 + lanes.findIndex((lane) => lane.includes(active))) * lanePx + 4}
          >
            <p className="font-semibold">{jobName(active.bar)}</p>
            {!jobName(active.bar).endsWith(active.bar.label.replace('…', '')) && (
              <p className="text-muted">{active.bar.label}</p>
            )}
            <p>{describeBar(active.bar, now)}</p>
            {active.bar.pod?.stuck && (
              <p className="text-muted max-w-80 whitespace-normal">{active.bar.pod.message}</p>
            )}
          </Tooltip>
        )}
      </div>
    </div>
  );
}
