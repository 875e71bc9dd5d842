'use client';

import { type ReactNode, useState } from 'react';
import type { WaitingList } from '@/lib/api/answers';
import type { JobPage, JobRow } from '@/lib/api/rows';
import { count } from '@/lib/domain/words';
import { useFilters, useJobSort, usePaging } from '../data/url-state';
import { Card, CardNote } from '../ui/card';
import { type Column, DataTable } from '../ui/data-table';
import { Pager } from '../ui/pager';
import { FilterBar } from './filter-bar';
import { idOf } from './job-columns';

/** A page with more rows than this has a pager below it as well as above. */
const MAX_ROWS_WITH_ONE_PAGER = 20;

interface Props<Row extends JobRow> {
  readonly title: string;
  readonly page: Omit<JobPage, 'items'> & Partial<Pick<WaitingList, 'facets'>> & { items: readonly Row[] };
  /** Takes the place of the count of jobs beside the title. */
  readonly note?: ReactNode;
  /** The order of the rows when the URL has no `sort`, if a column stands for it. */
  readonly defaultSort?: string;
  readonly columns: readonly Column<Row>[];
  /** With these columns, superseded runs are folded away in a table of their own. */
  readonly earlierRunColumns?: readonly Column<JobRow>[];
  /** Says what the rows share, above them. */
  readonly intro?: ReactNode;
  /** What to say if there are no jobs at all, as opposed to none that match. */
  readonly empty: string;
  /** Without this, the filters appear only once the URL has had one. */
  readonly filterable?: boolean;
}

/** A page of jobs, with its filters and paging in the URL. */
export function JobList<Row extends JobRow>({
  title,
  page,
  note,
  defaultSort,
  columns,
  earlierRunColumns,
  intro,
  empty,
  filterable = false,
}: Props<Row>): ReactNode {
  const { items, total, matched, facets } = page;
  const { focus, moveTo } = usePaging();
  const { sort, sortBy } = useJobSort();
  const filtered = useFilters().active.length > 0;
  // The filters stay once shown, or deleting the last letter would take the text box away.
  const [showFilters, setShowFilters] = useState(false);
  if (!showFilters && (filtered || (filterable && total > 0))) setShowFilters(true);

  const earlier = earlierRunColumns ? items.filter(({ superseded }) => superseded) : [];
  const current = items.filter((job) => !earlier.includes(job));
  const totalText = count(total, earlier.length > 0 ? 'run' : 'job');
  const pager = <Pager page={page} onMove={moveTo} />;
  return (
    <Card
      title={title}
      note={
        note ??
        (filtered ? `${matched.toLocaleString('en-US')} matching of ${totalText}` : total > 0 && totalText)
      }
    >
      {intro}
      {showFilters && <FilterBar facets={facets} />}
      {pager}
      {current.length > 0 && (
        <DataTable
          caption={title}
          columns={columns}
          rows={current}
          keyOf={idOf}
          current={focus}
          sorting={{
            order: sort ?? defaultSort ?? null,
            onSort: (order) => sortBy(order === defaultSort ? null : order),
          }}
        />
      )}
      {earlierRunColumns && earlier.length > 0 && (
        <details
          className="border-divider border-t"
          open={current.length === 0 || earlier.some(({ id }) => id === focus)}
        >
          <summary className="text-link px-4 py-2.5 font-medium">
            {count(earlier.length, 'earlier run')}
            {matched > items.length && ' on this page'}
          </summary>
          <DataTable
            caption="Earlier runs"
            columns={earlierRunColumns}
            rows={earlier}
            keyOf={idOf}
            current={focus}
          />
        </details>
      )}
      {matched === 0 && <CardNote>{total === 0 ? empty : 'No job matches these filters.'}</CardNote>}
      {items.length > MAX_ROWS_WITH_ONE_PAGER && pager}
    </Card>
  );
}
