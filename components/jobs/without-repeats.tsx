import type { ReactNode } from 'react';
import type { JobRow } from '@/lib/api/rows';
import type { Column } from '../ui/data-table';

/** Why none of these jobs has a start or a finish, if the cause is the same for all. */
function sharedCause(jobs: readonly JobRow[]): string | undefined {
  const causes = new Set(
    jobs.map(({ forecast, finish, noForecast, noFinish, overdue }) =>
      forecast || finish || overdue ? undefined : (noForecast ?? noFinish)?.message,
    ),
  );
  return causes.size === 1 ? [...causes][0] : undefined;
}

/** Drops the columns that would say the same on every row, and gives what to say above the rows instead. */
export function withoutRepeats<Row extends JobRow>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
): { columns: Column<Row>[]; intro: ReactNode } {
  const cause = sharedCause(rows);
  const dropped = [
    ...(cause ? ['Starts', 'Finishes'] : []),
    ...(rows.some(({ queue }) => queue !== null) ? [] : ['Queue']),
    ...(rows.some(({ pod, awaitedLease }) => pod ?? awaitedLease) ? [] : ['Doing']),
  ];
  return {
    columns: columns.filter(({ title }) => !dropped.includes(title)),
    intro: cause && (
      <p className="text-muted -mt-1 px-4 pb-3 text-[13px]">None of these has a forecast. {cause}</p>
    ),
  };
}
