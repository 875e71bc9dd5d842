import { Fragment, type ReactNode, useState } from 'react';
import { seconds } from '@/lib/api/format';
import type { Report } from '@/lib/api/reports';
import { chunksOf } from '@/lib/domain/collections';
import { count } from '@/lib/domain/words';
import { ChartTable, Tooltip } from '../charts/chart-parts';
import { useInBrowser } from '../charts/use-in-browser';
import { Card } from '../ui/card';
import { hourText, inLocalOrder, zoneText } from './local-week';

const WEEKDAYS = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
/** The scale spans at least this, so that a difference of a few seconds never looks alarming. */
const LEAST_SPAN_SECONDS = 600;
const ROW_PIXELS = 24;

const shade = (fraction: number): string =>
  `color-mix(in oklab, var(--waiting) ${Math.round(12 + 88 * fraction)}%, var(--subtle))`;

const offsetAt = (time: number): number => -new Date(time).getTimezoneOffset();

export function HeatMapCard({ report }: { report: Report }): ReactNode {
  const [active, setActive] = useState<number | null>(null);
  const inBrowser = useInBrowser();
  const [from, to] = [Date.parse(report.from), Date.parse(report.to)];
  const offsets = [0.5, 0, 0.25, 0.75, 1].map((part) =>
    inBrowser ? offsetAt(from + part * (to - from)) : 0,
  );
  const [offset = 0] = offsets;
  const hours = inLocalOrder(report.heatMap, offset);
  const waits = hours.flatMap(({ waitSeconds }) => waitSeconds.p90 ?? []);
  const bottom = waits.length > 0 ? Math.min(...waits) : 0;
  const top = Math.max(bottom + LEAST_SPAN_SECONDS, ...waits);
  const whenText = (index: number): string =>
    `${WEEKDAYS[Math.floor(index / 24)]} ${hourText(index, offset)}–${hourText(index + 1, offset)}`;
  const shown = active === null ? undefined : hours[active];
  return (
    <Card
      title="When jobs wait"
      note={`by the hour they arrive, in ${inBrowser ? `your time (${zoneText(offset)})` : 'UTC'}`}
    >
      <div className="border-divider border-t p-4 pb-2">
        <div
          role="img"
          aria-label="The p90 wait in each hour of the week. The table below has the figures."
          className="text-muted relative grid grid-cols-[2rem_repeat(24,minmax(0,1fr))] gap-px text-[11px] sm:gap-0.5"
          onMouseLeave={() => setActive(null)}
        >
          {chunksOf(hours, 24).map((day, weekday) => (
            <Fragment key={WEEKDAYS[weekday]}>
              <span className="self-center whitespace-nowrap">{WEEKDAYS[weekday]}</span>
              {day.map(({ hour, waitSeconds: { p90 } }, column) => (
                <span
                  key={hour}
                  className={`hover:outline-foreground h-5.5 rounded-xs hover:outline ${p90 === null ? 'border-divider border' : ''}`}
                  style={p90 === null ? undefined : { background: shade((p90 - bottom) / (top - bottom)) }}
                  onMouseEnter={() => setActive(24 * weekday + column)}
                />
              ))}
            </Fragment>
          ))}
          <span />
          {[0, 6, 12, 18].map((column) => (
            <span key={column} className="col-span-6">
              {hourText(column, offset)}
            </span>
          ))}
          {shown && active !== null && (
            <Tooltip left={6 + (94 * ((active % 24) + 0.5)) / 24} top={ROW_PIXELS * Math.floor(active / 24)}>
              <p className="text-foreground font-semibold">{whenText(active)}</p>
              <p className="text-foreground">
                {shown.jobs === 0
                  ? 'No job on record'
                  : `${count(shown.jobs, 'job')}: p50 ${seconds(shown.waitSeconds.p50)}, p90 ${seconds(shown.waitSeconds.p90)}`}
              </p>
            </Tooltip>
          )}
        </div>
        <div className="text-muted mt-2 flex flex-wrap items-center gap-x-1.5 text-xs">
          p90 wait: {seconds(bottom)}
          <span
            aria-hidden
            className="h-2.5 w-20 rounded-xs"
            style={{ background: `linear-gradient(to right, ${shade(0)}, ${shade(1)})` }}
          />
          {seconds(top)}
          {waits.length < hours.length && (
            <span className="ml-auto flex items-center gap-1.5">
              <span aria-hidden className="border-divider size-3 rounded-xs border" />
              No job on record
            </span>
          )}
          {offsets.some((other) => other !== offset) && (
            <p className="mt-1 basis-full">
              Your clocks changed in this period, so part of it is shown an hour off.
            </p>
          )}
        </div>
        <ChartTable
          caption="Waits in each hour of the week"
          titles={['Arrived', 'Jobs', 'p50', 'p90']}
          rows={() =>
            hours.map(({ jobs, waitSeconds: { p50, p90 } }, index) => ({
              key: whenText(index),
              cells: [whenText(index), jobs, seconds(p50), seconds(p90)],
            }))
          }
        />
      </div>
    </Card>
  );
}
