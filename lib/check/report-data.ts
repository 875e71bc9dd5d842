import type { CheckReport, Definition } from './report';
import { type SubjectTables, subjectLookups } from './subject-tables';

/** A report as plain data, for another thread. */
export interface ReportData extends Omit<
  CheckReport,
  'definitions' | 'subjectTables' | 'subjectsOfFile' | 'subjectsOfName'
> {
  readonly definitions: readonly Definition[];
  readonly subjectTables: SubjectTables;
}

export function dataOfReport(report: CheckReport): ReportData {
  const fields = Object.entries(report).filter(([, value]) => typeof value !== 'function');
  const lists = { definitions: report.definitions(), subjectTables: report.subjectTables() };
  return { ...Object.fromEntries(fields), ...lists } as ReportData;
}

export function reportFromData({ definitions, subjectTables, ...fields }: ReportData): CheckReport {
  const { ofFile, ofName } = subjectLookups(() => subjectTables);
  return {
    ...fields,
    definitions: () => definitions,
    subjectTables: () => subjectTables,
    subjectsOfFile: ofFile,
    subjectsOfName: ofName,
  };
}
