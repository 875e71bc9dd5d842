import type { CheckReport } from '@/lib/check/report';
import { namesInComment } from '@/lib/domain/mentions';
import type { LimitEntry } from '@/lib/history/limit-entries';

/** Adds the restricted jobs and repositories that each commit is about, since a reader of the store may have no job tree. */
export const withSubjects = (entries: readonly LimitEntry[], report: CheckReport | null): LimitEntry[] =>
  entries.map((entry) => {
    if (!report?.hasJobs) return entry;
    const ofFile = entry.file === null ? [] : report.subjectsOfFile(entry.file);
    const ofMessage = namesInComment(entry.message ?? '').flatMap(report.subjectsOfName);
    const mentions = [...ofFile, ...ofMessage].map(({ hidden, tenant, refs }) => ({ hidden, tenant, refs }));
    return { ...entry, mentions };
  });
