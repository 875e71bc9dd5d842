import type { Context } from 'hono';
import { REPORT_CSV } from '@/lib/api/endpoints';
import { lastDayOf } from '@/lib/api/report-text';
import { ALL_ROWS } from '@/lib/api/reports';
import type { Instance } from '@/lib/instance/instance';
import { reportView } from '@/lib/views/report';
import { reportCsv } from '@/lib/views/report-csv';
import { VisibleProw } from '@/lib/visibility/visible-prow';
import { queryParser } from './api';

/** Answers with every row of a report, as a CSV file to save. */
export function reportDownload(instance: Instance): (context: Context) => Promise<Response> {
  const parseQuery = queryParser(REPORT_CSV);
  return async (context) => {
    const { at, ...query } = parseQuery(context);
    const prow = new VisibleProw(await instance.snapshot(at));
    const report = await reportView(prow, { ...query, limit: ALL_ROWS, offset: 0 });
    const name = `berth-by-${report.by}-${report.from.slice(0, 10)}-to-${lastDayOf(report)}.csv`;
    return context.body(reportCsv(report), 200, {
      'Content-Type': 'text/csv; charset=utf-8',
      'Content-Disposition': `attachment; filename="${name}"`,
    });
  };
}
