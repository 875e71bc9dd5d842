'use client';

import { clsx } from 'clsx';
import { type ReactNode, useMemo, useState } from 'react';
import { between, jobName, seconds } from '@/lib/api/format';
import type { Schedule } from '@/lib/api/plan';
import { Time } from '../ui/time';
import { ChartHeading, ChartTable, TimeAxis, Tooltip } from './chart-parts';
import { BAR_FILLS } from './lane-bar';
import { percentAt, stretch } from './now-axis';
import { type ScheduleMark, layOutSchedule } from './schedule-layout';
import { MAX_LABELLED_LANES } from './slot-lanes';

const FILLS: Readonly<Record<ScheduleMark['kind'], string>> = {
  active: `status-running ${BAR_FILLS.running}`,
  run: `status-running ${BAR_FILLS.waiting}`,
  wait: `status-waiting ${BAR_FILLS.waiting}`,
  skip: 'status-wrong bg-(--status-accent)',
};

const LEGEND = [
  ['In the queue already', `h-3 rounded-xs ${FILLS.active}`],
  ['Periodic run', `h-3 rounded-xs ${FILLS.run}`],
  ['Waiting', `h-3 rounded-xs ${FILLS.wait}`],
  ['Skipped', `h-3 rounded-xs ${FILLS.skip}`],
] as const;

const ROW_PX = { slot: 28, other: 20, thin: 4 };

function MarkText({ mark: { run } }: { mark: ScheduleMark }): ReactNode {
  if (!run) return 'It runs or waits already.';
  const { at, skipped, start, end, waitSeconds } = run;
  const wait = waitSeconds ? `waits ${seconds(waitSeconds)}, ` : '';
  const outcome = start && end ? `${wait}runs for about ${between(start, end)}` : 'gets no slot';
  return (
    <>
      Due at <Time time={at} />; {skipped ? 'skipped, as its last run has not ended' : outcome}.
    </>
  );
}

/** A lane for each slot over the time to come, with rows below for the runs that wait and those that are skipped. */
export function ScheduleLanes({ answer }: { answer: Schedule }): ReactNode {
  const { rows, scale } = useMemo(() => layOutSchedule(answer), [answer]);
  const [active, setActive] = useState<{ mark: ScheduleMark; top: number } | null>(null);
  const thin = answer.lanes > MAX_LABELLED_LANES;
  return (
    <div>
      <ChartHeading title="Slots" legend={LEGEND} />
      <div aria-hidden className="relative ml-14" onPointerLeave={() => setActive(null)}>
        {rows.map(({ kind, title, marks }, index) => {
          const isThin = thin && kind === 'slot';
          return (
            <div
              key={index}
              className={clsx('border-divider/70 relative', title && !isThin && 'border-t')}
              style={{ height: isThin ? ROW_PX.thin : ROW_PX[kind] }}
            >
              <span className="text-muted absolute top-1/2 right-full mr-2 -translate-y-1/2 text-[11px] whitespace-nowrap">
                {(!isThin || index % 10 === 9) && title}
              </span>
              {marks.map((mark, at) => (
                <span
                  key={at}
                  className={clsx(
                    FILLS[mark.kind],
                    '@container absolute flex min-w-0.75 items-center overflow-hidden text-[11px]',
                    isThin ? 'inset-y-0' : 'inset-y-0.5 rounded-[3px]',
                  )}
                  style={stretch(scale, mark.from, mark.to)}
                  onPointerEnter={({ currentTarget: { parentElement: row } }) =>
                    setActive({ mark, top: (row?.offsetTop ?? 0) + (row?.offsetHeight ?? 0) })
                  }
                >
                  {!isThin && (
                    <span dir="rtl" className="truncate px-1 @max-[2rem]:hidden">
                      <bdi>{mark.label}</bdi>
                    </span>
                  )}
                </span>
              ))}
            </div>
          );
        })}
        <div className="border-divider/70 border-t">
          <TimeAxis from={scale.from} to={scale.to} />
        </div>
        {active && (
          <Tooltip left={percentAt(scale, active.mark.from)} top={active.top}>
            <p className="font-semibold">{jobName(active.mark)}</p>
            <p>
              <MarkText mark={active.mark} />
            </p>
          </Tooltip>
        )}
      </div>
    </div>
  );
}

export function DueRunTable({ answer: { items } }: { answer: Schedule }): ReactNode {
  return (
    <ChartTable
      caption="Periodic runs that are due"
      titles={['Due', 'Job', 'Wait', 'Finishes']}
      rows={() =>
        items.map((run, index) => ({
          key: String(index),
          cells: [
            <Time key="due" time={run.at} />,
            jobName(run),
            run.skipped ? 'Skipped' : seconds(run.waitSeconds),
            run.end ? <Time key="end" time={run.end} /> : '–',
          ],
        }))
      }
    />
  );
}
