import type { ReactNode } from 'react';
import { percent, seconds } from '@/lib/api/format';
import {
  GROUP_NAMES,
  changeInPercent,
  hoursText,
  isComparable,
  unrecordedHours,
} from '@/lib/api/report-text';
import type { Report, ReportItem } from '@/lib/api/reports';
import { HOUR, formatDuration } from '@/lib/domain/time';
import { capitalised } from '@/lib/domain/words';
import { GapBands } from '../charts/gap-bands';
import { usePaging } from '../data/url-state';
import { Card } from '../ui/card';
import { type Column, DataTable, EmptyCell } from '../ui/data-table';
import { Pager } from '../ui/pager';
import { KeyLink } from './key-link';

/** The hours waited in each step of the report's trend, scaled to the row's own worst. */
function WaitSparkline({ hours, report }: { hours: readonly number[]; report: Report }): ReactNode {
  const [from, to] = [Date.parse(report.from), Date.parse(report.to)];
  const x = (time: string): number => Math.round((1000 * (Date.parse(time) - from)) / (to - from));
  const most = Math.max(...hours);
  const bars = report.trend.map((step, index) => {
    const height = Math.ceil((20 * (hours[index] ?? 0)) / (most || 1));
    return height
      ? `M${x(step.from)} 20v-${height}h${Math.round(0.8 * (x(step.to) - x(step.from)))}V20z`
      : '';
  });
  const summary = `At most ${hoursText(most)} h waited in one step`;
  return (
    <div className="border-divider relative h-5 w-32 border-b [&_span]:hidden">
      <GapBands gaps={report.gaps} from={from} to={to} />
      <svg
        role="img"
        aria-label={summary}
        viewBox="0 0 1000 20"
        preserveAspectRatio="none"
        className="relative size-full"
      >
        <title>{summary}</title>
        <path d={bars.join('')} className="fill-waiting" />
      </svg>
    </div>
  );
}

function Aside({ children }: { children: ReactNode }): ReactNode {
  return <span className="text-muted inline-block text-xs max-lg:ml-1 lg:w-11">{children}</span>;
}

function columnsOf(report: Report): (Column<ReportItem> | false)[] {
  const { by, gaps } = report;
  const figure = (
    title: string,
    width: string,
    help: string,
    cell: Column<ReportItem>['cell'],
  ): Column<ReportItem> => ({
    title,
    width,
    help,
    cell,
    numeric: true,
  });
  return [
    {
      title: capitalised(GROUP_NAMES[by]),
      phone: 'own-row',
      cell: ({ key }) => {
        const missing = by === 'day' && gaps.length > 0 ? unrecordedHours(report, key) * HOUR : 0;
        return (
          <>
            <KeyLink name={key} report={report} />
            {missing > 0 && (
              <span className="text-muted ml-2 text-xs">No record of {formatDuration(missing)}</span>
            )}
          </>
        );
      },
    },
    figure('Jobs', 'w-20', 'The jobs that started in the period', ({ jobs }) => jobs.toLocaleString('en-US')),
    figure('Wait, p50', 'w-24', 'Half of the jobs waited at most this long', ({ waitSeconds }) =>
      seconds(waitSeconds.p50),
    ),
    figure('p90', 'w-20', 'Nine in ten waited at most this long', ({ waitSeconds }) =>
      seconds(waitSeconds.p90),
    ),
    figure('Longest', 'w-22', 'The longest wait', ({ waitSeconds }) => seconds(waitSeconds.max)),
    figure('Waited', 'w-24', 'All their waits added up', ({ waitedHours }) => (
      <span className="font-semibold">{hoursText(waitedHours)} h</span>
    )),
    by !== 'day' &&
      report.before.totals !== null &&
      figure(
        'Before',
        'w-32',
        'The time waited in the period before, as far as that is on record',
        ({ waitedHours, before }) => {
          const change = changeInPercent(report, waitedHours, before?.waitedHours);
          if (!before?.jobs) return <EmptyCell />;
          return (
            <>
              {hoursText(before.waitedHours)} h{isComparable(report) && <Aside>{change}</Aside>}
            </>
          );
        },
      ),
    figure('Slot time', 'w-24', 'How long they held slots', ({ slotHours }) => `${hoursText(slotHours)} h`),
    figure(
      'Aborted',
      'w-32',
      'The slot time of runs that were then aborted',
      ({ slotHours, abortedSlotHours }) =>
        abortedSlotHours === 0 ? (
          <EmptyCell />
        ) : (
          <>
            {hoursText(abortedSlotHours)} h
            <Aside>
              {abortedSlotHours < slotHours / 200 ? '<1%' : percent(abortedSlotHours / slotHours)}
            </Aside>
          </>
        ),
    ),
    by !== 'day' && {
      title: 'Trend',
      width: 'w-39',
      help: 'The time waited over the period, with each row on its own scale',
      phone: 'right',
      cell: ({ trend }) => <WaitSparkline hours={trend} report={report} />,
    },
  ];
}

export function RowsCard({ report }: { report: Report }): ReactNode {
  const { moveTo } = usePaging();
  const title = `By ${GROUP_NAMES[report.by]}`;
  return (
    <Card title={title} note={report.by === 'day' ? 'in UTC' : 'most waiting first'}>
      <DataTable
        caption={title}
        columns={columnsOf(report)}
        rows={report.items}
        keyOf={({ key }) => JSON.stringify(key)}
      />
      <Pager page={report} onMove={moveTo} />
    </Card>
  );
}
