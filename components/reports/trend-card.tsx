import { scaleLinear } from 'd3-scale';
import { type ReactNode, useState } from 'react';
import { seconds } from '@/lib/api/format';
import { hoursText, lengthMs, unrecordedMs } from '@/lib/api/report-text';
import type { Report } from '@/lib/api/reports';
import { DAY, HOUR, formatDuration } from '@/lib/domain/time';
import { count } from '@/lib/domain/words';
import { ChartTable, GridLines, Legend, Tooltip } from '../charts/chart-parts';
import { GAP_FILL, GapBands } from '../charts/gap-bands';
import { Card } from '../ui/card';
import { dayText, periodText } from './periods';

type Step = Report['trend'][number];

const NO_RECORD = [['No record', `${GAP_FILL} border-divider h-3 rounded-xs border`]] as const;
const MOST_LABELS = 7;

/** Null where the whole step is on record. */
function gapText(report: Report, step: Step): string | null {
  const missing = unrecordedMs(report.gaps, step);
  if (missing === 0) return null;
  return missing >= lengthMs(step) ? 'No record' : `No record of ${formatDuration(missing)}`;
}

export function TrendCard({ report }: { report: Report }): ReactNode {
  const { trend, gaps } = report;
  const [active, setActive] = useState<number | null>(null);
  const [from, to] = [Date.parse(report.from), Date.parse(report.to)];
  const x = (time: string): number => (100 * (Date.parse(time) - from)) / (to - from);
  const middle = (step: Step): number => (x(step.from) + x(step.to)) / 2;
  const y = scaleLinear([0, Math.max(0.1, ...trend.map(({ waitedHours }) => waitedHours))], [100, 0]).nice(4);
  const stepMs = Math.max(...trend.map(lengthMs));
  const unit = stepMs <= HOUR ? 'hour' : stepMs <= DAY ? 'day' : `${Math.round(stepMs / DAY)} days`;
  const labelled = trend
    .filter((step) => middle(step) > 3 && middle(step) < 97)
    .filter((_, index) => index % Math.ceil(trend.length / MOST_LABELS) === 0);
  const shown = active === null ? undefined : trend[active];
  const isBlank = (step: Step): boolean => step.jobs === 0 && gapText(report, step) === 'No record';
  return (
    <Card
      title="Time waited"
      note={`each ${unit}, in UTC`}
      actions={gaps.length > 0 && <Legend entries={NO_RECORD} />}
    >
      <div className="border-divider border-t p-4 pt-6 pb-2">
        <div className="ml-11">
          <div
            role="img"
            aria-label={`The hours waited each ${unit}. The table below has the figures.`}
            className="relative h-42"
            onMouseLeave={() => setActive(null)}
          >
            <GridLines
              ticks={y.ticks(4).map((tick) => ({ top: y(tick), label: `${tick.toLocaleString('en-US')} h` }))}
            />
            <GapBands gaps={gaps} from={from} to={to} />
            {trend.map((step, index) => (
              <div
                key={step.from}
                className="hover:bg-foreground/5 absolute inset-y-0 flex items-end justify-center"
                style={{ left: `${x(step.from)}%`, width: `${x(step.to) - x(step.from)}%` }}
                onMouseEnter={() => setActive(index)}
              >
                <div
                  className="bg-waiting/85 w-3/4 max-w-10 rounded-t-xs"
                  style={{ height: `${100 - y(step.waitedHours)}%`, minHeight: step.waitedHours > 0 ? 1 : 0 }}
                />
              </div>
            ))}
            {shown && (
              <Tooltip left={middle(shown)}>
                <p className="font-semibold">{periodText(shown)}</p>
                {!isBlank(shown) && (
                  <>
                    <p>
                      {count(shown.jobs, 'job')} waited {hoursText(shown.waitedHours)} h, p90{' '}
                      {seconds(shown.waitSeconds.p90)}
                    </p>
                    <p>{hoursText(shown.slotHours)} slot-hours</p>
                  </>
                )}
                <p className="text-muted">{gapText(report, shown)}</p>
              </Tooltip>
            )}
          </div>
          <div aria-hidden className="text-muted relative h-5 text-[11px]">
            {labelled.map((step) => (
              <span
                key={step.from}
                className="absolute top-1 -translate-x-1/2 whitespace-nowrap max-sm:even:hidden"
                style={{ left: `${middle(step)}%` }}
              >
                {unit === 'hour' ? step.from.slice(11, 16) : dayText(step.from)}
              </span>
            ))}
          </div>
        </div>
        <ChartTable
          caption={`Time waited each ${unit}`}
          titles={['When (UTC)', 'Jobs', 'Hours waited', 'Slot-hours', 'Record']}
          rows={() =>
            trend.map((step) => ({
              key: step.from,
              cells: [
                periodText(step),
                ...(isBlank(step)
                  ? ['–', '–', '–']
                  : [step.jobs, hoursText(step.waitedHours), hoursText(step.slotHours)]),
                gapText(report, step) ?? 'Whole',
              ],
            }))
          }
        />
      </div>
    </Card>
  );
}
