'use client';

import { CalendarOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { lengthMs, unrecordedMs } from '@/lib/api/report-text';
import type { Report } from '@/lib/api/reports';
import { formatDuration } from '@/lib/domain/time';
import { useAnswer } from '../data/use-answer';
import { ReportControls } from '../reports/controls';
import { HeatMapCard } from '../reports/heat-map-card';
import { QueueLink } from '../reports/key-link';
import { periodText } from '../reports/periods';
import { type DefaultGroup, reportRequest } from '../reports/request';
import { RowsCard } from '../reports/rows-card';
import { CostCard, SlotUsersCard } from '../reports/summary';
import { TrendCard } from '../reports/trend-card';
import { PageFrame } from '../shell/page-frame';
import { Banner } from '../ui/banner';
import { Card, CardNote, PageTitle } from '../ui/card';

function RecordBanner({ report }: { report: Report }): ReactNode {
  const missing = unrecordedMs(report.gaps, report);
  if (missing === 0 && report.caveats.length === 0) return null;
  const title =
    missing >= lengthMs(report)
      ? 'Berth has no record of this period.'
      : `Berth has no record of ${formatDuration(missing)} of this period, so the figures may be too low.`;
  return (
    <Banner color="status-neutral" icon={CalendarOff} title={missing > 0 && title}>
      {report.caveats.join(' ')}
    </Banner>
  );
}

function ReportContent({ report, defaultGroup }: { report: Report; defaultGroup: DefaultGroup }): ReactNode {
  const { queue, totals, gaps } = report;
  return (
    <>
      <div className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
        <PageTitle title="Reports">
          <p>
            Jobs that started{queue !== null && ' in '}
            {queue !== null && <QueueLink name={queue} report={report} />} {periodText(report)} (UTC)
          </p>
        </PageTitle>
        <ReportControls report={report} defaultGroup={defaultGroup} />
      </div>
      <RecordBanner report={report} />
      {totals.jobs === 0 ? (
        <Card title="Nothing to report">
          <CardNote>
            {gaps.length === 0
              ? 'No job started in this period.'
              : 'No job on record started in this period. berth import adds older jobs to the history.'}
          </CardNote>
        </Card>
      ) : (
        <>
          <div className="grid gap-4 lg:grid-cols-[4fr_3fr]">
            <CostCard report={report} />
            <SlotUsersCard report={report} />
            <TrendCard report={report} />
            <HeatMapCard report={report} />
          </div>
          <RowsCard report={report} />
        </>
      )}
    </>
  );
}

export function ReportsPage({ defaultGroup }: { defaultGroup: DefaultGroup }): ReactNode {
  return (
    <PageFrame state={useAnswer(reportRequest(defaultGroup))} title="Reports">
      {(report) => <ReportContent report={report} defaultGroup={defaultGroup} />}
    </PageFrame>
  );
}
